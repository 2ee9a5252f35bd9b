"use strict";
// One symbol: as a row, and opened, with its chain, sites, tests and lessons.

const NAMES_ON_WAY = 3;

const openSymbol = (symbol) => shell.open({ subject: symbol, content: () => symbolView(symbol) });

function openMany(title, members) {
  const content = () => [heading(title), listing("Symbols", nearestFirst(members), symbolRow)];
  shell.open({ subject: members, content });
}

const nearestFirst = (members) =>
  members.toSorted((a, b) => levelOf(a) - levelOf(b) || a.inTests - b.inTests);

/** Its depth, but 1 only if it counts as direct. The rest at that depth merely hold or list a use. */
const levelOf = ({ depth, isDirect }) => (depth === 1 && !isDirect ? 2 : depth);
const depthText = ({ depth, isDirect }) => (depth > 1 ? `depth ${depth}` : isDirect ? "direct" : "indirect");
const depthTag = (symbol) =>
  symbol.depth ? tag(depthText(symbol), "blue") : tag(isWhatIf ? "would change" : "changes", "violet");

function tagsOf(symbol) {
  return [
    brokenById.has(symbol.id) && tag(isWhatIf ? "would break" : "broken", "red"),
    bearsLesson(symbol) && tag("lesson", "amber"),
    symbol.isTest && tag("test", "green"),
    symbol.isLikely && tag("likely"),
    depthTag(symbol),
  ];
}

function symbolRow(symbol) {
  return row({ name: symbol.name, tags: tagsOf(symbol), place: symbol, open: () => openSymbol(symbol) });
}

/** A place in another repository starts with that repository's path. */
function located({ path, line, repository }) {
  const other = repository && data.repositories.find(({ about }) => about.name === repository);
  return { path: other ? `${other.about.path}/${path}` : path, line };
}

/** A row of one of the report's lists. It opens if its symbol is in the radius. */
function reportRow(item, parts) {
  const symbol = symbolAt(item);
  const open = symbol && (() => openSymbol(symbol));
  return row({ name: item.id && nameOf(item), place: located(item), open, ...parts });
}

/** The same, with the code at its line. */
const siteRow = (site, parts) => reportRow(site, { quote: !site.repository && quoteAt(site), ...parts });

function symbolView(symbol) {
  const sites = directById.get(symbol.id)?.sites ?? [];
  const others = sites.filter((site) => site.line !== symbol.siteLine);
  const brokenRow = (site) =>
    row({
      name: APPROACHES[site.action] ?? "As it is now",
      remark: site.reason,
      place: site,
      quote: quoteAt(site),
    });
  return [
    heading(symbol.name),
    placeLine(symbol),
    html("div.tags", tagsOf(symbol)),
    symbol.depth === 1 &&
      !symbol.isDirect &&
      note("It does not count as a direct dependent: it only holds, lists or runs with what does."),
    listing(isWhatIf ? "Would break" : "Broken", brokenById.get(symbol.id) ?? [], brokenRow),
    symbol.via && section("Shortest chain to the change", chainList(symbol)),
    listing(
      "Its other uses of the change",
      others,
      (site) => siteRow(site, { name: `${verbOf(site)} ${shortId(site.target)}` }),
      5,
    ),
    listing("Lessons", lessonsOn(symbol), lessonCard),
    isUnsearched(symbol) &&
      note("Lessons this far out were not looked up; raise max_affected under [lessons]."),
    dependentSections(symbol),
  ];
}

function dependentSections(symbol) {
  const found = dependentsOf(symbol);
  const wayRow = (user) => {
    const way = between(symbol, user, found).reverse();
    const names = way.slice(0, NAMES_ON_WAY).map((step) => step.name);
    const more = way.length > NAMES_ON_WAY ? ` and ${way.length - NAMES_ON_WAY} more` : "";
    return reportRow(user, { remark: way.length ? `through ${names.join(", ")}${more}` : "directly" });
  };
  const users = [...found.keys()];
  const cut = joined(
    [
      data.summary.goes_deeper && "--depth",
      (affected.length < data.totals.affected || tests.length < data.totals.tests) && "--limit",
    ],
    " and ",
  );
  const ownTests = users.filter((user) => user.isTest);
  return [
    (ownTests.length > 0 || !symbol.isTest) &&
      section(
        counted("Tests that reach the change through it", ownTests.length || undefined),
        list(ownTests, wayRow, 4),
        note(
          cut
            ? `${cut} may have left tests out of this page.`
            : !ownTests.length && "None has a known call chain.",
          " For all that may reach it, run:",
        ),
        command(commandOn("tests", symbol.id)),
      ),
    listing(
      "Affected through it, outside tests",
      users.filter((user) => !user.inTests),
      wayRow,
      4,
    ),
  ];
}

function chainList(symbol) {
  const stepRow = (step) => {
    const open = step !== symbol && (() => openSymbol(step));
    if (!step.via) return row({ name: step.name, tags: depthTag(step), place: step, open });
    const next = step.via.name;
    const remark = step.through
      ? `${step.relation} ${shortId(step.through)}, which ${next} overrides`
      : `${step.relation} ${next}`;
    const tags = step.isLikely && !step.via.isLikely && tag("likely");
    return row({ name: step.name, tags, remark, place: siteOf(step), quote: quoteAt(siteOf(step)), open });
  };
  return html(
    "ol.chain",
    chainOf(symbol).map((step) => html("li", stepRow(step))),
  );
}
