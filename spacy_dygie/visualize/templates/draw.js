// A sentence's rows as SVG. Text only ever enters the page as text nodes.

const LANE = 17;
const TEXT = 21;
const MARK = 15;

// What each element stands for, and the elements of each place, item or cluster.
const subjects = new WeakMap();
const elements = new WeakMap();

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) =>
  build(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function standsFor(subject, element) {
  subjects.set(element, subject);
  const others = (elements.get(subject) ?? []).filter(
    (other) => other.dataset.drawing === drawing.id,
  );
  element.dataset.drawing = drawing.id;
  elements.set(subject, [...others, element]);
  return element;
}

// An argument has the colour of its event.
function look(item, classes) {
  const { kind, label } = item.trigger ?? item;
  const hue = labels.get(labelKey(kind, label))?.hue;
  return {
    class: `item ${classes} ${item.kind} ${standing(item) ?? ""} ${hue === undefined ? "" : "hued"}`,
    style: hue === undefined ? "" : `--hue: ${hue}`,
  };
}

// Its id changes with the filters and the width, which makes every block out of date.
const drawing = { id: "0", width: 0 };

function drawBlock(block) {
  if (block.drawn === drawing.id) return;
  block.drawn = drawing.id;
  const picture = svg("svg", { width: drawing.width, role: "group" });
  let top = 0;
  for (const row of layOut(block, drawing.width)) {
    const lanes = Math.max(-1, ...row.buses.map((bus) => bus.lane)) + 1;
    const y = top + (top ? 8 : 0) + (lanes ? lanes * LANE + 8 : 0);
    picture.append(...drawPlaces(row, y), drawWords(row, y), ...drawLinks(row, y));
    picture.append(...row.marks.map((mark) => drawMark(mark, y + TEXT + mark.level * MARK)));
    top = y + TEXT + MARK * (Math.max(-1, ...row.marks.map((mark) => mark.level)) + 1);
  }
  picture.setAttribute("height", top);
  block.element.replaceChildren(picture, ...eventCards(block));
}

const drawWords = (row, y) =>
  svg(
    "text",
    { class: "words", y: y + 15 },
    ...row.words.map((word) => svg("tspan", { x: word.textX }, word.unit)),
  );

// What the pointer finds, inner spans on top; and a line under a span with no label.
function drawPlaces(row, y) {
  const widest = [...row.boxes].sort(([a], [b]) => b.end - b.start - (a.end - a.start));
  return widest.flatMap(([place, { textLeft, textRight }]) => {
    const items = place.items.filter(isShown);
    const area = {
      class: "place",
      x: textLeft - 2,
      y,
      width: textRight - textLeft + 4,
      height: TEXT - 1,
      rx: 3,
    };
    const bare = items.length ? items.every(isLink) : place.corefers && !place.items.length;
    const line = svg("path", { class: "bare", d: `M${textLeft} ${y + TEXT - 1}H${textRight}` });
    return [standsFor(place, svg("rect", area)), ...(bare ? [line] : [])];
  });
}

function drawMark({ item, left, right, textLeft, textRight }, y) {
  const label = shortLabel(item);
  const width = right - left;
  return standsFor(
    item,
    svg(
      "g",
      look(item, "mark"),
      svg("rect", { x: left, y, width, height: MARK - 2, rx: 2 }),
      svg("path", { d: `M${textLeft} ${y}H${textRight}` }),
      svg("text", { x: left + width / 2, y: y + 10 }, labelWidth(label) <= width ? label : ""),
    ),
  );
}

// Lines first and labels after, so that no line strikes a label through.
function drawLinks(row, floor) {
  const [lines, tags] = [[], []];
  const tag = (text, { x, half }, y, attributes = {}) => [
    svg("rect", { x: x - half, y: y - 6.5, width: 2 * half, height: 13, rx: 3 }),
    svg("text", { x, y: y + 3.5, ...attributes }, text),
  ];
  for (const bus of row.buses) {
    const y = floor - 15 - bus.lane * LANE;
    const from = bus.rises ? bus.x : bus.origin.x;
    const to = (x) => {
      const turn = Math.sign(x - from) * Math.min(5, Math.abs(x - from));
      return bus.rises ? `M${from} ${floor}V${y + 5}q0 -5 ${turn} -5H${x}` : `M${from} ${y}H${x}`;
    };
    const group = (link, ...children) => standsFor(link, svg("g", look(link, "link"), ...children));
    for (const link of bus.onward) {
      const side = link.place.start < bus.head.start ? -1 : 1;
      const end = side < 0 ? bus.left : bus.right;
      lines.push(
        group(
          link,
          svg("path", { d: to(end - side * 3) }),
          svg("circle", { class: "arrow", cx: end - side * 2, cy: y, r: 2 }),
        ),
      );
    }
    for (const drop of bus.drops.sort((a, b) => Math.abs(b.x - from) - Math.abs(a.x - from))) {
      lines.push(
        group(
          drop.link,
          svg("path", { d: `${to(drop.port)}V${floor - 3}` }),
          svg("path", { class: "arrow", d: `M${drop.port} ${floor + 1}l-3 -6h6z` }),
        ),
      );
      const origin = bus.origin ? tag(bus.origin.text, bus.origin, y, { class: "origin" }) : [];
      tags.push(group(drop.link, ...tag(shortLabel(drop.link), drop, y), ...origin));
    }
  }
  return [...lines, ...tags];
}
