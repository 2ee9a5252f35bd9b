"use strict";
// Packages, cycles, hotspots and dead code: as rows, and opened.

const openPackage = (each) => shell.open({ subject: each, content: () => packageView(each) });
const openCycle = (cycle) => shell.open({ subject: cycle, content: () => cycleView(cycle) });
const sizeOf = (each) =>
  [count(each.files, "file"), count(each.symbols, "symbol"), count(each.lines, "line")].join(", ");

function findingsIn({ hotspots, dead }) {
  return [
    hotspots.length > 0 && count(hotspots.length, "hotspot"),
    dead.length > 0 && `${number(dead.length)} dead`,
  ].filter(Boolean);
}

function packageTags({ cycle, hotspots, dead }) {
  return [
    hotspots.length > 0 && tag(count(hotspots.length, "hotspot"), "amber"),
    dead.length > 0 && tag(`${number(dead.length)} dead`),
    cycle && tag("cycle", "red"),
  ];
}

const packageRow = (each) =>
  row({ name: each.name, tags: packageTags(each), remark: sizeOf(each), open: () => openPackage(each) });

function cycleRow(cycle) {
  const names = cycle.example.map((step) => step.source.name);
  const remark = `for example ${[...names, names[0]].join(" → ")}`;
  return row({
    name: `Cycle of ${count(cycle.packages.length, "package")}`,
    remark,
    open: () => openCycle(cycle),
  });
}

/** It opens the package that holds the finding, unless that is open already. */
function findingRow(finding, remark, tags) {
  const holder = packageOf(finding.path);
  const open = holder && holder !== shell.trail.at(-1).subject && (() => openPackage(holder));
  return row({ name: nameOf(finding), tags, remark, place: finding, open });
}

function hotspotRow(spot) {
  const evidence = [
    `${count(spot.dependents, "dependent")} in ${count(spot.files, "file")}`,
    data.commits > 1 && count(spot.churn, "commit"),
    spot.nearest_test === null ? "no test known" : `a test ${count(spot.nearest_test, "step")} away`,
    spot.pitfalls.length > 0 && count(spot.pitfalls.length, "pitfall"),
  ];
  return findingRow(spot, evidence.filter(Boolean).join(", "), tag(spot.score.toFixed(1), "amber"));
}

const deadRow = (finding) =>
  findingRow(finding, finding.reason, tag(`${finding.kind}, ${count(finding.lines, "line")}`));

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

function packageView(each) {
  return [
    html("h2", each.name),
    note(sizeOf(each)),
    each.cycle && cycleRow(each.cycle),
    listing("Uses", each.uses, (use) => dependencyRow(use, use.target.name, use.target, "blue"), 4),
    listing("Used by", each.usedBy, (use) => dependencyRow(use, use.source.name, use.source, "violet"), 4),
    listing("Hotspots", each.hotspots, hotspotRow, 4),
    deadLists(each, 4),
  ];
}

function cycleView(cycle) {
  const stepRow = (step) =>
    dependencyRow(step, `${step.source.name} → ${step.target.name}`, step.source, "red");
  return [
    html("h2", `Cycle of ${count(cycle.packages.length, "package")}`),
    note("Each of these depends, directly or not, on all the others."),
    section("One way round, from its weakest link", list(cycle.example, stepRow)),
    listing("Packages", cycle.packages, packageRow),
  ];
}
