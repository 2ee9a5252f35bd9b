"""JPQL, which looks like SQL but names entities and their fields."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.data.findings import Lookup
from codeintel.resources.sites import whole_string

if TYPE_CHECKING:
    from tree_sitter import Node

    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_SIGNS = (
    b"jakarta.persistence",
    b"javax.persistence",
    b".data.jpa",
    b"org.hibernate",
    b"join fetch",
    b"JOIN FETCH",
)
_NATIVE = re.compile(rb"nativeQuery\s*=\s*true|NativeQuery|createSQLQuery|[jJ]dbc|@SQL|@Formula|@Subselect")
_ENTITY = r"(?:[a-z]\w*\.)*([A-Z]\w*[a-z]\w*)\b(?![.(])"
_ALIAS = r"(?:\s+(?i:as))?(?:\s+(?!(?i:where|set|join|left|inner|order|group|on)\b)(\w+))?"
_START = re.compile(rf"(?s)\s*(?i:(?:select\b(?!\s*\*).*?\b|delete\s+)?from|update)\s+{_ENTITY}")
_ROOT = re.compile(rf"(?:\b(?i:from|update|join)\s+|,\s*(?=\w+\s+\w)){_ENTITY}{_ALIAS}")
_JOIN = re.compile(rf"(?i:\bjoin(?:\s+fetch)?)\s+(\w+)\.([\w.]+){_ALIAS}")
_PATH = re.compile(r"(?<![\w.:#])([A-Za-z_]\w*)((?:\.\w+)*)(\s*(?:[=<>!]|(?i:not|like|in|is|between)\b))?")
_ASSIGNMENTS = re.compile(r"(?is)\bset\b.*?(?=\bwhere\b|$)")


def queries_in(file: SourceFile) -> list[list[Expression]]:
    """For each definition that has a query, all its strings, since the query may be made of several."""
    if "jpql" not in file.memo:
        strings: dict[int, list[Expression]] = defaultdict(list)
        has_any = any(each in file.data for each in _SIGNS)
        has_any = has_any and bool(
            re.search(rb'(?i:from|update)\s+(?:"\s*\+\s*"\s*)?[\w.]*[A-Z]\w*[a-z]', file.data)
        )
        leaves = file.occurrences(re.compile(b'"')) if has_any else ()
        for node in dict.fromkeys(filter(None, (whole_string(file, leaf) for leaf in leaves))):
            string = file.expression(node)
            if not _NATIVE.search(file.data, *_round(string).byte_range):
                strings[string.owner.node].append(string)
        file.memo["jpql"] = [
            own
            for own in strings.values()
            if any(_START.match(text) for each in own for text in _texts(each))
        ]
    found: list[list[Expression]] = file.memo["jpql"]
    return found


def _round(string: Expression) -> Node:
    """The annotation that holds it, or else the definition."""
    return next((each.node for each in string.around() if each.is_decorator()), string.owner.syntax)


def _texts(string: Expression) -> list[str]:
    return [re.sub(r"'[^']*'", "''", text) for text in string.texts(from_callers=False)]


def lookups(file: SourceFile) -> Iterator[Lookup]:
    for strings in queries_in(file):
        texts = [(each, text) for each in strings for text in _texts(each)]
        whole = " ".join(text for _, text in texts)
        aliases: dict[str, tuple[str, ...]] = {}  # each an entity and a path from it
        for entity, alias in _ROOT.findall(whole):
            aliases.setdefault(alias, (entity,))
        for owner, path, alias in _JOIN.findall(whole):
            if owner in aliases and alias:
                aliases.setdefault(alias, (*aliases[owner], *path.split(".")))
        for string, text in texts:
            writes = bool(re.match(r"(?i)\s*(update|delete)\b", text))
            for at, (entity, _) in enumerate(_ROOT.findall(text)):
                yield Lookup(*string.place, entity, written=writes and not at)
            assigned = range(*found.span()) if writes and (found := _ASSIGNMENTS.search(text)) else range(0)
            for found in _PATH.finditer(text):
                first, rest, compared = found[1], found[2].split(".")[1:], found[3] or ""
                # With no alias, a field is named by itself.
                start = aliases.get(first) or ((*aliases[""], first) if "" in aliases and compared else ())
                if start and (rest or first not in aliases):
                    is_assigned = found.start() in assigned and "=" in compared
                    yield Lookup(*string.place, start[0], (*start[1:], *rest), is_assigned)
