"use strict";
// What the report of a diff or a what-if has besides the radius.

const CHANGE_TONES = { deleted: "red", renamed: "amber", moved: "amber", changed: "blue", added: "green" };
const APPROACHES = { delete: "If deleted", rename: "If renamed", signature: "If its signature changes" };
const MEASURES = {
  edits: "Sites to edit",
  broken: "Break if left",
  checks: "To check by hand",
  mentions: "Mentions in text",
  tests: "Tests",
  lessons: "Lessons",
  left_dead: "Left dead",
};
const ONLY_FOR = { left_dead: "delete", mentions: "rename" };

function changedSymbols() {
  const urgency = (change) => (change.signature ? -1 : Object.keys(CHANGE_TONES).indexOf(change.change));
  return listing(
    "Changed",
    data.changes.toSorted((a, b) => urgency(a) - urgency(b)),
    changeRow,
    4,
  );
}

function changeRow(change) {
  const symbol = symbolAt(change);
  const remarks = [
    change.old_id && change.old_id !== change.id && `was ${change.old_id.replace(`${change.path}::`, "")}`,
    change.signature !== null && change.signature === change.old_signature && "parameter types changed",
    change.rebound.length > 0 && `changes the meaning of ${change.rebound.join(", ")}`,
  ];
  return row({
    name: nameOf(change),
    tags: tag(change.change, CHANGE_TONES[change.change]),
    remark: remarks.filter(Boolean).join("; "),
    place: change,
    quote: change.signature !== change.old_signature && `- ${change.old_signature}\n+ ${change.signature}`,
    open: symbol && (() => openSymbol(symbol)),
  });
}

const mentionRow = (mention) => row({ name: mention.name, place: mention, quote: mention.text });

function followUps() {
  const partnerRow = ({ path, together, commits, changes_with }) =>
    row({ name: path, remark: `in ${together} of the ${commits} commits that changed ${changes_with}` });
  const fileRow = ({ path, status, cosmetic, unanalysed }) =>
    row({ name: path, tags: tag(status), remark: unanalysed ?? (cosmetic && "only comments or formatting") });
  return [
    listing("Old names still mentioned", data.mentions, mentionRow, 5),
    listing("Usually changed too, but not in this diff", data.co_changes, partnerRow, 4),
    listing("Already updated", data.updated, (user) => siteRow(user, `for ${shortId(user.target)}`), 4),
    listing("Files", data.files, fileRow, 6),
  ];
}

function whatIfView() {
  const { approaches } = data;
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
      html("th"),
      approaches.map((each) => html("th", { scope: "col" }, each.action)),
    ),
    line("Risk", ({ risk }) => tag(risk.level, RISK_TONES[risk.level])),
    Object.entries(MEASURES).map(([name, title]) => line(title, measure(name))),
  );
  return [table, approaches.map(approachSection)];
}

function approachSection({ action, risk, edits, checks, mentions, left_dead }) {
  const part = (title, sites, draw) =>
    sites.length > 0 && fold(counted(title, sites.length), null, () => list(sites, draw), sites.length <= 3);
  return section(
    APPROACHES[action],
    bullets(risk.reasons),
    part(MEASURES.edits, edits, (site) => siteRow(site, site.reason)),
    part(MEASURES.checks, checks, (site) => siteRow(site, site.reason)),
    part(MEASURES.mentions, mentions, mentionRow),
    part(MEASURES.left_dead, left_dead, (site) =>
      row({ name: nameOf(site), place: site, tags: !site.certain && tag("perhaps") }),
    ),
  );
}
