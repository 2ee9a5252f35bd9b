"""Joins what python_trace.py saw with the source, and gives the facts of a truth file."""

import builtins
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from accuracy.oracles.packing import Fact
from accuracy.oracles.python_source import Code, Source

_BUILTINS = set(dir(builtins))

Seen = dict[str, Any]
# Its caller, the targets that count, its line, how it is made, and the definition whose header it is in.
Call = tuple[str, list[str | None], int, str, str | None]


def facts(root: Path, trace: dict[str, Any]) -> Iterator[Fact]:
    source = Source(root)
    for seen in trace["observed"]:
        if seen["caller"][0] in source.defs and seen["line"] is not None:
            for caller, targets, line, how, header_of in _calls(source, seen):
                also = [header_of, source.defs[caller]["kind"] == "class" and source.defs[caller]["parent"]]
                yield {
                    "t": "call",
                    "source": caller,
                    "also": also,
                    "targets": targets,
                    "line": line,
                    "how": how,
                }
    runs = [(None, trace["other"]), *sorted(trace["tests"].items())]
    for test_file, codes in runs:
        yield {"t": "ran", "test": test_file, "defs": _functions_run(source, codes)}
    executed = {
        code[0] if code[2] == "<module>" else source.by_code.get(tuple(code), [None])[0]
        for _, codes in runs
        for code in codes
    }
    yield from (_refutable(key, source.sites_of[key]) for key in source.defs if key in executed)
    for method, base in _overrides(source, trace["mro"]):
        yield {"t": "override", "method": method, "base": base}
    yield from source.defs.values()


def _calls(source: Source, seen: Seen) -> Iterator[Call]:
    """Also marks the site as resolved if it was seen to call what it names."""
    place = (seen["caller"][0], *seen["end"]) if seen["call"] else ()
    site, decorator = source.sites.get(place), source.decorators.get(place)
    callee = source.function(seen["callee"])
    class_ = source.by_qualname.get(tuple(seen.get("cls") or ()))
    if decorator:
        if site and site["names"] & {seen["name"], seen.get("cls_name")}:
            site["resolved"] = True
        yield decorator[0], [class_, callee], seen["line"], "decorator", decorator[1]
    elif seen.get("resumed") and callee:
        yield _resumption(source, seen, callee)
    elif site:
        for targets, how in _from_site(source, seen, site, callee, class_):
            yield site["owner"], targets, site["line"], how, site["header_of"]
    elif callee:
        how = "unseen" if seen["call"] else "implicit"
        yield source.owner(seen["caller"], seen["line"]), [callee], seen["line"], how, None


def _resumption(source: Source, seen: Seen, callee: str) -> Call:
    """A generator's body starts where it is iterated, not where it was called."""
    owner = source.owner(seen["caller"], seen["line"])
    sites = [site for site in source.sites_of[owner] if seen["name"] in site["names"]]
    if not sites:
        return owner, [callee], seen["line"], "implicit" if seen["name"].startswith("__") else "unseen", None
    nearest = min(sites, key=lambda site: abs(site["line"] - seen["line"]))
    nearest["resolved"] = True
    return owner, [callee], nearest["line"], "direct", None


def _from_site(
    source: Source, seen: Seen, site: Fact, callee: str | None, class_: str | None
) -> Iterator[tuple[list[str | None], str]]:
    names = site["names"]
    constructor = callee if callee and source.defs[callee]["kind"] == "constructor" else None
    wrapped = next((source.function(code) for code in seen.get("behind", ()) if code[2] in names), None)
    if seen.get("cls_name") in names:
        site["resolved"] = True
        if class_:
            yield [class_, constructor], "direct"
        if callee and not (class_ and constructor):
            yield [callee], "implicit"
    elif seen["name"] in names or wrapped:
        site["resolved"] = True
        named = callee if seen["name"] in names else wrapped
        if named:
            yield [named, constructor and source.defs[named]["parent"]], "direct"
        if callee and callee != named:
            yield [callee], "implicit"
    elif callee or (class_ and seen["name"] != "__call__"):
        if (
            callee
            and not constructor
            and (seen["name"].startswith("__") or source.defs[callee]["flags"] == "p")
        ):
            how = "implicit"
        else:
            how = "unseen" if _is_builtin(site) else "indirect"
        yield [class_, constructor] if constructor or not callee else [callee], how


def _is_builtin(site: Fact) -> bool:
    return bool(site["plain"] and site["name"] in _BUILTINS)


def _functions_run(source: Source, codes: list[Code]) -> set[str]:
    """Also moves each one's line to the overload or variant that ran."""
    keys = set()
    for code in sorted(codes):
        if key := source.function(code):
            keys.add(key)
            source.defs[key]["line"] = source.by_code[tuple(code)][1]
    return keys


def _refutable(caller: str, sites: list[Fact]) -> Fact:
    by_name = defaultdict(list)
    for site in sites:
        for name in site["names"]:
            by_name[name].append(site)
    known = sorted(
        name for name, alike in by_name.items() if name and all(site["resolved"] for site in alike)
    )
    return {
        "t": "observed",
        "source": caller,
        "names": known,
        "fixed": [name for name in known if all(site["fixed"] for site in by_name[name])],
        "closed": all(site["resolved"] or _is_builtin(site) for site in sites),
    }


def _overrides(source: Source, mros: list[list[list[str]]]) -> list[tuple[str, str]]:
    """Pairs from real method resolution orders; classes never loaded fall back on their bases' names."""
    lines = [[k for k in (source.by_qualname.get(tuple(c)) for c in mro) if k] for mro in mros]
    loaded = {line[0]: line for line in lines if line}
    named = defaultdict(list)
    for key in source.bases:
        named[source.defs[key]["name"]].append(key)

    def line_of(key: str) -> list[str]:
        if key not in loaded:
            loaded[key] = line = [key]
            for name in source.bases[key]:
                options = [k for k in named[name] if k != key]
                near = [k for k in options if source.defs[k]["path"] == source.defs[key]["path"]]
                for base in near[:1] or options[:4]:
                    line += [k for k in line_of(base) if k not in line]
        return loaded[key]

    pairs = set()
    for line in lines + [line_of(key) for key in list(source.bases)]:
        above: dict[str, str] = {}
        for cls in reversed(line):
            for name, method in source.members[cls].items():
                if above.get(name, method) != method:
                    pairs.add((method, above[name]))
                above[name] = method
    return sorted(pairs)
