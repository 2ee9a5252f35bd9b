"use strict";
// Drawing the rings, with the target at their centre, and tracing a chain through them.

const TARGET_RADIUS = 15;
const DOT_RADIUS = 5;

const rings = {
  spots: new Map(), // where each drawn symbol is

  /** `zoom` takes a package, and `ifEmpty` says why there are no members. */
  draw(members, { zoom, ifEmpty }) {
    const { outer, middle, sectors: most, drawCaptions } = roomForRings();
    this.outer = outer;
    this.layout = layOut(members, outer, most);
    const { radii, sectors, spots } = this.layout;
    this.radii = radii;
    this.centre = this.drawCentre();
    for (const spot of spots) spot.symbols.length > 1 ? this.drawBubble(spot) : this.drawDot(spot);
    this.all = [this.centre, ...spots];
    this.spots = new Map();
    for (const spot of this.all) for (const symbol of spot.symbols) this.spots.set(symbol, spot);
    this.numerals = this.numeralsOf(members.length ? null : ifEmpty);
    const [title] = shorterForms(this.centre.subject, radii[0] * 1.55);
    const titleBox = { x: 0, y: TARGET_RADIUS + 12, width: chart.widthOf(title), height: 14 };
    this.fixed = [titleBox, ...this.numerals];
    const dots = spots.filter((spot) => spot.symbols.length === 1).sort((a, b) => a.ring - b.ring);
    this.labels = labelsOf(dots, [...this.fixed, ...this.all.map(boxOf)], this.layout, outer + 4);
    this.chain = svg("g.inert");
    this.names = svg("g");
    chart.show(
      middle,
      this.drawGrid(),
      svg("g.inert", this.drawEdges()),
      this.chain,
      this.all.map((spot) => spot.element),
      drawCaptions(captionsOf(sectors, zoom), outer),
      chart.standIn(this.centre.element, null, svg("text.strong.middle.halo", { y: titleBox.y }, title)),
      this.names,
    );
  },

  drawCentre() {
    const spot = { x: 0, y: 0, ring: -1, radius: TARGET_RADIUS, symbols: targets };
    const total = data.totals.targets;
    const open = () => (total === 1 ? openSymbol(targets[0]) : openMany("What changes", targets));
    const named = data.named.length === 1 && targets.find(({ id }) => id === data.named[0]);
    spot.subject = named || { name: count(total, "symbol"), path: "" };
    spot.element = chart.mark(
      spot,
      { label: `${spot.subject.name}, the target`, classes: "target", open },
      chart.disc(TARGET_RADIUS),
      targets.some(bearsLesson) && chart.pin(TARGET_RADIUS, "amber"),
    );
    return spot;
  },

  drawDot(spot) {
    const [symbol] = spot.symbols;
    const classes = [toneOf(spot.symbols), symbol.isLikely && "likely"];
    const label = `${symbol.name}, ${depthText(symbol)}, ${placeOf(symbol)}`;
    const open = () => openSymbol(symbol);
    const shape = isResource(symbol.id) ? chart.square(DOT_RADIUS) : chart.disc(DOT_RADIUS);
    const pin = bearsLesson(symbol) && chart.pin(DOT_RADIUS + 2, "amber");
    spot.radius = DOT_RADIUS;
    spot.element = chart.mark(spot, { label, classes, open }, shape, pin);
  },

  drawBubble(spot) {
    const { symbols, ring, arc, sector } = spot;
    const gap = 2 * (this.outer - this.radii.at(-1)); // the last ring is half a gap from the rim
    const radius = Math.max(Math.min(7.5 + 4.2 * Math.log10(symbols.length), gap / 2 - 1, arc / 2 - 1), 8);
    const title = `${sector.name}, ${ring ? `depth ${ring + 1}` : "direct"}${this.holdsDeeper(ring) ? " or more" : ""}`;
    const total = symbols.length < 1000 ? symbols.length : `${Math.round(symbols.length / 1000)}k`;
    spot.radius = radius;
    spot.element = chart.mark(
      spot,
      {
        label: `${count(symbols.length, "symbol")} in ${title}`,
        classes: ["bubble", toneOf(symbols)],
        open: () => openMany(title, symbols),
      },
      chart.disc(radius),
      svg("text.count.middle", total),
      symbols.some(bearsLesson) && chart.pin(radius, "amber"),
    );
  },

  holdsDeeper(ring) {
    return this.layout.isCut && ring === this.radii.length - 1;
  },

  /** The rings' own labels, as boxes. */
  numeralsOf(ifEmpty) {
    return this.radii.map((radius, ring) => {
      const text = ifEmpty ?? (ring ? `${ring + 1}${this.holdsDeeper(ring) ? "+" : ""}` : "direct");
      const y = -radius + (this.layout.band && !ring ? 13 : 0);
      return { text, x: 0, y, width: chart.widthOf(text) * 0.8, height: 10 };
    });
  },

  drawGrid() {
    const { sectors } = this.layout;
    const spoke = (angle) =>
      svg("path.spoke", { d: `M${xy(polar(angle, this.radii[0] / 2))}L${xy(polar(angle, this.outer))}` });
    const rim = ({ from, to, symbols }) => {
      const arc = `A${this.outer},${this.outer} 0 ${Number(to - from > Math.PI + 0.03)} 1`;
      const d = `M${xy(polar(from + 0.015, this.outer))}${arc} ${xy(polar(to - 0.015, this.outer))}`;
      return svg("path.rim", { class: toneOf(symbols), d });
    };
    return svg(
      "g.inert",
      { "aria-hidden": true },
      this.radii.map((r) => svg("circle.ring", { r })),
      sectors.slice(1).map((sector) => spoke(sector.from)),
      sectors.map(rim),
      this.numerals.map(({ text, y }) => svg("text.small.middle.halo", { y }, text)),
    );
  },

  /** From each spot to where most of its symbols' chains go next. */
  drawEdges() {
    const { spots, isSparse } = this.layout;
    return spots
      .filter((spot) => isSparse || spot.ring === 0)
      .map((spot) => {
        const onward = Map.groupBy(spot.symbols, (symbol) => this.spots.get(symbol.via));
        const [next, own] =
          [...onward].filter(([to]) => to && to !== spot).sort((a, b) => b[1].length - a[1].length)[0] ?? [];
        if (!next) return null;
        const classes = [
          toneOf(spot.symbols),
          isSparse && "plain",
          own.every((symbol) => symbol.isLikely) && "likely",
        ];
        const width = 1.2 + Math.log10(own.length);
        return svg("path.edge", { class: classes, d: this.curve(next, spot), "stroke-width": width });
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

  /** `subject` is a symbol, whose chain is traced, or the symbols of a bubble, or nothing. */
  highlight(subject) {
    const passed = this.stopsOf(subject && !Array.isArray(subject) ? chainOf(subject) : []);
    const stops = [...passed.keys()];
    const isDimmed = (spot) => stops.length > 1 && !passed.has(spot);
    for (const spot of this.all) {
      spot.element.classList.toggle("chosen", passed.has(spot) || spot.symbols === subject);
      spot.element.classList.toggle("dimmed", isDimmed(spot));
    }
    const edge = (spot, index) =>
      svg("path.edge.lit.violet", { d: this.curve(spot, stops[index]), "stroke-width": 2.5 });
    const visitor = ({ x, y, radius }) => svg("circle.pin.violet", { cx: x, cy: y, r: radius });
    fill(this.chain, stops.slice(1).map(edge), stops.filter((spot) => !spot.element).map(visitor));

    // Each stop is named over the other labels, which fade.
    const labelled = new Map(this.labels.map((label) => [label.spot, label]));
    const taken = [...this.fixed, ...stops.map(boxOf)];
    const onChain = stops
      .filter((spot) => spot !== this.centre)
      .map((spot) => levelLabel(spot, passed.get(spot), taken, this.outer + 4) ?? labelled.get(spot));
    fill(
      this.names,
      this.labels
        .filter(({ spot }) => !passed.has(spot))
        .map((label) => drawLabel(label, isDimmed(label.spot) && "dimmed")),
      onChain.filter(Boolean).map((label) => drawLabel(label, "chosen")),
    );
  },

  /** The spots that a chain passes, each with its symbol. A step that is not drawn visits the gap at the top. */
  stopsOf(chain) {
    const visitors = this.radii.map((radius, ring) => {
      const angle = 18 / radius;
      return { ...polar(angle, radius), angle, ring, radius: DOT_RADIUS + 1 };
    });
    const stops = new Map();
    for (const symbol of chain) {
      const spot = symbol.depth
        ? (this.spots.get(symbol) ?? visitors[ringOf(symbol, this.radii)])
        : this.centre;
      if (!stops.has(spot)) stops.set(spot, symbol);
    }
    return stops;
  },
};

function toneOf(members) {
  if (members.some((symbol) => brokenById.has(symbol.id))) return "red";
  return members.every((symbol) => symbol.inTests) ? "green" : "blue";
}
