// Where a sentence's words, labels and arcs go. It measures, and draws nothing.

const PAD = 4;
const PORT = 7; // between two lines that meet one span
const STUB = 14; // of an arc that goes on to another row

const canvas = document.createElement("canvas").getContext("2d");
const measurer = (font) => (text) => {
  canvas.font = `${font} system-ui, sans-serif`;
  return canvas.measureText(text).width;
};
const wordWidth = measurer("16px");
const labelWidth = measurer("600 10.5px");
const isLink = (item) => "head" in item;

// The rows of a block, each with its words, the marks below them and the lanes above.
function layOut(block, width) {
  const items = [...block.items].filter(isShown);
  const words = spacedWords(block, items);
  return breakRows(words, block, items, width).map((row) => {
    const boxes = new Map();
    for (const place of block.places) {
      const inside = row.slice(
        Math.max(place.start - row[0].i, 0),
        Math.max(place.end - row[0].i, 0),
      );
      if (!inside.length) continue;
      const [first, last] = [inside[0], inside.at(-1)];
      boxes.set(place, {
        left: first.x,
        right: last.x + last.room,
        textLeft: first.textX,
        textRight: last.textX + last.width,
        // Arcs meet a span that wraps on its first row.
        opens: first.i === place.start,
      });
    }
    const marks = stackMarks(
      items.filter((item) => !isLink(item) && boxes.has(item.place)),
      boxes,
    );
    return { words: row, boxes, marks, buses: routeLinks(items.filter(isLink), boxes, width) };
  });
}

// Each word's width, and the room that it takes so that the labels on its spans fit.
function spacedWords(block, items) {
  const words = block.doc.units.slice(block.start, block.end).map((unit, i) => {
    const width = wordWidth(unit.trim());
    return { i: block.start + i, unit, width, room: width, gap: unit.endsWith(" ") ? 6 : 0 };
  });
  const needs = new Map();
  for (const item of items) {
    const need = labelWidth(shortLabel(item)) + 2 * PAD;
    needs.set(item.place, Math.max(need, needs.get(item.place) ?? 0));
  }
  for (const [place, need] of [...needs].sort(([a], [b]) => a.end - a.start - (b.end - b.start))) {
    const inside = words.filter((word) => place.start <= word.i && word.i < place.end);
    if (!inside.length) continue;
    const have = inside.reduce((sum, word) => sum + word.room + word.gap, -inside.at(-1).gap);
    const half = Math.max(need - have, 0) / 2;
    inside[0].before = (inside[0].before ?? 0) + half;
    inside[0].room += half;
    inside.at(-1).room += half;
    inside.at(-1).gap ||= 2;
  }
  return words;
}

// A row ends where the text's line does; else at a space outside every span if it can,
// and anywhere if it must.
function breakRows(words, block, items, width) {
  const bound = new Set();
  for (const { start, end } of items.map((item) => item.place)) {
    for (let i = start + 1; i < end; i += 1) bound.add(i);
  }
  const rows = [];
  for (let first = 0; first < words.length;) {
    let [end, x] = [first, 0];
    const endsLine = () => words[end - 1].unit.endsWith("\n");
    for (
      ;
      end < words.length && (end === first || (!endsLine() && x + words[end].room <= width));
      end += 1
    ) {
      Object.assign(words[end], { x, textX: x + (words[end].before ?? 0) });
      x += words[end].room + words[end].gap;
    }
    if (end < words.length && !endsLine()) {
      const spaces = [];
      for (let i = end; i > first; i -= 1) if (words[i - 1].unit.endsWith(" ")) spaces.push(i);
      const free = spaces.find((i) => !bound.has(words[i].i) && words[i - 1].x > width / 3);
      end = free ?? spaces[0] ?? end;
    }
    rows.push(words.slice(first, end));
    first = end;
  }
  return rows;
}

// An inner span lies nearer to its words than the span around it.
function stackMarks(items, boxes) {
  const size = ({ place }) => place.end - place.start;
  const marks = [];
  for (const item of items.sort((a, b) => size(a) - size(b))) {
    const box = boxes.get(item.place);
    const above = marks.filter((mark) => mark.left < box.right && box.left < mark.right);
    marks.push({ ...box, item, level: Math.max(-1, ...above.map((mark) => mark.level)) + 1 });
  }
  return marks;
}

// The links from one head share a line, and each has its label where it drops to its
// tail. A line that leaves the row ends in a stub, and the next part names its head.
function routeLinks(links, boxes, width) {
  const here = (place) => boxes.get(place)?.opens;
  const middle = (place) => (boxes.get(place).left + boxes.get(place).right) / 2;
  const groups = new Map();
  for (const link of links) if (here(link.head) || here(link.place)) append(groups, link.bus, link);
  const buses = [];
  for (const group of groups.values()) {
    const { head } = group[0];
    const parts = [];
    const part = () => parts[parts.push({ head, rises: here(head), drops: [], onward: [] }) - 1];
    for (const link of group.filter(({ place }) => here(place))) {
      const half = labelWidth(shortLabel(link)) / 2 + 2;
      const drop = { link, x: middle(link.place), half };
      const fits = ({ drops }) =>
        drops.every((other) => Math.abs(other.x - drop.x) >= other.half + half);
      (parts.find(fits) ?? part()).drops.push(drop);
    }
    for (const link of group.filter(({ place }) => !here(place)))
      (parts[0] ?? part()).onward.push(link);
    buses.push(...parts);
  }
  const risers = new Set();
  for (const bus of buses) {
    if (bus.rises) bus.x = riserAt(bus, boxes.get(bus.head), risers);
    measureBus(bus, width);
  }
  const placed = [];
  for (const bus of buses.sort((a, b) => a.right - a.left - (b.right - b.left))) {
    const crossed = placed.filter(
      (other) => other.left < bus.right + PAD && bus.left < other.right + PAD,
    );
    const taken = new Set(crossed.map((other) => other.lane));
    for (bus.lane = 0; taken.has(bus.lane);) bus.lane += 1;
    placed.push(bus);
  }
  spreadDrops(placed, boxes);
  return placed;
}

// On the side of the head that its links go to, which leaves the middle to drops.
function riserAt(bus, box, taken) {
  const sides = [...bus.drops.map(({ link }) => link), ...bus.onward].map(({ place }) =>
    Math.sign(place.start - bus.head.start || place.end - bus.head.end || 1),
  );
  const lean = Math.sign(sides.reduce((a, b) => a + b)) || 1;
  let x = lean > 0 ? box.textRight - 3 : box.textLeft + 3;
  while (taken.has(x)) x -= lean * PAD;
  taken.add(x);
  return x;
}

function measureBus(bus, width) {
  const edges = bus.drops.flatMap(({ x, half }) => [x - half, x + half]);
  if (bus.rises) edges.push(bus.x);
  [bus.left, bus.right] = [Math.min(...edges), Math.max(...edges)];
  if (bus.onward.some(({ place }) => place.start < bus.head.start)) bus.left -= STUB;
  if (bus.onward.some(({ place }) => place.start >= bus.head.start)) bus.right += STUB;
  if (bus.rises) return;
  const text = brief(bus.head.text, 20);
  const size = labelWidth(text) + STUB;
  const earlier = bus.head.start < bus.drops[0].link.place.start;
  const onLeft = bus.left >= size && (earlier || bus.right + size > width);
  if (onLeft) bus.left -= size;
  else bus.right += size;
  const half = (size - STUB) / 2;
  bus.origin = { text, half, x: onLeft ? bus.left + half : bus.right - half };
}

// Lines that come down to one span land side by side, the lowest in the middle.
function spreadDrops(buses, boxes) {
  const byPlace = new Map();
  for (const bus of [...buses].sort((a, b) => a.lane - b.lane)) {
    for (const drop of bus.drops) append(byPlace, drop.link.place, drop);
  }
  for (const [place, drops] of byPlace) {
    const box = boxes.get(place);
    const step = Math.min(PORT, (box.right - box.left) / (drops.length + 1));
    drops.forEach((drop, i) => {
      drop.port = drop.x + step * Math.ceil(i / 2) * (i % 2 ? -1 : 1);
    });
  }
}
