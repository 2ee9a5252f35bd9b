"use strict";
// The map as objects: each package with its dependencies, its cycle, and the findings inside it.

const packages = data.packages.map((each) => ({
  ...each,
  uses: [],
  usedBy: [],
  hotspots: [],
  dead: [],
  uncertain: [],
}));
const packagesByName = new Map(packages.map((each) => [each.name, each]));

const linked = (each) => ({
  ...each,
  source: packagesByName.get(each.source),
  target: packagesByName.get(each.target),
});
const dependencies = data.dependencies.map(linked).sort((a, b) => b.uses - a.uses);
for (const dependency of dependencies) {
  dependency.source.uses.push(dependency);
  dependency.target.usedBy.push(dependency);
}

const useOf = (source, target) => source.uses.find((use) => use.target === target);

const cycles = data.cycles.map((cycle) => ({
  packages: cycle.packages.map((name) => packagesByName.get(name)),
  way: cycle.example.map(linked).map(({ source, target }) => useOf(source, target)),
}));
for (const cycle of cycles) for (const member of cycle.packages) member.cycle = cycle;

/** A package's cycle, with the shortest way round that passes through it, by the weakest links there are. */
function cycleThrough(start) {
  const before = reach(start, (each) => each.uses.map((use) => use.target).reverse());
  const stops = [start, ...between(start, start, before)];
  const way = stops.map((stop, index) => useOf(stop, stops[index + 1] ?? start));
  return { packages: start.cycle.packages, way, through: start };
}

/** Nothing for a file in a package that is not mapped, such as one of tests. */
function packageOf(path) {
  const folder = path.split("/").slice(0, -1).slice(0, data.depth).join("/") || ".";
  return packagesByName.get(path) ?? packagesByName.get(folder);
}

for (const kind of ["hotspots", "dead", "uncertain"]) {
  for (const finding of data[kind]) packageOf(finding.path)?.[kind].push(finding);
}

/** The ways to rank packages. The chosen one orders the list and sizes the discs. */
const RANKINGS = [
  { title: "Lines", legend: "by lines", of: (each) => each.lines, words: (value) => count(value, "line") },
  {
    title: "Used by",
    legend: "by how many use it",
    of: (each) => each.usedBy.length,
    words: (value) => `used by ${value}`,
  },
  {
    title: "Uses",
    legend: "by how many it uses",
    of: (each) => each.uses.length,
    words: (value) => `uses ${value}`,
  },
];
let [ranking] = RANKINGS;
const ranked = () => packages.toSorted((a, b) => ranking.of(b) - ranking.of(a) || b.lines - a.lines);
