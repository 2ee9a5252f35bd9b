"use strict";
// Dividing any number of symbols among a few packages, with the most detail where the nearest are.

const FILE_WEIGHT = 0.25; // a file is set apart only if it matters much more than any folder left

/** Groups of {name, symbols, isFile}, in the order of their paths. */
function foldByPackage(members, most) {
  const leaves = [...Map.groupBy(members, (symbol) => symbol.path)].map(([path, own]) => ({
    path,
    symbols: own,
    weight: sum(own, (symbol) => 1 / symbol.depth ** 2),
  }));
  const groups = leaves.length ? [groupOf(leaves)] : [];
  while (groups.length < most) {
    const offers = groups.flatMap((group) => partsOf(group).map((part) => ({ group, part })));
    const [best] = offers.sort((a, b) => b.part.weight - a.part.weight);
    if (!best) break;
    const taken = new Set(best.part.leaves);
    const rest = best.group.leaves.filter((leaf) => !taken.has(leaf));
    groups.splice(groups.indexOf(best.group), 1, groupOf(best.part.leaves), groupOf(rest));
  }
  return groups.map((group) => describe(group, groups)).sort((a, b) => (a.order < b.order ? -1 : 1));
}

const groupOf = (leaves) => ({ leaves, folder: sharedFolder(leaves.map((leaf) => leaf.path)) });

/** The folders and files just below a group's folder, any of which could be split off. */
function partsOf({ folder, leaves }) {
  const parts = Map.groupBy(
    leaves,
    ({ path }) => path.slice(0, path.indexOf("/", folder.length) + 1) || path,
  );
  if (parts.size < 2) return [];
  return [...parts].map(([name, own]) => ({
    leaves: own,
    weight: sum(own, (leaf) => leaf.weight) * (name.endsWith("/") ? 1 : FILE_WEIGHT),
  }));
}

function describe(group, groups) {
  const { folder, leaves } = group;
  const symbols = leaves.flatMap((leaf) => leaf.symbols);
  if (leaves.length === 1) return { name: leaves[0].path, order: leaves[0].path, symbols, isFile: true };
  const isRest = groups.some((other) => other !== group && other.folder.startsWith(folder));
  const name = isRest ? `${folder} (others)`.trim() : folder || "./";
  return { name, order: folder + "\uffff", symbols, isFile: false };
}
