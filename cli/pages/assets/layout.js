"use strict";
// Where things go in the rings: a ring for each depth, and a sector for each package.
// Where a ring crosses a sector, its symbols are dots if they are few and one numbered bubble if not.

const MAX_RINGS = 6; // the last holds all that is deeper
const MIN_RING_GAP = 25;
const DOT_SPACING = 14;
const ROOM_FOR_A_NAME = 5000; // square pixels; with less, the names and lines would be a blur
const FEW_DIRECT = 6; // their names fit in among those of the other dots
const MAX_FAR_DOTS = 2; // in a sector's last ring, so that the farthest don't crowd out the nearest
const NAME_BAND = 125; // kept free outside the first ring, for the names of its dots
const TOP_GAP = 0.4; // radians kept free for the rings' numbers
const SWEEP = 2 * Math.PI - TOP_GAP;

const directIn = (members) => members.filter((symbol) => symbol.isDirect).length;

/** Gives {radii, band, sectors, spots, isSparse, isCut}. A spot has a point, its ring, and one or more symbols. */
function layOut(members, outer, mostSectors) {
  const groups = foldByPackage(members, mostSectors);
  const deepest = members.reduce((most, symbol) => Math.max(most, levelOf(symbol)), 1);
  const isNear = (symbol) => symbol.depth < MAX_RINGS;
  const mostNamed = (Math.PI * outer ** 2) / ROOM_FOR_A_NAME;
  const isSparse = members.length <= 2 * mostNamed && members.filter(isNear).length <= mostNamed;

  // If the first ring can give each direct dependent a dot, that decides the sectors' widths.
  const slots = ({ symbols }) => Math.max(directIn(symbols), 1) + 0.3;
  const needed = (sum(groups, slots) * DOT_SPACING) / SWEEP;
  const direct = directIn(members);
  const hasBand = direct > (isSparse ? FEW_DIRECT : 0) && needed <= outer * (deepest > 1 ? 0.46 : 0.6);
  const first = Math.max(needed, outer * 0.25, outer - NAME_BAND - (deepest - 1) * 2 * MIN_RING_GAP);
  const band = hasBand ? Math.min(NAME_BAND, outer - first - (deepest > 1 ? MIN_RING_GAP + 2 : 0)) : 0;
  const radii = hasBand ? radiiAroundBand(deepest, outer, first, band) : evenRadii(deepest, outer);

  // A larger package gets a wider sector, but not so that a small one is squeezed out.
  const sizeShare = ({ symbols }) =>
    isSparse ? 2 + symbols.filter(isNear).length + 2 * directIn(symbols) : 8 + Math.log2(symbols.length);
  const sectors = sectorsOf(groups, hasBand ? slots : sizeShare);

  const isCut = deepest > radii.length;
  const areDots = (own, ring, arc) => {
    if (!ring && (hasBand || direct <= FEW_DIRECT)) return true;
    const isFar = isCut && ring === radii.length - 1;
    return isSparse && own.length <= (isFar ? MAX_FAR_DOTS : arc / DOT_SPACING);
  };
  const spots = sectors.flatMap((sector) => spotsIn(sector, radii, areDots));
  return { radii, band, sectors, spots, isSparse, isCut };
}

const ringOf = (symbol, radii) => clamp(levelOf(symbol), 1, radii.length) - 1;

function evenRadii(deepest, outer) {
  const total = Math.min(deepest, MAX_RINGS, Math.max(Math.round((outer * 0.64) / MIN_RING_GAP), 2));
  const first = outer * (total === 1 ? 0.62 : total === 2 ? 0.45 : 0.36);
  const step = Math.min((outer - first) / (total - 0.5), outer * 0.36);
  return Array.from({ length: total }, (_, ring) => first + ring * step);
}

function radiiAroundBand(deepest, outer, first, band) {
  const room = outer - first - band;
  const total = Math.min(deepest - 1, MAX_RINGS - 1, Math.max(Math.floor(room / MIN_RING_GAP), 1));
  return [first, ...Array.from({ length: total }, (_, ring) => first + band + ((ring + 0.5) * room) / total)];
}

function sectorsOf(groups, share) {
  const unit = SWEEP / sum(groups, share);
  let angle = TOP_GAP / 2;
  return groups.map((group) => ({ ...group, from: angle, to: (angle += share(group) * unit) }));
}

function spotsIn(sector, radii, areDots) {
  const span = sector.to - sector.from;
  return [...Map.groupBy(sector.symbols, (symbol) => ringOf(symbol, radii))].flatMap(([ring, own]) => {
    const arc = span * radii[ring];
    const bundles = areDots(own, ring, arc) ? own.map((symbol) => [symbol]) : [own];
    return bundles.map((symbols, index) => {
      const angle = sector.from + (span * (index + 0.5)) / bundles.length;
      return { ...polar(angle, radii[ring]), angle, ring, arc, sector, symbols };
    });
  });
}
