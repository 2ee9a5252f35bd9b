"use strict";
// The target at the centre, a ring for each depth, and a sector for each package.
// Where a ring crosses a sector, its symbols are dots if they are few and one numbered bubble if not.

const MAX_RINGS = 6; // the last holds all that is deeper
const TARGET_RADIUS = 15;
const DOT_RADIUS = 5;
const DOT_SPACING = 15;
const MAX_NAMED = 50; // past this many near symbols, their names and the lines between them would be a blur
const MAX_FAR_DOTS = 2; // in a sector's last ring, so that the farthest don't crowd out the nearest
const TOP_GAP = 0.3; // radians kept free for the rings' numbers

const ringOf = (symbol) => Math.min(symbol.depth, MAX_RINGS) - 1;
const isNear = (symbol) => symbol.depth < MAX_RINGS;

const rings = {
  spots: new Map(), // where each drawn symbol is

  /** `members` come nearest first. `zoom` takes a package, and `ifEmpty` says why there are none. */
  draw(members, { zoom, ifEmpty }) {
    this.size = chart.clear();
    this.outer = Math.min(this.size.height / 2 - 36, this.size.width / 2 - 150);
    this.radii = this.ringRadii(Math.min(members.at(-1)?.depth ?? 1, MAX_RINGS));
    this.isSparse = members.length <= 2 * MAX_NAMED && members.filter(isNear).length <= MAX_NAMED;
    this.spots = new Map();
    this.centre = this.drawCentre();
    const sectors = this.sectors(foldByPackage(members));
    const spots = sectors.flatMap((sector) => this.fillSector(sector));
    this.dots = spots.filter((spot) => spot.symbols.length === 1).sort((a, b) => a.ring - b.ring);
    this.all = [this.centre, ...spots];
    this.chain = svg("g.inert");
    this.names = svg("g.inert");
    chart.show(
      this.drawGrid(sectors, members.at(-1)?.depth, ifEmpty),
      svg("g.inert", this.drawEdges(spots)),
      this.chain,
      this.all.map((spot) => spot.element),
      this.drawCaptions(sectors, zoom),
      this.names,
    );
  },

  ringRadii(total) {
    const first = this.outer * (total === 1 ? 0.62 : total === 2 ? 0.45 : 0.36);
    const step = Math.min((this.outer - first) / (total - 0.5), this.outer * 0.36);
    return Array.from({ length: total }, (_, ring) => first + ring * step);
  },

  /** A larger package gets a wider sector, but not so that a small one is squeezed out. */
  sectors(groups) {
    const share = ({ symbols }) =>
      this.isSparse ? 2 + symbols.filter(isNear).length : 8 + Math.log2(symbols.length);
    const unit = (2 * Math.PI - TOP_GAP) / sum(groups, share);
    let angle = TOP_GAP / 2;
    return groups.map((group) => ({ ...group, from: angle, to: (angle += share(group) * unit) }));
  },

  fillSector(sector) {
    const span = sector.to - sector.from;
    const byRing = Map.groupBy(sector.symbols, ringOf);
    return [...byRing].flatMap(([ring, own]) => {
      const arc = span * this.radii[ring];
      const fitting = own.every(isNear) ? arc / DOT_SPACING : MAX_FAR_DOTS;
      const bundles = this.isSparse && own.length <= fitting ? own.map((symbol) => [symbol]) : [own];
      return bundles.map((symbols, index) => {
        const angle = sector.from + (span * (index + 0.5)) / bundles.length;
        const spot = { ...polar(angle, this.radii[ring]), angle, ring, symbols };
        for (const symbol of symbols) this.spots.set(symbol, spot);
        return symbols.length > 1 ? this.drawBubble(spot, sector, arc) : this.drawDot(spot);
      });
    });
  },

  drawCentre() {
    const spot = { x: 0, y: 0, ring: -1, radius: TARGET_RADIUS, symbols: targets };
    const total = totalOf("targets");
    const open = () => (total === 1 ? openSymbol(targets[0]) : openMany("What changes", targets));
    const named = data.targets.filter((target) => target.named);
    spot.name = named.length === 1 ? nameOf(named[0]) : count(total, "symbol");
    spot.element = chart.mark(
      spot,
      { label: `${spot.name}, the target`, classes: "target", open },
      chart.disc(TARGET_RADIUS),
      targets.some(bearsLesson) && chart.pin(TARGET_RADIUS, "amber"),
    );
    for (const target of targets) this.spots.set(target, spot);
    return spot;
  },

  drawDot(spot) {
    const [symbol] = spot.symbols;
    const classes = [toneOf(spot.symbols), symbol.isLikely && "likely"];
    const label = `${symbol.name}, depth ${symbol.depth}, ${placeOf(symbol)}`;
    const open = () => openSymbol(symbol);
    const pin = bearsLesson(symbol) && chart.pin(DOT_RADIUS + 2, "amber");
    const element = chart.mark(spot, { label, classes, open }, chart.disc(DOT_RADIUS), pin);
    return Object.assign(spot, { radius: DOT_RADIUS, element });
  },

  drawBubble(spot, sector, arc) {
    const { symbols, ring } = spot;
    const step = (this.radii[1] ?? Infinity) - this.radii[0];
    const radius = Math.max(Math.min(7 + 4.2 * Math.log10(symbols.length), step / 2 - 1, arc / 2 - 1), 8);
    const depth = `depth ${ring + 1}${symbols.some((symbol) => symbol.depth > MAX_RINGS) ? " or more" : ""}`;
    const title = `${sector.name} at ${depth}`;
    const element = chart.mark(
      spot,
      {
        label: `${count(symbols.length, "symbol")} in ${title}`,
        classes: ["bubble", toneOf(symbols)],
        open: () => openMany(title, symbols),
      },
      chart.disc(radius),
      svg(
        "text.count.middle",
        symbols.length < 1000 ? symbols.length : `${Math.round(symbols.length / 1000)}k`,
      ),
      symbols.some(bearsLesson) && chart.pin(radius, "amber"),
    );
    return Object.assign(spot, { radius, element });
  },

  drawGrid(sectors, deepest, ifEmpty) {
    const spoke = (angle) =>
      svg("path.spoke", { d: `M${xy(polar(angle, this.radii[0] / 2))}L${xy(polar(angle, this.outer))}` });
    const rim = ({ from, to, symbols }) => {
      const arc = `A${this.outer},${this.outer} 0 ${Number(to - from > Math.PI + 0.03)} 1`;
      const d = `M${xy(polar(from + 0.015, this.outer))}${arc} ${xy(polar(to - 0.015, this.outer))}`;
      return svg("path.rim", { class: toneOf(symbols), d });
    };
    const numeral = (ring) =>
      (ring ? ring + 1 : "depth 1") + (ring === MAX_RINGS - 1 && deepest > MAX_RINGS ? "+" : "");
    return svg(
      "g.inert",
      { "aria-hidden": true },
      this.radii.map((r) => svg("circle.ring", { r })),
      sectors.slice(1).map((sector) => spoke(sector.from)),
      sectors.map(rim),
      this.radii.map((r, ring) =>
        svg("text.small.middle.halo", { y: -r }, deepest ? numeral(ring) : ifEmpty),
      ),
    );
  },

  /** From each spot to where most of its symbols' chains go next. */
  drawEdges(spots) {
    return spots
      .filter((spot) => this.isSparse || spot.ring === 0)
      .map((spot) => {
        const onward = Map.groupBy(spot.symbols, (symbol) =>
          symbol.depth === 1 ? this.centre : this.spots.get(symbol.via),
        );
        const [next, own] =
          [...onward].filter(([to]) => to && to !== spot).sort((a, b) => b[1].length - a[1].length)[0] ?? [];
        const classes = [
          toneOf(spot.symbols),
          this.isSparse && "plain",
          own?.every((symbol) => symbol.isLikely) && "likely",
        ];
        return (
          next &&
          svg("path.edge", {
            class: classes,
            d: this.curve(next, spot),
            "stroke-width": 1.2 + Math.log10(own.length),
          })
        );
      });
  },

  /** A spiral between two rings, which keeps clear of those inside. */
  curve(inner, outer) {
    if (inner === this.centre) return `M0,0L${xy(outer)}`;
    const turn = ((outer.angle - inner.angle + 3 * Math.PI) % (2 * Math.PI)) - Math.PI;
    const [from, to] = [this.radii[inner.ring], this.radii[outer.ring]];
    const points = Array.from({ length: 33 }, (_, index) => {
      const t = index / 32;
      const outward = 0.5 + (t - 0.5) * (0.4 + 2.4 * (t - 0.5) ** 2);
      return xy(polar(inner.angle + turn * t * t * (3 - 2 * t), from + (to - from) * outward));
    });
    return `M${points.join("L")}`;
  },

  drawCaptions(sectors, zoom) {
    const captions = sectors.map((sector) => {
      const angle = (sector.from + sector.to) / 2;
      return { sector, side: angle <= Math.PI ? 1 : -1, y: polar(angle, this.outer + 18).y };
    });
    for (const column of Map.groupBy(captions, (caption) => caption.side).values())
      spread(column, this.size.height / 2 - 18);
    const shared = sectors.length > 1 ? sharedFolder(sectors.map(({ order }) => order)) : "";
    return captions.map(({ sector, side, y }) => {
      const x = side * Math.sqrt(Math.max((this.outer + 4) ** 2 - Math.max(Math.abs(y) - 14, 0) ** 2, 0));
      const total = count(sector.symbols.length, "symbol");
      const isFinest = sector.isFile && sectors.length === 1;
      const open = () => (isFinest ? openMany(sector.name, sector.symbols) : zoom(sector));
      const room = this.size.width / 2 - Math.abs(x) - 20;
      const name = sector.name.slice(shared.length).trim();
      const label = `${sector.name}, ${total}`;
      return chart.mark(
        { x, y },
        { label, classes: "package", open },
        chart.caption(name, total, { side, gap: 10, room }),
      );
    });
  },

  /** `subject` is a symbol, whose chain is traced, or the symbols of a bubble, or nothing. */
  highlight(subject) {
    const chain = subject && !Array.isArray(subject) ? chainOf(subject) : [];
    const names = this.stopsOf(chain);
    const stops = [...names.keys()];
    for (const spot of this.all) {
      const isChosen = stops.includes(spot) || spot.symbols === subject;
      spot.element.classList.toggle("chosen", isChosen);
      spot.element.classList.toggle("dimmed", stops.length > 1 && !isChosen);
    }
    const edge = (spot, index) =>
      svg("path.edge.lit.violet", { d: this.curve(spot, stops[index]), "stroke-width": 2.5 });
    const visitor = ({ x, y, radius }) => svg("circle.pin.violet", { cx: x, cy: y, r: radius });
    fill(this.chain, stops.slice(1).map(edge), stops.filter((spot) => !spot.element).map(visitor));
    names.delete(this.centre);
    const ofDots = this.isSparse ? this.dots.map((spot) => [spot, spot.symbols[0].name]) : [];
    fill(this.names, names.size ? this.drawNames([...names], stops, true) : this.drawNames(ofDots, this.all));
  },

  /** The spots that a chain passes, each with a name. A step that is not drawn visits the gap at the top. */
  stopsOf(chain) {
    const visitors = this.radii.map((radius, ring) => {
      const angle = (ring ? 18 : 34) / radius;
      return { ...polar(angle, radius), angle, ring, radius: DOT_RADIUS + 1 };
    });
    const stops = new Map();
    for (const symbol of chain) {
      const spot = this.spots.get(symbol) ?? visitors[Math.min(ringOf(symbol), visitors.length - 1)];
      if (!stops.has(spot)) stops.set(spot, symbol.name);
    }
    return stops;
  },

  /** Each name goes on the first side of its spot where it covers nothing, or is left out. */
  drawNames(names, obstacles, onPlates = false) {
    const taken = obstacles.map(({ x, y, radius }) => ({ x, y, width: 2 * radius, height: 2 * radius }));
    const title = chart.fitted(this.centre.name, this.radii[0] * 1.7);
    taken.push({ x: 0, y: TARGET_RADIUS + 13, width: chart.widthOf(title), height: 14 });
    taken.push(
      ...this.radii.map((radius, ring) => ({ x: 0, y: -radius, width: ring ? 12 : 42, height: 10 })),
    );
    const heading = svg("text.strong.middle.halo", { y: TARGET_RADIUS + 13 }, title);
    const labels = names.map(([spot, name]) => {
      const isFree = (box) => !taken.some((other) => overlap(box, other)) && isInside(box, this.outer + 4);
      for (const text of shorterForms(name)) {
        const box = boxesAround(spot, chart.widthOf(text) * 0.96).find(isFree);
        if (!box) continue;
        taken.push(box);
        const plate = { x: box.x - box.width / 2 - 4, y: box.y - 8, width: box.width + 8, height: 16, rx: 5 };
        return [
          onPlates && svg("rect.plate", plate),
          svg("text.middle", { class: !onPlates && "halo", x: box.x, y: box.y }, text),
        ];
      }
      return null;
    });
    return [heading, labels];
  },
};

function toneOf(members) {
  if (members.some((symbol) => brokenById.has(symbol.id))) return "red";
  return members.every((symbol) => symbol.inTests) ? "green" : "blue";
}
