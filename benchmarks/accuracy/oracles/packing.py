"""Numbers an oracle's facts, which name definitions by strings, and gives the rows of a truth file.

["meta", {...}]
["def", id, path, name, kind, parent, line, [[first, last]...], flags]
    flags: p property, i interface, m macro, o a graph may fold it into its parent
["call", caller, [targets that all count], line, how, [other callers that count]]
["override", method, base]
["observed", caller, names, names called only through super(), closed]    traced: what can be refuted
["mute", caller, names]                                                   compiled: what can't
["ran", test file or null, [ids, each as a step from the last]]           traced
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

Fact = dict[str, Any]
Rows = Iterator[list[Any]]

# Where a pair has several sites, the first of these stands for it.
_HOWS = ["direct", "decorator", "implicit", "indirect", "macro", "unseen", "reference"]


def pack(facts: list[Fact]) -> Rows:
    tagged = defaultdict(list)
    for fact in facts:
        tagged[fact["t"]].append(fact)
    definitions = _merged(tagged["def"])
    ids = {definition["key"]: number for number, definition in enumerate(definitions)}
    for number, d in enumerate(definitions):
        parent = ids.get(d.get("parent"))
        yield [
            "def",
            number,
            d["path"],
            d["name"],
            d["kind"],
            parent,
            d["line"],
            d["spans"],
            d.get("flags", ""),
        ]
    yield from _calls(tagged["call"], ids)
    for fact in sorted(tagged["observed"], key=lambda fact: ids[fact["source"]]):
        yield ["observed", ids[fact["source"]], fact["names"], fact["fixed"], int(fact["closed"])]
    pairs = {
        (ids[f["method"]], ids[f["base"]])
        for f in tagged["override"]
        if {f["method"], f["base"]} <= ids.keys()
    }
    yield from (["override", *pair] for pair in sorted(pairs))
    mute = defaultdict(set)
    for fact in tagged["mute"]:
        if fact["source"] in ids:
            mute[ids[fact["source"]]].add(fact["name"])
    yield from (["mute", source, sorted(names)] for source, names in sorted(mute.items()))
    for fact in tagged["ran"]:
        ran = sorted(ids[key] for key in fact["defs"])
        yield ["ran", fact["test"], [this - last for last, this in itertools.pairwise([0, *ran])]]


def _merged(facts: list[Fact]) -> list[Fact]:
    """A definition may have several spans: overloads, or a getter and a setter."""
    by_key: dict[str, Fact] = {}
    for fact in facts:
        first = by_key.setdefault(fact["key"], fact)
        first["spans"] = first["spans"] + [span for span in fact["spans"] if span not in first["spans"]]
    return sorted(by_key.values(), key=lambda d: (d["path"], d["kind"] != "module", d["spans"][0], d["key"]))


def _calls(facts: list[Fact], ids: dict[str, int]) -> Rows:
    sites = defaultdict(list)
    for fact in facts:
        targets = [ids[key] for key in fact["targets"] if key in ids]
        if targets and fact["source"] in ids:
            sites[ids[fact["source"]], targets[0]].append(fact)
    for (source, _), group in sorted(sites.items()):
        how, line = min((_HOWS.index(fact["how"]), fact["line"]) for fact in group)
        targets = list(dict.fromkeys(ids[key] for fact in group for key in fact["targets"] if key in ids))
        also = {ids[key] for fact in group for key in fact.get("also") or () if key in ids}
        yield ["call", source, targets, line, _HOWS[how], sorted(also)]
