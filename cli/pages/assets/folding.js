"use strict";
// Dividing any number of symbols among a few packages, with the most detail where the nearest are.

const MAX_GROUPS = 14;
const MIN_GROUPS = 5; // with fewer, folders are split into their files

/** Groups of {name, symbols, isFile}, in the order of their paths. `byFile` splits folders too. */
function foldByPackage(members, byFile) {
  const leaves = [...Map.groupBy(members, (symbol) => symbol.path)].map(([path, own]) => ({
    path,
    symbols: own,
    weight: sum(own, (symbol) => 1 / symbol.depth ** 2),
  }));
  const groups = leaves.length ? [groupOf(leaves)] : [];
  while (groups.length < MAX_GROUPS) {
    const offers = groups.flatMap((group) => partsOf(group).map((part) => ({ group, part })));
    const folders = offers.filter(({ part }) => part.isFolder);
    const allowed =
      byFile || groups.length < MIN_GROUPS || groups.every(isInOneFolder(groups[0])) ? offers : [];
    const [best] = (folders.length ? folders : allowed).sort((a, b) => b.part.weight - a.part.weight);
    if (!best) break;
    const taken = new Set(best.part.leaves);
    const rest = best.group.leaves.filter((leaf) => !taken.has(leaf));
    groups.splice(groups.indexOf(best.group), 1, groupOf(best.part.leaves), groupOf(rest));
  }
  return groups.map((group) => describe(group, groups)).sort((a, b) => (a.order < b.order ? -1 : 1));
}

const isInOneFolder = (first) => (group) => group.folder === first.folder;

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
    isFolder: name.endsWith("/"),
    weight: sum(own, (leaf) => leaf.weight),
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
