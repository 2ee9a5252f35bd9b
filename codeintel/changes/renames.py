"""Telling which of the things that went and came are the same thing.

git can't do this for us: it does not see an untracked file as the new name of a tracked one.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Set
from posixpath import basename, splitext
from typing import Final, TypeVar

T = TypeVar("T")

_SIMILAR_FILES: Final = 0.5  # git's own threshold
MAX_COMPARISONS: Final = 250_000  # beyond this, only exact copies are recognised


def pair_by_content(deleted: Mapping[str, bytes], added: Mapping[str, bytes]) -> list[tuple[str, str]]:
    """(old path, new path) for each renamed file."""
    contents = {**deleted, **added}
    old, new = sorted(deleted), sorted(added)

    def lines(path: str) -> set[Hashable]:
        extension = splitext(path)[1]
        return {(extension, line.strip()) for line in contents[path].splitlines() if line.strip()}

    return [
        *take_equal(old, new, lambda path: (basename(path), contents[path])),
        *take_equal(old, new, lambda path: (splitext(path)[1], contents[path])),
        *take_similar(old, new, lines, _SIMILAR_FILES),
    ]


def take_equal(
    old: list[T], new: list[T], key: Callable[[T], Hashable], *, in_order: bool = False
) -> list[tuple[T, T]]:
    """Remove and return the pairs with the same key. Rivals stay, unless they are to pair `in_order`."""
    if not old or not new:
        return []
    groups: dict[Hashable, tuple[list[T], list[T]]] = {}
    for side, items in enumerate((old, new)):
        for item in items:
            if (found := key(item)) is not None:
                groups.setdefault(found, ([], []))[side].append(item)
    matched = (group for group in groups.values() if in_order or len(group[0]) == len(group[1]) == 1)
    return _take(old, new, (pair for olds, news in matched for pair in zip(olds, news, strict=False)))


def take_similar(
    old: list[T], new: list[T], features: Callable[[T], Set[Hashable]], threshold: float
) -> list[tuple[T, T]]:
    """Remove and return the pairs that share at least that much of their features, the best first."""
    if not 0 < len(old) * len(new) <= MAX_COMPARISONS:
        return []
    new_features = [features(item) for item in new]

    def scores() -> Iterator[tuple[float, int, int]]:
        for left, ours in enumerate(map(features, old)):
            for right, theirs in enumerate(new_features):
                score = len(ours & theirs) / max(len(ours), len(theirs), 1)
                if score >= threshold:
                    yield -score, left, right

    partners: dict[int, int] = {}
    taken: set[int] = set()
    for _, left, right in sorted(scores()):
        if left not in partners and right not in taken:
            partners[left] = right
            taken.add(right)
    return _take(old, new, ((old[left], new[right]) for left, right in partners.items()))


def _take(old: list[T], new: list[T], found: Iterable[tuple[T, T]]) -> list[tuple[T, T]]:
    pairs = list(found)
    for side, items in enumerate((old, new)):
        taken = {pair[side] for pair in pairs}
        items[:] = [item for item in items if item not in taken]
    return pairs
