"use strict";
// Packages, cycles, hotspots and dead code: as rows, and opened.

const openPackage = (each) => shell.open({ subject: each, content: () => packageView(each) });
const openCycle = (cycle) => shell.open({ subject: cycle, content: () => cycleView(cycle) });
const sizeOf = (each) =>
  [count(each.files, "file"), count(each.symbols, "symbol"), count(each.lines, "line")].join(", ");
const linksOf = (each) => `used by ${count(each.usedBy.length, "package")}, uses ${each.uses.length}`;

function findingsIn({ hotspots, dead }) {
  return [
    hotspots.length > 0 && count(hotspots.length, "hotspot"),
    dead.length > 0 && `${number(dead.length)} dead`,
  ];
}

function packageRow(each) {
  const [hot, dead] = findingsIn(each);
  return row({
    name: each.name,
    tags: [hot && tag(hot, "amber"), dead && tag(dead), each.cycle && tag("cycle", "red")],
    remark: `${count(each.lines, "line")}, ${linksOf(each)}`,
    open: () => openPackage(each),
  });
}

function cycleRow(cycle) {
  const names = cycle.way.map((step) => step.source.name);
  const remark = `for example ${[...names, names[0]].join(" → ")}`;
  return row({
    name: `Cycle of ${count(cycle.packages.length, "package")}`,
    remark,
    open: () => openCycle(cycle),
  });
}

/** A hotspot or a dead symbol. It opens by itself, with its package picked out in the diagram. */
function findingRow(finding, remark, tags) {
  const holder = packageOf(finding.path);
  const content = () => [
    heading(nameOf(finding)),
    placeLine(finding),
    html("div.tags", tags()),
    remark && note(remark),
    section("What a change to it affects", command(commandOn("impact", finding.id))),
    holder && section("Its package", packageRow(holder)),
  ];
  const open = () => shell.open({ subject: holder, content });
  return row({ name: nameOf(finding), tags: tags(), remark, place: finding, open });
}

function hotspotRow(spot) {
  const evidence = [
    `${count(spot.dependents, "dependent")} in ${count(spot.files, "file")}`,
    data.commits > 1 && count(spot.churn, "commit"),
    spot.nearest_test === null ? "no test known" : `a test ${count(spot.nearest_test, "step")} away`,
    spot.pitfalls.length > 0 && count(spot.pitfalls.length, "pitfall"),
  ];
  return findingRow(spot, joined(evidence, ", "), () => tag(`score ${spot.score.toFixed(1)}`, "amber"));
}

const deadRow = (finding) =>
  findingRow(finding, finding.reason, () => tag(`${finding.kind}, ${count(finding.lines, "line")}`));

function deadLists({ dead, uncertain }, first) {
  return [
    listing("Dead code", dead, deadRow, first),
    listing("Uncertain: check before deleting", uncertain, deadRow, first),
  ];
}

function dependencyRow(dependency, name, other, tone) {
  return row({
    name,
    tags: tag(count(dependency.uses, "use"), tone),
    place: dependency,
    open: () => openPackage(other),
  });
}

const useRow = (use, tone) => dependencyRow(use, `${use.source.name} → ${use.target.name}`, use.source, tone);

function packageView(each) {
  return [
    heading(each.name),
    note(`${sizeOf(each)}; ${linksOf(each)}`),
    each.cycle && cycleRow(cycleThrough(each)),
    listing("Uses", each.uses, (use) => dependencyRow(use, use.target.name, use.target, "blue"), 4),
    listing("Used by", each.usedBy, (use) => dependencyRow(use, use.source.name, use.source, "violet"), 4),
    listing("Hotspots", each.hotspots, hotspotRow, 4),
    deadLists(each, 4),
  ];
}

function cycleView(cycle) {
  return [
    heading(`Cycle of ${count(cycle.packages.length, "package")}`),
    note("Each of these depends, directly or not, on all the others."),
    section(
      cycle.through
        ? `The shortest way round through ${cycle.through.name}`
        : "One way round, from its weakest link",
      list(cycle.way, (use) => useRow(use, "red")),
    ),
    listing("Packages", cycle.packages, packageRow),
  ];
}
