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

const cycles = data.cycles.map((cycle) => ({
  packages: cycle.packages.map((name) => packagesByName.get(name)),
  example: cycle.example.map(({ source, target }) =>
    packagesByName.get(source).uses.find((use) => use.target.name === target),
  ),
}));
for (const cycle of cycles) for (const member of cycle.packages) member.cycle = cycle;

/** Nothing for a file in a package that is not mapped, such as one of tests. */
function packageOf(path) {
  const folder = path.split("/").slice(0, -1).slice(0, data.depth).join("/") || ".";
  return packagesByName.get(path) ?? packagesByName.get(folder);
}

for (const kind of ["hotspots", "dead", "uncertain"]) {
  for (const finding of data[kind]) packageOf(finding.path)?.[kind].push(finding);
}

const largestFirst = packages.toSorted((a, b) => b.lines - a.lines);
