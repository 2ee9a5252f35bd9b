"use strict";
// The names of the dots in the rings. A box is {x, y, width, height}, by its middle.

const MAX_NAME_WIDTH = 190;

const widthOfName = (text) => chart.widthOf(text) * 0.94; // names are not bold

/** The fullest first. A route is known by its end, and any other name by its start. */
function shorterForms({ name, path }, room = MAX_NAME_WIDTH) {
  if (isResource(name)) return [chart.fitted(name.replace(/^\w+:/, ""), room)];
  const parts = name === fileName(path) ? [name] : name.split(name.includes(" ") ? " > " : ".");
  const fitting = [name, parts.slice(-2).join("."), parts.at(-1)].filter((each) => widthOfName(each) <= room);
  if (fitting.length) return fitting;
  const head = [...parts.at(-1)].slice(0, 60);
  while (head.length > 1 && widthOfName(head.join("") + "…") > room) head.pop();
  return [head.join("") + "…"];
}

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 + 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2 + 1;
const isInside = (box, radius) => Math.hypot(Math.abs(box.x) + box.width / 2, box.y) < radius;
const boxOf = ({ x, y, radius }) => ({ x, y, width: 2 * radius, height: 2 * radius });

/** Outward first, then above and below, then inward. */
function boxesAround({ x, y, radius }, width) {
  const [across, down] = [(radius + 7 + width / 2) * (x < 0 ? -1 : 1), (radius + 11) * (y < 0 ? -1 : 1)];
  const shift = across - Math.sign(across) * 2 * (radius + 3);
  const offsets = [
    [across, 0],
    [0, down],
    [shift, down],
    [-shift, down],
    [0, -down],
    [-across, 0],
    [-shift, -down],
  ];
  return offsets.map(([dx, dy]) => ({ x: x + dx, y: y + dy, width, height: 13 }));
}

/** On the first side of its spot where it covers nothing that is `taken`, to which it is added; or nothing. */
function levelLabel(spot, symbol, taken, limit) {
  const isFree = (box) => isInside(box, limit) && !taken.some((other) => overlap(box, other));
  for (const text of shorterForms(symbol)) {
    const box = boxesAround(spot, widthOfName(text)).find(isFree);
    if (!box) continue;
    taken.push(box);
    return { spot, text, width: box.width, transform: `translate(${xy(box)})` };
  }
}

/** Along its spoke, where neighbours can't be in each other's way. */
function spokeLabel(spot, room) {
  const [text] = shorterForms(spot.symbols[0], room - 12);
  const width = widthOfName(text);
  const middle = polar(spot.angle, Math.hypot(spot.x, spot.y) + spot.radius + 5 + width / 2);
  const turn = (spot.angle * 180) / Math.PI + (spot.angle < Math.PI ? -90 : 90);
  return { spot, text, width, transform: `translate(${xy(middle)}) rotate(${turn})` };
}

/** Every direct dependent's dot gets its name, level if all of those fit so. The other dots get what room is left. */
function labelsOf(dots, obstacles, { band, isSparse }, limit) {
  const { inner = [], rest = [] } = Object.groupBy(dots, (spot) => (spot.ring ? "rest" : "inner"));
  let taken = [...obstacles];
  let labels = inner.map((spot) => levelLabel(spot, spot.symbols[0], taken, limit));
  if (!labels.every(Boolean) && (band || inner.length <= FEW_DIRECT)) {
    labels = inner.map((spot) => spokeLabel(spot, band || NAME_BAND));
    taken = [...obstacles, ...labels.flatMap(boxesAlong)];
  }
  if (isSparse) labels.push(...rest.map((spot) => levelLabel(spot, spot.symbols[0], taken, limit)));
  return labels.filter(Boolean);
}

/** Small boxes that cover a label along a spoke. */
const boxesAlong = ({ spot, width }) =>
  Array.from({ length: Math.ceil(width / 12) }, (_, step) =>
    boxOf({ ...polar(spot.angle, Math.hypot(spot.x, spot.y) + 16 + step * 12), radius: 5 }),
  );

/** A click on it opens its spot. */
function drawLabel({ spot, text, width, transform }, classes) {
  const plate = svg("rect.plate", { x: -width / 2 - 3, y: -7.5, width: width + 6, height: 15, rx: 5 });
  const label = svg("g", { transform }, plate, svg("text.middle.halo", text));
  return spot.element ? chart.standIn(spot.element, classes, label) : svg("g", { class: classes }, label);
}
