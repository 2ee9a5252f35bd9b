"use strict";
// The approaches of a what-if: side by side, then what each one takes.

const RISK_TONES = { none: "green", low: "green", medium: "amber", high: "red", unknown: "amber" };
const APPROACHES = { delete: "If deleted", rename: "If renamed", signature: "If its signature changes" };
const MEASURES = {
  edits: LISTS.edits.title,
  broken: LISTS.would_break.title,
  may_break: LISTS.may_break.title,
  checks: LISTS.checks.title,
  mentions: LISTS.named_in_text.title,
  left_dead: LISTS.left_dead.title,
  tests: "Tests with a call chain",
  lessons: "Written lessons",
};
const ONLY_FOR = { left_dead: "delete", mentions: "rename" };

function whatIfView() {
  const approaches = data.approaches.map((each) => each.about);
  const line = (title, cell) =>
    html(
      "tr",
      html("th", { scope: "row" }, title),
      approaches.map((each) => html("td", cell(each))),
    );
  const measure = (name) => (each) =>
    (ONLY_FOR[name] ?? each.action) !== each.action ? "–" : number(each.counts[name]);
  const table = html(
    "table",
    html(
      "tr",
      html("td"),
      approaches.map((each) => html("th", { scope: "col" }, each.action)),
    ),
    line("Risk", ({ risk }) => tag(risk.level, RISK_TONES[risk.level])),
    Object.entries(MEASURES).map(([name, title]) => line(title, measure(name))),
  );
  return [
    note("Nothing has changed yet. This is what each approach would take."),
    table,
    data.approaches.map(approachSection),
  ];
}

function approachSection({ about, lists }) {
  const part = ([name, { rows, total }]) => {
    const content = () => [list(rows, LISTS[name].draw), cutNote(rows.length, total)];
    return (
      total > 0 && fold(counted(LISTS[name].title, total), null, content, name === "edits" && total <= 3)
    );
  };
  return section(APPROACHES[about.action], bullets(about.risk.reasons), Object.entries(lists).map(part));
}

/** For the headline: the approach that would break the most. */
function worstCase() {
  const [{ action, counts }] = data.approaches
    .map((each) => each.about)
    .sort((a, b) => b.counts.broken - a.counts.broken);
  return counts.broken > 0 && [counts.broken, "site", `would break ${APPROACHES[action].toLowerCase()}`];
}
