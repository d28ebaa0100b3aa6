// The filters, and drawing again when they or the window change. A long page draws a
// sentence only as it comes near.

const AT_ONCE = 150;
const FRAME_HEIGHT = 720;

const control = (id) => document.getElementById(id);
const blocks = docs.flatMap((doc) => doc.blocks);
const near = new Set(blocks.slice(0, AT_ONCE));
const blockOf = new Map(blocks.map((block) => [block.element, block]));
const docOf = new Map(docs.map((doc) => [doc.article, doc]));
const nearDocs = new Set([...near].map((block) => block.doc));

// Drawing changes heights above the reader too, so the page is scrolled to make up.
function drawNear() {
  const middle = scrollY && document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  const anchor = middle && middle.closest("section, h1, footer");
  const top = () => (anchor ? anchor.getBoundingClientRect().top : 0);
  const before = top();
  for (const block of near) if (!block.element.hidden) drawBlock(block);
  for (const doc of nearDocs) {
    if (doc.drawn !== drawing.id) drawClusters(doc, control("mistakes")?.checked);
    doc.drawn = drawing.id;
  }
  scrollBy(0, top() - before);
}

function jumpTo(doc) {
  const first = blocks.indexOf(doc.blocks[0]);
  for (const block of blocks.slice(Math.max(first - 20, 0), first + 20)) {
    near.add(block);
    nearDocs.add(block.doc);
  }
  drawNear();
  doc.article.scrollIntoView();
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      const [set, thing] = blockOf.has(target)
        ? [near, blockOf.get(target)]
        : [nearDocs, docOf.get(target)];
      if (isIntersecting) set.add(thing);
      else if (blocks.length > AT_ONCE && thing.drawn) set.delete(thing);
    }
    drawNear();
  },
  { root: document, rootMargin: "1500px" },
);

function tally() {
  const counts = { right: 0, false: 0, missed: 0 };
  for (const doc of docs) for (const item of doc.items) counts[standing(item)] += 1;
  const names = { right: "right", false: "false finds", missed: "missed" };
  control("tally").replaceChildren(
    ...Object.entries(names).map(([verdict, name]) =>
      html(
        "span",
        { class: `item chip ${verdict}` },
        `${SIGNS[verdict] ?? ""}${name}: ${counts[verdict]}`,
      ),
    ),
  );
}

function refresh() {
  filter.score = Number(control("score").value);
  control("least").value = filter.score.toFixed(2);
  control("filters").hidden = !control("labels").checked;
  for (const chip of control("filters").querySelectorAll(".chip")) {
    chip.setAttribute("aria-pressed", !filter.hidden.has(chip.value));
  }
  if (control("tally")) {
    tally();
    const only = control("mistakes").checked;
    for (const block of blocks) block.element.hidden = only && ![...block.items].some(isMistake);
    for (const doc of docs) {
      const clean = doc.blocks.every((block) => block.element.hidden);
      doc.article.hidden =
        only && clean && !doc.clusters.some((cluster) => cluster.parts.some(isMistake));
    }
  }
  Object.assign(drawing, { id: String(Number(drawing.id) + 1), width: textWidth() });
  drawNear();
}

function textWidth() {
  const main = document.querySelector("main");
  return Math.max(main.clientWidth - 2 * parseFloat(getComputedStyle(main).paddingLeft), 120);
}

// Hides the labels, or shows them if all are hidden.
function toggle(keys) {
  const show = keys.every((key) => filter.hidden.has(key));
  for (const key of keys) filter.hidden[show ? "delete" : "add"](key);
  refresh();
}

for (const [kind, title] of Object.entries(KINDS)) {
  const entries = labelsOf(kind);
  if (!entries.length) continue;
  const all = html("button", { class: "kind", title: "Hide or show them all" }, title);
  all.onclick = () => toggle(entries.map(({ key }) => key));
  const chips = entries.map(({ label, key, count }) => {
    const style = look({ kind, label, score: 1, verdict: "" }, "chip");
    const chip = html(
      "button",
      { ...style, value: key, title: `${count} in all. Hide or show them.` },
      brief(label, 40),
    );
    chip.onclick = () => toggle([key]);
    return chip;
  });
  control("filters").append(html("div", {}, all, ...chips));
}

document.querySelector("nav").addEventListener("input", ({ target }) => {
  if (target.id === "jump") jumpTo(docs[target.selectedIndex]);
  else refresh();
});
addEventListener("beforeprint", () => {
  blocks.forEach(drawBlock);
  for (const doc of docs) drawClusters(doc, control("mistakes")?.checked);
});
new ResizeObserver(() => {
  if (textWidth() !== drawing.width) requestAnimationFrame(refresh);
  document.body.style.setProperty("--header", `${document.querySelector("header").offsetHeight}px`);
  const frame = window.frameElement; // in Jupyter
  if (frame) frame.style.height = `${Math.min(document.body.offsetHeight + 2, FRAME_HEIGHT)}px`;
}).observe(document.body);

refresh();
for (const element of [...blockOf.keys(), ...docOf.keys()]) watcher.observe(element);
