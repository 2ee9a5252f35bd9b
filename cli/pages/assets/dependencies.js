"use strict";
// Packages on two arcs, or on one if the canvas is narrow, with an arrow for each dependency.

const MIN_ROW = 19; // pixels for each package; those that don't fit are left to the list
const TWO_LINE_ROW = 35;
const MIN_TWO_ARCS = 540; // the width that they need
const FEW_EDGES = 24; // up to this many, every one is drawn in full

const dependencyChart = {
  spots: new Map(),

  /** Gives how many packages there was room for. */
  draw() {
    const { width, height } = chart;
    const arcs = width < MIN_TWO_ARCS ? 1 : 2;
    const order = ranked();
    const drawn = new Set(order.slice(0, arcs * Math.floor((height - 20) / MIN_ROW)));
    const ordered = packages.filter((each) => drawn.has(each));
    const rows = Math.ceil(ordered.length / arcs);
    const row = Math.min((height - 20) / rows, 150);
    const reach = { x: clamp(width / 2 - 205, 100, 340), y: (rows * row) / 2 + row / 4 };
    // Arrows bow toward this line. A single arc leaves it at the left edge, and has the rest for names.
    this.axis = arcs === 1 ? 10 - width / 2 : 0;
    const inset = arcs === 1 ? 55 : 0;
    const shared = ordered.length > 1 ? sharedFolder(ordered.map((each) => each.name)) : "";
    this.spots = new Map(
      ordered.map((each, index) => {
        const side = index < rows && arcs === 2 ? -1 : 1;
        const inColumn = index < rows ? rows : ordered.length - rows;
        const y = ((index % rows) - (inColumn - 1) / 2) * row;
        const x = this.axis + inset + side * reach.x * Math.sqrt(1 - 0.85 * (y / reach.y) ** 2);
        const share = Math.sqrt(ranking.of(each) / (ranking.of(order[0]) || 1));
        const radius = 5 + (clamp(row * 0.42, 8, 30) - 5) * share;
        const spot = { x, y, side, radius };
        const room = width / 2 - side * x - radius - 22;
        const name = each.name.slice(shared.length).replace(/^\.$/, "(root)");
        spot.element = this.drawPackage(each, spot, name, room, row < TWO_LINE_ROW);
        return [each, spot];
      }),
    );
    this.edges = svg("g.inert");
    chart.show(
      height / 2,
      this.edges,
      [...this.spots.values()].map((spot) => spot.element),
    );
    return drawn.size;
  },

  drawPackage(each, spot, name, room, isOneLine) {
    const remark = ranking.words(ranking.of(each));
    const label = joined([each.name, linksOf(each), ...findingsIn(each), each.cycle && "in a cycle"], ", ");
    return chart.mark(
      spot,
      { label, classes: ["bubble", each.cycle ? "red" : "blue"], open: () => openPackage(each) },
      svg("circle.margin", { r: spot.radius + 8 }),
      svg("circle.shape", { r: spot.radius }),
      each.hotspots.length > 0 && chart.pin(spot.radius, "amber", spot.side * 0.6),
      each.dead.length > 0 && chart.pin(spot.radius, "grey", spot.side * 3.4),
      chart.caption(name, remark, { side: spot.side, gap: spot.radius + 12, room, isOneLine }),
    );
  },

  /** `subject` is a package, a cycle, or nothing; and then those that are not `found` fade. */
  highlight(subject, found) {
    const tones = this.litEdges(subject);
    const involved = new Set(
      subject?.packages ?? [subject, ...[...tones.keys()].flatMap((edge) => [edge.source, edge.target])],
    );
    for (const [each, { element }] of this.spots) {
      element.classList.toggle("chosen", each === subject);
      element.classList.toggle("dimmed", subject ? !involved.has(each) : !found.includes(each));
    }
    const drawable = dependencies.filter(
      ({ source, target }) => this.spots.has(source) && this.spots.has(target),
    );
    const rest = subject ? [] : drawable.filter((edge) => !tones.has(edge));
    const lit = drawable.filter((edge) => tones.has(edge));
    fill(
      this.edges,
      rest.map((edge) => this.drawEdge(edge)),
      lit.map((edge) => this.drawEdge(edge, tones.get(edge))),
    );
  },

  /** The dependencies to pick out, each with its colour. */
  litEdges(subject) {
    const toned = (edges, tone) => edges.map((edge) => [edge, tone]);
    if (subject?.way) return new Map(toned(subject.way, "red"));
    if (subject) return new Map([...toned(subject.uses, "blue"), ...toned(subject.usedBy, "violet")]);
    const all = dependencies.length <= FEW_EDGES ? dependencies : [];
    return new Map([
      ...toned(all, "grey"),
      ...toned(
        cycles.flatMap((cycle) => cycle.way),
        "red",
      ),
    ]);
  },

  /** It bows toward the middle, and a little to its right, so that two opposite arrows stay apart. */
  drawEdge({ source, target, uses }, tone) {
    const [from, to] = [this.spots.get(source), this.spots.get(target)];
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const pull = from.side === to.side ? clamp(Math.abs(dy) / 350, 0.35, 0.9) * (this.axis ? 1.6 : 1) : 0.4;
    const bend = {
      x: this.axis + ((from.x + to.x) / 2 - this.axis) * (1 - pull) - dy * 0.12,
      y: ((from.y + to.y) / 2) * (1 - pull / 2) + dx * 0.12,
    };
    const toward = (spot, distance) => {
      const share = (spot.radius + distance) / Math.hypot(bend.x - spot.x, bend.y - spot.y);
      return { x: spot.x + (bend.x - spot.x) * share, y: spot.y + (bend.y - spot.y) * share };
    };
    const d = `M${xy(toward(from, 1))}Q${xy(bend)} ${xy(toward(to, tone ? 10 : 1))}`;
    const weight = 0.7 + Math.log10(uses) * 0.8;
    if (!tone) return svg("path.edge.grey", { d, class: uses < 10 && "faint", "stroke-width": weight });
    const turn = (Math.atan2(to.y - bend.y, to.x - bend.x) * 180) / Math.PI;
    const head = svg("path.head", {
      d: "M0,0L-9,4.5V-4.5Z",
      transform: `translate(${xy(toward(to, 2))}) rotate(${turn})`,
    });
    return svg("g", { class: tone }, svg("path.edge.lit", { d, "stroke-width": weight + 0.4 }), head);
  },
};
