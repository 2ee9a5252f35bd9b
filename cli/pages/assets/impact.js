"use strict";
// The impact page: its verdict, which symbols the rings hold, and the start.

const FEW_SYMBOLS = 40; // up to this many, test code is drawn from the start

let withTests = data.totals.affected <= FEW_SYMBOLS || !data.summary.outside_tests;

/** A search looks everywhere, whatever is zoomed or hidden. `zooms` are the packages that were entered. */
function membersAt({ query, zooms }) {
  if (query) return matchingSymbols(query).filter(isAffected);
  const inside = new Set(zooms.at(-1)?.symbols);
  return affected.filter((symbol) => (withTests || !symbol.inTests) && (!inside.size || inside.has(symbol)));
}

function verdict() {
  const { risk, summary } = data;
  const [, name, place] = summary.subject.match(/^(\S+(?: \/\S*)?) \((.+:\d+)\)$/s) ?? [, summary.subject];
  const against = data.side && `${data.side}${data.base ? ` since ${data.base.slice(0, 10)}` : ""}`;
  const fault = (list, noun, remark) => totalOf(list) > 0 && [totalOf(list), noun, remark, "red"];
  return [
    html(
      "div.headline",
      html("span.badge", { class: RISK_TONES[risk.level] }, `Risk ${risk.level}`),
      html("h1", isWhatIf ? `What if ${name} changes?` : `Changing ${name}`),
      html("span.place", breakable(joined([data.repository, place, against], " · "))),
    ),
    figures(
      isWhatIf ? worstCase() : fault("broken", "broken site"),
      !isWhatIf && fault("broken_elsewhere", "broken site", "elsewhere"),
      fault("api_breaks", "API break"),
      fault("undone", "undone commit"),
      [summary.direct_outside_tests, "direct dependent"],
      [summary.outside_tests, "dependent", `${summary.goes_deeper ? "so far" : "in all"}, outside tests`],
      [data.totals.tests, "test", "with a call chain"],
      totalOf("lessons") > 0 && [totalOf("lessons"), "lesson"],
    ),
  ];
}

const breadcrumbs = html("nav", { "aria-label": "Packages" });

function testSwitch() {
  const onchange = ({ target }) => {
    withTests = target.checked;
    if (shell.place.zooms.length) shell.zoomTo([]);
    else shell.redraw();
  };
  const box = Object.assign(html("input", { type: "checkbox", onchange }), { checked: withTests });
  const total = data.summary.in_tests;
  return total > 0 && html("label", box, `Draw test code (${number(total)})`);
}

/** The line above the rings. */
function whereabouts({ query, zooms }, members) {
  if (query) return `${count(members.length, "dependent")} matching “${query}”`;
  if (zooms.length) {
    const names = ["All packages", ...zooms.map((zoom) => zoom.name)];
    const crumb = (name, index) => [link(name, () => shell.zoomTo(zooms.slice(0, index))), html("span", "›")];
    return [names.slice(0, -1).map(crumb), html("span", names.at(-1))];
  }
  const total = withTests ? data.totals.affected : data.summary.outside_tests;
  if (members.length < total)
    return `--limit draws ${number(members.length)} of ${count(total, "dependent")}.`;
  return members.length > 0 && "Open a symbol, or zoom in on a package.";
}

function drawRings(place) {
  const { query, zooms } = place;
  const members = membersAt(place);
  fill(breadcrumbs, whereabouts(place, members));
  rings.draw(members, {
    zoom: (group) => (query ? openMany(group.name, group.symbols) : shell.zoomTo([...zooms, group])),
    ifEmpty: query ? "No match" : data.totals.affected ? "Test code is hidden" : "No dependents are known",
  });
}

fill(byId("verdict"), verdict());
fill(byId("controls"), breadcrumbs, testSwitch());
fill(
  byId("legend"),
  key("Dependent", "blue"),
  key("Likely dependent", "blue", "likely"),
  affected.some(({ id }) => isResource(id)) && key("Resource", "blue", "square"),
  key("Several", "blue", "bubble"),
  key("Test code", "green"),
  brokenById.size > 0 && key(isWhatIf ? "Would break" : "Broken", "red"),
  lessons.length > 0 && key("Has a lesson", "amber", "pin"),
);
shell.start({
  placeholder: "Search names, places, lessons",
  tabs: [
    isWhatIf && { title: "What if", content: whatIfView },
    { title: "Summary", content: summaryView },
    data.side && { title: "Changes", content: changesView },
    { title: "Dependents", total: data.summary.outside_tests, content: dependentsView },
    { title: "Tests", total: data.totals.tests, content: testsView },
    { title: "Lessons", total: totalOf("lessons"), content: lessonsView },
    { title: "Not traced", total: totalOf("untraced"), content: untracedView },
    data.repositories.length > 0 && { title: "Elsewhere", content: elsewhereView },
  ].filter(Boolean),
  results: resultsView,
  draw: drawRings,
  highlight: ({ view }) => rings.highlight(view.subject),
});
