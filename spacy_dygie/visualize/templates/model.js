// The documents (see document.py), and which of their items the filters let through.

const KINDS = { entity: "Entities", relation: "Relations", trigger: "Events", argument: "Roles" };
const SIGNS = { false: "× ", missed: "+ " };
const VERDICTS = { right: "right", false: "false find", missed: "missed" };

const filter = { score: 0, hidden: new Set() };
const labelKey = (kind, label) => `${kind} ${label}`;
const append = (map, key, value) => (map.get(key) ?? map.set(key, []).get(key)).push(value);

// A link goes from its `head` place to its own `place`. Those of one `bus` share a line.
function readDocument(data, article) {
  const places = data.places.map(([start, end]) => ({ start, end, items: [], clusters: [] }));
  const blocks = [...article.querySelectorAll("section")].map((element, i) => ({
    element,
    start: data.blocks[i],
    end: data.blocks[i + 1],
    places: [],
    items: new Set(),
  }));
  const doc = { units: data.units, article, blocks, items: [] };
  const blockAt = blocks.flatMap((block) => Array(block.end - block.start).fill(block));
  for (const block of blocks) block.doc = doc;
  for (const place of places) {
    place.text = data.units.slice(place.start, place.end).join("").trim().replaceAll("\n", " ");
    place.blocks = [...new Set(blockAt.slice(place.start, place.end))];
    for (const block of place.blocks) block.places.push(place);
  }
  const read = (kind, [at, label, score, verdict], more) => ({
    kind,
    place: places[at],
    label,
    score,
    verdict,
    ...more,
  });
  const add = (item) => {
    doc.items.push(item);
    for (const place of item.head ? [item.head, item.place] : [item.place]) {
      place.items.push(item);
      for (const block of place.blocks) block.items.add(item);
    }
    return item;
  };
  for (const entity of data.entities) add(read("entity", entity));
  for (const relation of data.relations) {
    const [head, tail] = [places[relation[0]], places[relation[4][0][0]]];
    add(read("relation", relation, { head, place: tail, bus: head }));
  }
  for (const event of data.events) {
    const trigger = add(read("trigger", event));
    const ends = { head: trigger.place, bus: trigger, trigger };
    trigger.parts = event[4].map((argument) => add(read("argument", argument, ends)));
  }
  doc.clusters = data.clusters.map((cluster) => {
    const parts = cluster[4].map((mention) => read("mention", mention));
    const item = read("cluster", cluster, { parts });
    for (const { place, verdict } of parts) if (verdict !== "missed") place.clusters.push(item);
    for (const { place } of parts) place.corefers = true;
    return item;
  });
  for (const [at, heard] of Object.entries(data.attention)) {
    places[at].attention = heard.map(([other, weight]) => ({ place: places[other], weight }));
  }
  return doc;
}

// An item's verdict under the filters, or null if it is hidden. A right item below the
// least score would not have been found, so it is missed.
function standing(item) {
  if (filter.hidden.has(labelKey(item.kind, item.label))) return null;
  if (item.trigger && standing(item.trigger) === null) return null;
  if (item.verdict === "missed") return "missed";
  const score = Math.min(item.score, item.trigger?.score ?? 1);
  if (score >= filter.score) return item.verdict;
  return item.verdict === "right" ? "missed" : null;
}

const isShown = (item) => standing(item) !== null;
const isMistake = (item) => standing(item) in SIGNS;
const signed = (item, text = item.label) => (SIGNS[standing(item)] ?? "") + text;
// "Justice.Arrest-Jail" would push the words apart. Its card has the whole of it.
const shortLabel = (item) => signed(item, brief(item.label.replace(/^\w+\.(?=\w)/, ""), 28));
const brief = (text, most) => {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
};

const articles = document.querySelectorAll("article");
const docs = JSON.parse(document.getElementById("data").textContent).map((data, i) =>
  readDocument(data, articles[i]),
);

// Each label's count and hue. The commonest of a kind get hues that are far apart.
const labels = new Map();
for (const { kind, label } of docs.flatMap((doc) => doc.items)) {
  const key = labelKey(kind, label);
  if (!labels.has(key)) labels.set(key, { kind, label, key, count: 0 });
  labels.get(key).count += 1;
}
const labelsOf = (kind) =>
  [...labels.values()]
    .filter((entry) => entry.kind === kind)
    .sort((a, b) => b.count - a.count || a.label.localeCompare(b.label));
for (const [kind, first] of [
  ["entity", 210],
  ["trigger", 20],
]) {
  labelsOf(kind).forEach((entry, i) => {
    entry.hue = Math.round(first + 137.5 * i) % 360;
  });
}
