"use strict";
// The tabs of the impact page.

const FEW_ROWS = 3; // of each list in the summary, so that several lists are in sight
const SHORT_LIST = 12; // up to this many symbols, their folds start open

const few = (name, options) => reportList(name, { first: FEW_ROWS, ...options });
const firstTests = (first) => reportList("first_tests", { first, after: command(data.commands.first) });

/** In the order of the text report, but for the lessons, which take one line each here. */
function summaryView() {
  const isDiff = Boolean(data.side);
  const essential = rowsOf("lessons").filter((lesson) => lesson.direct || lesson.pinned).length;
  const faults = ["broken", "api_breaks", "undone", "broken_elsewhere", "may_fail"];
  const users = isDiff ? ["dependencies", "mentions", "not_updated", "untested"] : ["handlers", "direct"];
  return [
    section("Why this risk", bullets(data.risk.reasons), gapNotes()),
    [...faults, ...users].map((name) => few(name)),
    few("lessons", { first: Math.max(essential, FEW_ROWS), draw: (lesson) => lessonCard(lesson, false) }),
    firstTests(FEW_ROWS),
    isDiff && few("direct"),
    few("endpoints"),
    listing("Other resources that depend on it", otherResources(), symbolRow, FEW_ROWS),
    ["direct_in_tests", "exports", "importers"].map((name) => few(name)),
  ];
}

const otherResources = () => affected.filter(({ id }) => isResource(id) && !/^(route|message):/.test(id));

/** What the page leaves out. */
function gapNotes() {
  const { goes_deeper, history_lacks } = data.summary;
  return [
    goes_deeper && note("There are more dependents past this depth. Leave out --depth to see them."),
    history_lacks && note(history_lacks),
    data.repositories.map(
      ({ about }) => about.problem && note(`Not searched: ${about.path} ${about.problem}`),
    ),
    data.warnings.map((warning) => note(`Warning: ${warning}`)),
  ];
}

function changesView() {
  const names = ["changes", "dependencies", "api_others", "updated", "co_changes", "files"];
  return totalOf("files")
    ? names.map((name) => reportList(name, { first: 10 }))
    : note("No file has changed.");
}

/** A titled list of folds of symbols, the fold with the nearest first. */
function grouped(title, members, total, keyOf, noun) {
  const groups = [...Map.groupBy(nearestFirst(members), keyOf)].map(([name, own]) => {
    const level = levelOf(own[0]);
    return { name, own, level, nearest: own.filter((symbol) => levelOf(symbol) === level).length };
  });
  groups.sort((a, b) => a.level - b.level || b.nearest - a.nearest);
  const draw = ({ name, own, level, nearest }) => {
    const tags = [
      tag(count(own.length, noun)),
      tag(level === 1 ? `${number(nearest)} direct` : `from depth ${level}`, "blue"),
    ];
    return fold(name, tags, () => list(own, symbolRow), members.length <= SHORT_LIST);
  };
  return total > 0 && section(counted(title, total), list(groups, draw), cutNote(members.length, total));
}

function dependentsView() {
  const byFolder = (title, inTests, total) => {
    const members = affected.filter((symbol) => symbol.inTests === inTests);
    return grouped(title, members, total, ({ path }) => parentOf(path) || "./", "symbol");
  };
  return [
    !data.totals.affected && note("No dependents are known. See Not traced for what may still use it."),
    byFolder("Outside tests", false, data.summary.outside_tests),
    byFolder("In test files", true, data.summary.in_tests),
  ];
}

function testsView() {
  const within = data.summary.goes_deeper ? " within this depth" : "";
  return [
    firstTests(),
    grouped("Tests with a call chain", tests, data.totals.tests, (test) => test.path, "test") ||
      section("Tests with a call chain", note(`No test has a known call chain to the change${within}.`)),
    section(
      "To run them",
      note("This adds the tests that may reach it in other ways, and prints the command."),
      command(data.commands.all),
    ),
  ];
}

function lessonsView() {
  const { lessons_withheld: withheld, lessons_unsearched: unsearched } = data.summary;
  return [
    reportList("undone"),
    reportList("lessons") ?? (!totalOf("undone") && note("No lesson bears on this change.")),
    withheld > 0 && note(`Not shown: ${count(withheld, "lesson")}, archived or of another stage.`),
    unsearched > 0 &&
      note(
        `Lessons on the ${count(unsearched, "farthest symbol")} were not looked up; raise max_affected under [lessons].`,
      ),
  ];
}

function untracedView() {
  const wider = data.summary.unresolved_in_radius;
  return [
    note("Ways in which code may depend on the change that the diagram can't show."),
    reportList("untraced"),
    wider > 0 &&
      section(
        "Further out",
        `Not followed: ${count(wider, "use")} of the dependents' names on unknown receivers.`,
      ),
    !(totalOf("untraced") || wider) && html("p", "None was found."),
  ];
}

function elsewhereView() {
  const sectionsOf = ({ about, lists }) => {
    const listOf = (name) => {
      const after = name === "their_tests" && about.command && command(about.command);
      return reportList(name, { lists, title: `${LISTS[name].title} in ${about.name}`, first: 5, after });
    };
    return Object.keys(lists).map(listOf);
  };
  const searched = ({ about }) => note(`${about.path} ${about.problem ?? "was searched."}`);
  return [
    data.repositories.map(searched),
    ["broken_elsewhere", "elsewhere"].map((name) => reportList(name, { first: 5 })),
    data.repositories.map(sectionsOf),
  ];
}
