"use strict";
// Packages on two arcs, sized by their lines, with an arrow for each dependency.

const MIN_ROW = 19; // pixels for each package; those that don't fit are left to the list
const TWO_LINE_ROW = 35;
const FEW_EDGES = 24; // up to this many, every one is drawn in full

const dependencyChart = {
  spots: new Map(),

  /** Gives how many packages there was room for. */
  draw() {
    const { width, height } = chart.clear();
    const drawn = new Set(largestFirst.slice(0, 2 * Math.floor((height - 30) / MIN_ROW)));
    const ordered = packages.filter((each) => drawn.has(each));
    const rows = Math.ceil(ordered.length / 2);
    const row = Math.min((height - 30) / rows, 150);
    const reach = { x: Math.min(width / 2 - 205, 340), y: (rows * row) / 2 + row / 4 };
    const shared = ordered.length > 1 ? sharedFolder(ordered.map((each) => each.name)) : "";
    this.spots = new Map(
      ordered.map((each, index) => {
        const side = index < rows ? -1 : 1;
        const inColumn = side < 0 ? rows : ordered.length - rows;
        const y = ((index % rows) - (inColumn - 1) / 2) * row;
        const x = side * reach.x * Math.sqrt(1 - 0.85 * (y / reach.y) ** 2);
        const radius =
          6 + (Math.min(row / 2 - 1, 30) - 6) * Math.sqrt(each.lines / (largestFirst[0].lines || 1));
        const spot = { x, y, side, radius };
        const room = width / 2 - Math.abs(x) - radius - 22;
        spot.element = this.drawPackage(
          each,
          spot,
          each.name.slice(shared.length).replace(/^\.$/, "(root)"),
          room,
          row >= TWO_LINE_ROW,
        );
        return [each, spot];
      }),
    );
    this.edges = svg("g.inert");
    chart.show(
      this.edges,
      [...this.spots.values()].map((spot) => spot.element),
    );
    return drawn.size;
  },

  drawPackage(each, spot, name, room, hasRemark) {
    const remark = findingsIn(each).join(" · ") || count(each.lines, "line");
    const label = `${each.name}, ${remark}${each.cycle ? ", in a cycle" : ""}`;
    return chart.mark(
      spot,
      { label, classes: ["bubble", each.cycle ? "red" : "blue"], open: () => openPackage(each) },
      svg("circle.shape", { r: spot.radius }),
      each.hotspots.length > 0 && chart.pin(spot.radius, "amber", spot.side * 0.6),
      each.dead.length > 0 && chart.pin(spot.radius, "grey", spot.side * 3.4),
      chart.caption(name, hasRemark && remark, { side: spot.side, gap: spot.radius + 12, room }),
    );
  },

  /** `subject` is a package, a cycle, or nothing. */
  highlight(subject) {
    const tones = this.litEdges(subject);
    const matches = matcher(shell.query);
    const involved = new Set(
      subject?.packages ?? [subject, ...[...tones.keys()].flatMap((edge) => [edge.source, edge.target])],
    );
    for (const [each, { element }] of this.spots) {
      element.classList.toggle("chosen", each === subject);
      element.classList.toggle("dimmed", subject ? !involved.has(each) : !hasMatch(each, matches));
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
    if (subject?.example) return new Map(toned(subject.example, "red"));
    if (subject) return new Map([...toned(subject.uses, "blue"), ...toned(subject.usedBy, "violet")]);
    const all = dependencies.length <= FEW_EDGES ? dependencies : [];
    return new Map([
      ...toned(all, "grey"),
      ...toned(
        cycles.flatMap((cycle) => cycle.example),
        "red",
      ),
    ]);
  },

  /** It bows toward the middle, and a little to its right, so that two opposite arrows stay apart. */
  drawEdge({ source, target, uses }, tone) {
    const [from, to] = [this.spots.get(source), this.spots.get(target)];
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const pull = from.side === to.side ? clamp(Math.abs(dy) / 350, 0.35, 0.9) : 0.4;
    const bend = {
      x: ((from.x + to.x) / 2) * (1 - pull) - dy * 0.12,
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

const hasMatch = (each, matches) =>
  matches(each.name) || [...each.hotspots, ...each.dead, ...each.uncertain].some(({ id }) => matches(id));
