"use strict";
// Each list that impact_lists.py makes: its title, and how a row of it is drawn.

const CHANGE_TONES = {
  deleted: "red",
  removed: "red",
  renamed: "amber",
  moved: "amber",
  changed: "blue",
  added: "green",
};

const reasonRow = (site) => siteRow(site, { remark: site.reason });
const mentionRow = (mention) => row({ name: mention.name, place: mention, quote: mention.text });
const testRow = (test) => reportRow(test, { remark: test.reason });
/** An implicit use has a message and no symbol. */
const doubtRow = (use) =>
  use.message
    ? siteRow(use, { name: fileName(use.path), remark: use.message.replace(/^may fail: /, "") })
    : reasonRow(use);
const apiRow = (change) =>
  reportRow(change, {
    name: change.name,
    remark: change.reason,
    tags: change.declared && tag("declared", "violet"),
  });

function userRow(user) {
  const [first, ...others] = user.sites;
  const verb = verbOf(first);
  const isObvious = data.totals.targets === 1 && first.target === targets[0].id;
  const tags = [
    isObvious && verb !== "calls" && tag(verb, verb === "writes" ? "amber" : "grey"),
    user.sites.every((site) => site.confidence === "likely") && tag("likely"),
    others.length > 0 && tag(count(user.sites.length, "site")),
  ];
  const remark = !isObvious && `${verb} ${shortId(first.target)}`;
  return reportRow(user, { tags, remark, place: first, quote: quoteAt(first) });
}

function changeRow(change) {
  const remarks = [
    change.old_id && change.old_id !== change.id && `was ${change.old_id.replace(`${change.path}::`, "")}`,
    change.signature !== null && change.signature === change.old_signature && "parameter types changed",
    change.rebound.length > 0 && `changes the meaning of ${change.rebound.join(", ")}`,
  ];
  return reportRow(change, {
    tags: tag(change.change, CHANGE_TONES[change.change]),
    remark: joined(remarks, "; "),
    quote: change.signature !== change.old_signature && `- ${change.old_signature}\n+ ${change.signature}`,
  });
}

function movedPackageRow(each) {
  const way = each.through.length ? `through ${each.through.join(", ")}` : "indirect";
  const remark = joined([joined([each.old_version, each.version], " → "), !each.direct && way], "; ");
  return reportRow(each, { remark, tags: tag(each.change, CHANGE_TONES[each.change]) });
}

const fileRow = ({ path, status, cosmetic, unanalysed }) =>
  row({
    name: path,
    tags: [unanalysed && tag("not analysed", "amber"), tag(status)],
    remark: unanalysed ?? (cosmetic && "only comments or formatting"),
  });

const partnerRow = ({ path, together, commits, changes_with }) =>
  row({
    name: path,
    remark: `in ${together} of the ${commits} commits that changed ${changes_with}`,
  });

const outsiderRow = (each) =>
  reportRow(each, {
    remark: `${each.is_direct ? "uses" : "through"} ${shortId(each.via)}`,
    tags: each.in_test_file && tag("in tests", "green"),
  });

const LISTS = {
  broken: { title: "Broken", tone: "red", draw: reasonRow },
  broken_elsewhere: {
    title: isWhatIf ? "Would break elsewhere" : "Broken elsewhere",
    tone: "red",
    draw: reasonRow,
  },
  api_breaks: { title: "API breaks", tone: "red", draw: apiRow },
  undone: { title: "Undoes", tone: "red", draw: lessonCard, about: "Past fixes that this diff takes back." },
  may_fail: { title: "May fail", tone: "amber", draw: doubtRow },
  not_updated: {
    title: "Not updated",
    draw: reasonRow,
    about: "Direct dependents that the diff leaves as they were.",
  },
  untested: { title: "Untested", draw: reportRow, about: "Changes that no test is known to reach." },
  mentions: { title: "Old names", draw: mentionRow, about: "Still mentioned, to check by hand." },
  dependencies: { title: "Packages", draw: movedPackageRow },
  changes: { title: "Changed", draw: changeRow, isCounted: false },
  api_others: { title: "Other API changes", draw: apiRow },
  updated: {
    title: "Already updated",
    draw: (user) => reportRow(user, { remark: `for ${shortId(user.target)}` }),
  },
  co_changes: { title: "Usually changed too", draw: partnerRow },
  files: { title: "Files", draw: fileRow },

  handlers: { title: "Handled by", draw: reportRow },
  direct: { title: "Direct dependents", draw: userRow },
  direct_in_tests: { title: "Used in tests by", draw: userRow },
  exports: { title: "Exported by", draw: userRow },
  importers: { title: "Imported by", draw: userRow },
  endpoints: {
    title: "Endpoints",
    draw: (each) => reportRow(each, { tags: tag(`depth ${each.depth}`, "blue") }),
  },
  first_tests: { title: "Test first", draw: testRow, isCounted: false },
  lessons: { title: "Lessons", draw: lessonCard },
  untraced: { title: "Not traced", draw: doubtRow },

  elsewhere: { title: "Dependents elsewhere", draw: outsiderRow },
  guarded: { title: "Guarded", draw: reasonRow },
  their_tests: { title: "Tests", draw: testRow },

  edits: { title: "To edit", draw: reasonRow },
  would_break: { title: "Would break if left", draw: reasonRow },
  may_break: { title: "May break if left", draw: doubtRow },
  checks: { title: "To check", draw: doubtRow },
  named_in_text: { title: "Mentions", draw: mentionRow },
  left_dead: {
    title: "Left dead",
    draw: (site) => reportRow(site, { tags: !site.certain && tag("perhaps") }),
  },
};

const cutNote = (shown, total) =>
  shown < total && note(`--limit leaves out ${number(total - shown)} of these.`);

/** One of the report's lists, or of those of an approach or another repository. Nothing if it is empty. */
function reportList(name, { lists = data.lists, first, after, ...changes } = {}) {
  const { title, tone, draw, about, isCounted = true } = { ...LISTS[name], ...changes };
  const { rows, total } = lists[name] ?? {};
  if (!total) return null;
  const heading = html("h3", { class: tone }, counted(title, isCounted ? total : undefined));
  return html(
    "section",
    heading,
    about && note(about),
    list(rows, draw, first),
    cutNote(rows.length, total),
    after,
  );
}
