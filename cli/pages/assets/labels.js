"use strict";
// Finding room for the names in the rings. A box is {x, y, width, height}, by its middle.

const MAX_NAME_WIDTH = 190;
const CAPTION_HEIGHT = 35;

/** The fullest first. */
function shorterForms(name) {
  if (isResource(name)) name = name.replace(/^\w+:/, "");
  const parts = name.split(/\.(?=.{4})/); // a file's extension is no name
  const longer = [name, parts.slice(-2).join(".")].filter((each) => chart.widthOf(each) <= MAX_NAME_WIDTH);
  return [...longer, chart.fitted(parts.at(-1), MAX_NAME_WIDTH)];
}

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 + 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2 + 1;
const isInside = (box, radius) => Math.hypot(Math.abs(box.x) + box.width / 2, box.y) < radius;

/** Outward first, then above and below, then inward. */
function boxesAround({ x, y, radius }, width) {
  const [across, down] = [(radius + 9 + width / 2) * (x < 0 ? -1 : 1), (radius + 13) * (y < 0 ? -1 : 1)];
  const shift = across - Math.sign(across) * 2 * (radius + 3);
  const offsets = [
    [across, 0],
    [0, down],
    [0, -down],
    [-across, 0],
    [shift, down],
    [-shift, down],
    [-shift, -down],
  ];
  return offsets.map(([dx, dy]) => ({ x: x + dx, y: y + dy, width, height: 13 }));
}

/** Moves a column of captions apart, keeping them within `limit` of the middle. */
function spread(column, limit) {
  column.sort((a, b) => a.y - b.y);
  column.reduce((floor, caption) => (caption.y = Math.max(caption.y, floor)) + CAPTION_HEIGHT, -limit);
  column.reduceRight(
    (ceiling, caption) => (caption.y = Math.min(caption.y, ceiling)) - CAPTION_HEIGHT,
    limit,
  );
}
