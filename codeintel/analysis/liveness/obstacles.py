"""Why a symbol that nothing uses can't simply be cut out."""

import re
from functools import lru_cache

from codeintel.analysis.implicit.codebase import Codebase, Subject
from codeintel.model.facts import FileFacts, Op, Use, decode_facts, in_fours, written_name
from codeintel.model.paths import is_vendored
from codeintel_graphstore.model import Flag, Kind, Mark, file_of
from codeintel_graphstore.records import Symbol

_TEST_DATA = r"(^|/)(test[_-]?data|__fixtures__|__testfixtures__)/"
_GENERATED_PATH = r"(?i)(^|/)_*generated_*/|[._](gen|generated|pb|pb2|pb2_grpc)\.\w+$"


def obstacle_to_deleting(code: Codebase, subject: Subject) -> str | None:
    symbol, owner = subject.symbol, subject.owner
    if subject.module in code.view(_generated) or re.search(_GENERATED_PATH, symbol.path):
        return "its file is generated"
    if re.search(_TEST_DATA, symbol.path):
        return "its file is data for tests, which may load it or compare it as it is"
    if is_vendored(symbol.path):
        return "its file is a copy of another project's"
    if owner and (symbol.flags & Flag.ABSTRACT or owner.flags & Flag.INTERFACE):
        return f"never called, but part of what {owner.name} asks of its implementations"
    return _in_initialiser(code, symbol) if symbol.kind == Kind.CONSTANT else None


def _generated(code: Codebase) -> set[int]:
    return {mark.node for mark in code.graph.marks(Mark.GENERATED)}


def _in_initialiser(code: Codebase, constant: Symbol) -> str | None:
    known = code.known(constant.language)
    for other in known.repository.top_level(constant.path):
        if other != constant and other.start_line <= constant.line <= other.end_line:
            return f"shares its line with {other.name}"
    facts, calls = _calls_in(code.graph.facts(file_of(constant.node)) or b"")
    for line in range(constant.start_line, constant.end_line + 1):
        for callee in calls.get(line, ()):
            if not known.is_pure_call(name := _dotted_name(facts, callee)):
                return f"never read, but setting it calls {name or 'a function'}, which may matter"
    return None


@lru_cache(maxsize=1)
def _calls_in(stored: bytes) -> tuple[FileFacts, dict[int, list[int]]]:
    """By line, what is called or imported outside any function."""
    facts = decode_facts(stored)
    calls: dict[int, list[int]] = {}
    for owner, expression, use, line in in_fours(facts.uses):
        is_in_function = facts.definitions[owner].kind in (Kind.FUNCTION, Kind.METHOD)
        if use in (Use.CALL, Use.IMPORT) and not is_in_function:
            _, callee, _, _ = facts.expressions[expression]
            calls.setdefault(line, []).append(callee if use == Use.CALL else expression)
    return facts, calls


def _dotted_name(facts: FileFacts, expression: int) -> str:
    """As much of it as is written out."""
    op, first, second, _ = facts.expressions[expression]
    if op == Op.MEMBER:
        return f"{_dotted_name(facts, first)}.{written_name(second)}".removeprefix(".")
    if op == Op.DEFINITION:
        return facts.definitions[first].name
    if op in (Op.FIRST, Op.UNION):
        return max((_dotted_name(facts, each) for each in first), key=len)
    return written_name(first) if op in (Op.NAME, Op.IMPORT, Op.LIBRARY) else ""
