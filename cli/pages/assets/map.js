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

/** One view for every visit, so that Back never shows an order that the diagram no longer has. */
function packagesView() {
  const rows = html("div");
  const rank = (chosen) => {
    ranking = chosen;
    RANKINGS.forEach((each, index) => (buttons[index].ariaPressed = each === chosen));
    fill(rows, list(ranked(), packageRow));
    fill(sizeKey, `Package, ${chosen.legend}`);
    if (shell.place) shell.redraw();
  };
  const buttons = RANKINGS.map((each) =>
    html("button.choice", { type: "button", onclick: () => rank(each) }, each.title),
  );
  rank(ranking);
  const choices = html("div.choices", { role: "group", "aria-label": "Sort by" }, "Sort by", buttons);
  return packages.length ? [choices, rows] : note("No source files were found.");
}

/** The packages and findings that have the query, the latter by kind. */
function matchesOf(query) {
  const matches = matcher(query);
  return {
    named: ranked().filter(({ name }) => matches(name, name)),
    hotspots: matching(query, data.hotspots, hotspotRow),
    dead: matching(query, data.dead, deadRow),
    uncertain: matching(query, data.uncertain, deadRow),
    uses: matching(query, dependencies, useRow),
  };
}

function resultsView(query) {
  const found = matchesOf(query);
  return results(query, [
    listing("Packages", found.named, packageRow, 10),
    listing("Hotspots", found.hotspots, hotspotRow, 10),
    ...deadLists(found, 10),
    listing("Dependencies", found.uses, useRow, 5),
  ]);
}

function highlight({ view, query }) {
  if (!query) return dependencyChart.highlight(view.subject, packages);
  const { named, hotspots, dead, uncertain } = matchesOf(query);
  const holders = [...hotspots, ...dead, ...uncertain].map(({ path }) => packageOf(path));
  dependencyChart.highlight(view.subject, [...named, ...holders]);
}

function drawMap() {
  const drawn = dependencyChart.draw();
  const cut = drawn < packages.length && `The first ${drawn} are drawn; the list has them all. `;
  fill(byId("controls"), html("span", cut, "Choose a package for what it uses and what uses it."));
}

const sizeKey = key("", "blue", "bubble");
const allPackages = packagesView();
fill(byId("verdict"), headline());
fill(
  byId("legend"),
  sizeKey,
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
      content: () => allPackages,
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
  highlight,
});
