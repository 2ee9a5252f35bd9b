"use strict";
// The impact page: its verdict, which symbols the rings hold, and the start.

const FEW_SYMBOLS = 40; // up to this many, test code is drawn from the start

const scope = {
  zooms: [], // the packages that were entered, the outermost first
  withTests: affected.length <= FEW_SYMBOLS || affected.every((symbol) => symbol.inTests),

  /** A search looks everywhere, whatever is zoomed or hidden. */
  members() {
    if (shell.query) {
      const matches = matcher(shell.query);
      return affected.filter((symbol) => matches(symbol.id));
    }
    const inside = new Set(this.zooms.at(-1)?.symbols);
    return affected.filter(
      (symbol) => (this.withTests || !symbol.inTests) && (!inside.size || inside.has(symbol)),
    );
  },

  zoomTo(zooms) {
    this.zooms = zooms;
    shell.redraw();
    if (document.activeElement === document.body) chart.marks[0].element.focus();
  },
};

function verdict() {
  const { risk, summary } = data;
  const [, name, place] = summary.subject.match(/^(\S+(?: \/\S*)?) \((.+:\d+)\)$/s) ?? [, summary.subject];
  const against = data.side && `${data.side}${data.base ? ` since ${data.base.slice(0, 10)}` : ""}`;
  return [
    html(
      "div.headline",
      html("span.badge", { class: RISK_TONES[risk.level] }, `Risk ${risk.level}`),
      html("h1", `Changing ${name}`),
      html("span.place", [data.repository, place, against].filter(Boolean).join(" · ")),
    ),
    figures(
      totalOf("broken") > 0 && [totalOf("broken"), "broken site"],
      [
        totalOf("direct"),
        "direct dependent",
        summary.direct_in_tests > 0 && ` (${number(summary.direct_in_tests)} in tests)`,
      ],
      [
        sum(summary.by_depth, Number),
        "affected symbol",
        summary.goes_deeper ? " outside tests so far" : " outside tests",
      ],
      [totalOf("packages"), "package"],
      [totalOf("tests", tests), "test"],
      [totalOf("lessons"), "lesson"],
    ),
  ];
}

const breadcrumbs = html("nav", { "aria-label": "Packages" });

function testSwitch() {
  const total = affected.filter((symbol) => symbol.inTests).length;
  const onchange = ({ target }) => {
    scope.withTests = target.checked;
    scope.zooms = [];
    shell.redraw();
  };
  const box = Object.assign(html("input", { type: "checkbox", onchange }), { checked: scope.withTests });
  return total > 0 && html("label", box, `Draw test code (${number(total)})`);
}

function drawRings() {
  const members = scope.members();
  const names = ["All packages", ...scope.zooms.map((zoom) => zoom.name)];
  const crumb = (name, index) =>
    index < scope.zooms.length
      ? [link(name, () => scope.zoomTo(scope.zooms.slice(0, index))), html("span", "›")]
      : html("span", name);
  const hint =
    scope.zooms.length || !members.length ? "" : "Click a symbol for its chain, or a package to zoom in.";
  fill(
    breadcrumbs,
    shell.query
      ? `${count(members.length, "dependent")} matching “${shell.query}”`
      : hint || names.map(crumb),
  );
  const zoom = (group) =>
    shell.query ? openMany(group.name, group.symbols) : scope.zoomTo([...scope.zooms, group]);
  const hasAny = totalOf("affected", affected) > 0;
  rings.draw(members, {
    zoom,
    ifEmpty: shell.query ? "No match" : hasAny ? "Test code is hidden" : "No dependents are known",
  });
}

fill(byId("verdict"), verdict());
fill(byId("controls"), breadcrumbs, testSwitch());
fill(
  byId("legend"),
  key("Dependent", "blue"),
  key("Likely dependent", "blue", "likely"),
  key("Several", "blue", "bubble"),
  key("Test code", "green"),
  data.broken.length > 0 && key("Broken", "red"),
  data.lessons.length > 0 && key("Has a lesson", "amber", "pin"),
);
shell.start({
  placeholder: "Search symbols and lessons",
  tabs: [
    data.approaches && { title: "What if", content: whatIfView },
    { title: "Summary", content: summaryView },
    { title: "Affected", total: totalOf("affected", affected), content: dependentsView },
    { title: "Tests", total: totalOf("tests", tests), content: testsView },
    { title: "Lessons", total: totalOf("lessons"), content: lessonsView },
    {
      title: "Unknown",
      total: totalOf("gaps") + totalOf("possible") + data.summary.unresolved_in_radius,
      content: unknownView,
    },
  ].filter(Boolean),
  results: resultsView,
  draw: drawRings,
  highlight: (subject) => rings.highlight(subject),
  escape: () => scope.zooms.length > 0 && scope.zoomTo(scope.zooms.slice(0, -1)),
});
