"""How far code has drifted from what a lesson was written about."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Final

from codeintel.changes.lines import hunks_between
from codeintel.lessons.drift import Drift
from codeintel.lessons.statements import COMMON_WORDS, WORD, Statement

_RECEIVERS: Final = frozenset(("self", "this", "cls"))
_LOOKS_LIKE_CODE: Final = r"\b(?:\w*_\w+|\w*[a-z][A-Z]\w*|\w+(?=\(\)))"
_MOSTLY: Final = 0.5  # of the statements with a plain word, those that must differ for it to count
_PLAIN: Final = 0.5  # what a plain word weighs beside a name, as code may have it by chance
_GONE: Final = 2.0  # what a word that is gone weighs beside one whose statements all differ


def drift_between(old: Sequence[Statement], new: Sequence[Statement], text: str) -> Drift:
    """`text` is the lesson's. A name in it counts if any statement that has the name differs."""
    differing = _differing(old, new)

    def degrees(words: dict[str, str], words_of: Callable[[Statement], set[str]]) -> dict[str, float]:
        before, after, changed = (_counted(each, words_of) for each in (old, new, differing))
        return {
            word: changed[key] / max(before[key] + after[key], changed[key]) if after[key] else _GONE
            for key, word in words.items()
            if changed[key] or (before[key] and not after[key])
        }

    found, weight = degrees(_named_in(text), _names), 1.0
    if not found:
        plain = degrees(_plain_words(text), _stems)
        found, weight = {word: degree for word, degree in plain.items() if degree >= _MOSTLY}, _PLAIN
    ranked = sorted(found, key=lambda word: -found[word])
    share, extent = _share(old, new)
    return Drift(
        share,
        weight * max(found.values(), default=0),
        [word for word in ranked if found[word] == _GONE],
        [word for word in ranked if found[word] != _GONE],
        extent=extent,
    )


def _share(old: Sequence[Statement], new: Sequence[Statement]) -> tuple[float, str]:
    """Of its statements or, as one statement may be most of the code, of its words; and how to say that."""
    if old and new and old[0].digest == new[0].digest:
        old, new = old[1:], new[1:]  # or the heading would make the shortest function look half unchanged
    hunks = hunks_between(*([b"%d" % each.digest for each in side] for side in (old, new)))
    lost, added = sum(hunk[1] - hunk[0] for hunk in hunks), sum(hunk[3] - hunk[2] for hunk in hunks)
    before, after = (Counter(word for each in side for word in each.words.split()) for side in (old, new))
    differing, total = max(lost, added), max(len(old), len(new), 1)
    words = max((before - after).total(), (after - before).total()) / max(before.total(), after.total(), 1)
    if words > differing / total:
        return words, f"{max(words, 0.01):.0%} of its words differ"
    if total == 1:
        return differing / total, "its only statement differs"
    return differing / total, f"{differing:,} of {total:,} statements differ{'s' * (differing == 1)}"


def _differing(old: Sequence[Statement], new: Sequence[Statement]) -> list[Statement]:
    """Those that went or came, and those that are now in another order or under other conditions."""
    hunks = hunks_between(
        *([f"{each.digest} {each.guards}".encode() for each in side] for side in (old, new))
    )
    lost = [each for start, end, _, _ in hunks for each in old[start:end]]
    added = [each for _, _, start, end in hunks for each in new[start:end]]
    # What left or entered `with lock:` is a change to the use of the lock.
    was = {each.digest: set(each.guards.split()) for each in lost}
    for at, each in enumerate(added):
        if each.digest in was:
            crossed = was[each.digest].symmetric_difference(each.guards.split())
            added[at] = each._replace(words=" ".join([each.words, *crossed]))
    return lost + added


def _named_in(text: str) -> dict[str, str]:
    """Of `os.path.join`, only `join`: the rest is in many a statement that the lesson is not about."""
    quoted = re.sub(r"\b\w+\.(?=[^\W\d])", "", " ".join(re.findall(r"`([^`]+)`", text)))
    names = *re.findall(WORD, quoted), *re.findall(_LOOKS_LIKE_CODE, text)
    return {name: name for name in names if name not in _RECEIVERS}


def _plain_words(text: str) -> dict[str, str]:
    """By stem. Chinese and Japanese put no space around a word of code."""
    words = *re.findall(r"\w+", text), *re.findall(r"\w+", text, re.ASCII)
    common = set(map(_stem, COMMON_WORDS))
    return {stem: word.lower() for word in words if (stem := _stem(word)) not in common}


def _counted(statements: Iterable[Statement], words_of: Callable[[Statement], set[str]]) -> Counter[str]:
    return Counter(word for statement in statements for word in words_of(statement))


def _names(statement: Statement) -> set[str]:
    return {*statement.words.split(), *statement.types.split(), *statement.member.split(".")}


def _stems(statement: Statement) -> set[str]:
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+", statement.words)
    return set(map(_stem, (*parts, *statement.words.split())))


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(ing|ed|es|e|(?<!s)s)$", "", word.lower())
