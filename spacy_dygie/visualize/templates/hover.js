// Pointing at anything lights up what belongs with it, and says what it is.

const tip = document.getElementById("tip");
let undo = [];

function dress(element, name) {
  element.classList.add(name);
  undo.push(() => element.classList.remove(name));
}

const isPlace = (subject) => !subject.kind;
const placesOf = (cluster) => [cluster, ...cluster.parts.map(({ place }) => place)];

function related(subject) {
  if (subject.kind === "cluster") return placesOf(subject);
  if (subject.kind === "trigger") {
    return [
      subject,
      subject.place,
      ...subject.parts.filter(isShown).flatMap((part) => [part, part.place]),
    ];
  }
  if (isLink(subject)) return [subject, subject.head, subject.place];
  const place = isPlace(subject) ? subject : subject.place;
  const mates = place.clusters.flatMap(placesOf);
  return [place, ...mates, ...place.items.filter((item) => item.kind !== "entity")];
}

function describe(subject) {
  const line = (item, text) =>
    html(
      "div",
      {},
      html("b", {}, item.label),
      text,
      scoreOf(item),
      html("small", {}, standing(item) ? ` · ${VERDICTS[standing(item)]}` : ""),
    );
  if (subject.kind === "cluster") return [];
  if (isLink(subject))
    return [line(subject, `: ${resolved(subject.head)} → ${resolved(subject.place)}`)];
  const place = isPlace(subject) ? subject : subject.place;
  const marks = place.items.filter((item) => !isLink(item) && isShown(item));
  const heard = place.attention ?? [];
  if (!marks.length && !heard.length && !place.clusters.length) return [];
  const weight = (value, text) =>
    html("div", {}, html("meter", { value }), `${value.toFixed(2)} ${text}`);
  const rest = 1 - heard.reduce((sum, other) => sum + other.weight, 0);
  return [
    html("div", {}, resolved(place)),
    ...marks.map((item) => line(item, "")),
    ...(heard.length ? [html("small", {}, "CorefProp attention")] : []),
    ...heard.slice(0, 8).map((other) => weight(other.weight, brief(other.place.text, 40))),
    ...(heard.length && rest >= 0.01 ? [weight(rest, "none, or others")] : []),
  ];
}

function point({ target }) {
  for (const step of undo) step();
  undo = [];
  let element = target;
  while (element && !subjects.has(element)) element = element.parentElement;
  const subject = subjects.get(element);
  const lines = subject ? describe(subject) : [];
  tip.hidden = !lines.length;
  if (!subject) return;
  const lit = related(subject);
  for (const other of lit.flatMap((thing) => elements.get(thing) ?? [])) dress(other, "lit");
  const section = element.closest("section");
  if (section && lit.some(isLink)) dress(section, "focused");
  const attention = subject.attention ?? (subject.kind === "entity" && subject.place.attention);
  for (const { place, weight } of attention || []) {
    for (const other of elements.get(place) ?? []) {
      other.style.setProperty("--weight", weight);
      dress(other, "heard");
    }
  }
  tip.replaceChildren(...lines);
  const box = target.getBoundingClientRect();
  const below = box.bottom + 20 + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(Math.min(box.left, innerWidth - tip.offsetWidth - 20), 0)}px`;
  tip.style.top = `${below ? box.bottom + 18 : box.top - tip.offsetHeight - 6}px`;
}

document.addEventListener("pointerover", point);
document.documentElement.addEventListener("pointerleave", () => point({ target: null }));
