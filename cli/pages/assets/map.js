"use strict";
// The map page: its headline, its tabs, and the start.

function headline() {
  return [
    html(
      "div.headline",
      html(
        "span.badge",
        { class: cycles.length ? "red" : "green" },
        cycles.length ? count(cycles.length, "cycle") : "No cycles",
      ),
      html("h1", `Map of ${data.repository}`),
      html("span.place", [...data.only, `folders to depth ${data.depth}`].join(" · ")),
    ),
    figures(
      [packages.length, "package"],
      [dependencies.length, "dependency"],
      [sum(packages, (each) => each.lines), "line"],
      [data.dead.length, "dead symbol"],
    ),
  ];
}

function hotspotsView() {
  const history = data.commits > 1 ? `churn in ${count(data.commits, "commit")}, ` : "";
  return [
    note(
      `Where a change is most likely to hurt, by dependents, ${history}missing tests and pitfalls. These are the highest scores.`,
    ),
    listing("Hotspots", data.hotspots, hotspotRow) || html("p", "Nothing here has a dependent."),
  ];
}

function deadView() {
  return [
    !data.dead.length && note("No code is known to be dead."),
    data.baselined > 0 && note(`Not shown: ${count(data.baselined, "dead symbol")} in the baseline.`),
    deadLists(data, 20),
  ];
}

function resultsView() {
  const matches = matcher(shell.query);
  const matching = (findings) => findings.filter(({ id }) => matches(id));
  const sections = [
    listing(
      "Packages",
      largestFirst.filter(({ name }) => matches(name)),
      packageRow,
      10,
    ),
    listing("Hotspots", matching(data.hotspots), hotspotRow, 10),
    ...deadLists({ dead: matching(data.dead), uncertain: matching(data.uncertain) }, 10),
  ];
  return sections.some(Boolean)
    ? sections
    : section("No match", note(`Nothing on this map matches “${shell.query}”.`));
}

function drawMap() {
  const drawn = dependencyChart.draw();
  const cut = drawn < packages.length && `The ${drawn} largest are drawn; the list has them all. `;
  fill(byId("controls"), html("span", cut, "Click a package for what it uses and what uses it."));
}

fill(byId("verdict"), headline());
fill(
  byId("legend"),
  key("Package, by lines", "blue", "bubble"),
  key("In a cycle", "red", "bubble"),
  key("Hotspots", "amber", "pin"),
  key("Dead code", "grey", "pin"),
  key("Uses", "blue", "line"),
  key("Used by", "violet", "line"),
  key("A way round a cycle", "red", "line"),
);
shell.start({
  placeholder: "Search packages and findings",
  tabs: [
    {
      title: "Packages",
      total: packages.length,
      content: () =>
        listing("Largest first", largestFirst, packageRow) || note("No source files were found."),
    },
    {
      title: "Cycles",
      total: cycles.length,
      content: () =>
        listing("Cycles", cycles, cycleRow) || note("No packages depend on each other in a cycle."),
    },
    { title: "Hotspots", total: data.hotspots.length, content: hotspotsView },
    { title: "Dead code", total: data.dead.length, content: deadView },
  ],
  results: resultsView,
  draw: drawMap,
  highlight: (subject) => dependencyChart.highlight(subject),
});
