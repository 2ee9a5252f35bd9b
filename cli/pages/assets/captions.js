"use strict";
// The names of the packages: around the rings, or in a key below them if the canvas is narrow.

const MIN_WIDTH_AROUND = 740;
const CAPTION_WIDTH = 150;
const CAPTION_HEIGHT = 35;
const KEY_ROW = 26;
const MOST_SECTORS = { around: 14, below: 8 };

/** How far the rings may reach, where their middle is, and how many sectors can be named. */
function roomForRings() {
  const { width, height } = chart;
  if (width >= MIN_WIDTH_AROUND) {
    const outer = Math.min(height / 2 - 36, width / 2 - CAPTION_WIDTH);
    const sectors = Math.min(MOST_SECTORS.around, Math.floor(height / CAPTION_HEIGHT));
    return { outer, middle: height / 2, sectors, drawCaptions: captionsAround };
  }
  const above = height - (KEY_ROW * MOST_SECTORS.below) / 2;
  const outer = Math.min(above, width) / 2 - 20;
  return { outer, middle: above / 2, sectors: MOST_SECTORS.below, drawCaptions: captionsBelow };
}

/** Each sector with its name, less the folder that all share, and what a click on it does. */
function captionsOf(sectors, zoom) {
  const shared = sectors.length > 1 ? sharedFolder(sectors.map(({ order }) => order)) : "";
  return sectors.map((sector) => {
    const isFinest = sector.isFile && sectors.length === 1;
    const open = () => (isFinest ? openMany(sector.name, sector.symbols) : zoom(sector));
    const label = `${sector.name}, ${count(sector.symbols.length, "symbol")}`;
    return {
      name: sector.name.slice(shared.length).trim(),
      total: sector.symbols.length,
      angle: (sector.from + sector.to) / 2,
      mark: (point, ...content) => chart.mark(point, { label, classes: "package", open }, content),
    };
  });
}

function captionsAround(captions, outer) {
  const placed = captions.map((each) => ({
    ...each,
    side: each.angle <= Math.PI ? 1 : -1,
    y: polar(each.angle, outer + 18).y,
  }));
  for (const column of Map.groupBy(placed, (each) => each.side).values())
    spread(column, chart.height / 2 - 18);
  return placed.map(({ name, total, mark, side, y }) => {
    const x = side * Math.sqrt(Math.max((outer + 4) ** 2 - Math.max(Math.abs(y) - 14, 0) ** 2, 0));
    const room = chart.width / 2 - Math.abs(x) - 20;
    return mark({ x, y }, chart.caption(name, count(total, "symbol"), { side, gap: 10, room }));
  });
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

/** A letter on each sector's rim, and two columns that say what the letters stand for. */
function captionsBelow(captions, outer) {
  const rows = Math.ceil(captions.length / 2);
  const column = Math.min(chart.width / 2 - 12, 270) * (captions.length > 1 ? 1 : 2);
  return captions.map(({ name, total, angle, mark }, index) => {
    const letter = String.fromCharCode("A".charCodeAt(0) + index);
    const x = captions.length > 1 ? (index < rows ? -column : 0) : -column / 2;
    const element = mark(
      { x: x + 24, y: outer + 34 + (index % rows) * KEY_ROW },
      chart.caption(name, number(total), { side: 1, gap: 0, room: column - 30, isOneLine: true }),
      svg("text.small.middle", { x: -14 }, letter),
    );
    return [
      element,
      chart.standIn(element, null, svg("text.small.middle", polar(angle, outer + 11), letter)),
    ];
  });
}
