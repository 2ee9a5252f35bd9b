"""Where a class or its instances are handed to other code, which may call methods that no edge shows."""

import ast
import builtins
import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from codeintel.languages.conventions import Repository
from codeintel_graphstore.model import EdgeKind, Flag, Kind
from codeintel_graphstore.records import Symbol

# Besides the built-ins, these only keep, copy, compare or print what they are given.
_HARMLESS = re.compile(
    r"append(left)?|add|extend|insert|remove|discard|index|count|get|pop|setdefault|update|format|join|cast"
    r"|(deep)?copy|replace|asdict|astuple|fields?|dumps?|pprint|echo|raises|parametrize|patch|defaultdict"
    r"|debug|info|warning|error|exception|assert\w*|TypeVar|__\w+__"
)
_MAX_DEPTH = 2  # of functions that only pass an argument on
_Function = ast.FunctionDef | ast.AsyncFunctionDef


class _Handover(NamedTuple):
    taker: str  # as it is spelled
    path: str
    members: frozenset[str] | None  # those that the taker uses; None if its code is not here


def handed_to(repository: Repository, method: Symbol) -> str | None:
    """Why the method may be called by something that is given its class or an instance."""
    if method.flags & Flag.PRIVATE and len(repository.graph.named(method.name)) == 1:
        return None  # no library knows the name, and no use of it here was taken for another's
    for taker, path, members in _handovers(repository, method.parent):
        if (not method.flags & Flag.PRIVATE) if members is None else method.name in members:
            return f"{path} hands its class to {taker}, which may call it"
    return None


@lru_cache(maxsize=256)
def _handovers(repository: Repository, class_: int) -> list[_Handover]:
    """Follows the class through its subclasses, and the constants and functions that yield an instance."""
    graph, symbols = repository.graph, repository.symbols
    own = symbols[class_]
    found = list(_Reading(repository, own, {"self"}).handovers())
    pending, seen = [own], {class_}
    while pending:
        maker = pending.pop()
        heirs = {heir for heir, _ in graph.uses_of([maker.node], [EdgeKind.INHERITS])}
        users = {_outermost(repository, user) for user, _ in graph.uses_of([maker.node]) if user in symbols}
        yielding = {symbols[heir] for heir in heirs if heir in symbols}
        for user in users:
            if own.in_test_file or not user.in_test_file:
                reading = _Reading(repository, user, {maker.name})
                found += reading.handovers()
                yielding.update([user] if reading.yields_one() else [])
        pending += [each for each in yielding if each.node not in seen]
        seen.update(each.node for each in yielding)
    return sorted(found, key=lambda each: (each.path, each.taker))


def _outermost(repository: Repository, node: int) -> Symbol:
    """A method that stores nothing on its object can be read apart from its class."""
    symbol = repository.symbols[node]
    while symbol.parent and repository.symbols[symbol.parent].parent:
        is_method = symbol.kind == Kind.METHOD and not symbol.flags & Flag.LOCAL
        if is_method and not re.search(r"\b(self|cls)\.\w+\s*(:.*)?=[^=]", repository.source(symbol)):
            break
        symbol = repository.symbols[symbol.parent]
    return symbol


@lru_cache(maxsize=256)
def _nodes(source: str) -> list[ast.AST] | None:
    try:
        return list(ast.walk(ast.parse(textwrap.dedent(source))))
    except (SyntaxError, ValueError, RecursionError):
        return None


def _last_name(node: ast.AST) -> str:
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


class _Reading:
    """One definition, and the names in it that stand for the class or an instance."""

    def __init__(self, repository: Repository, user: Symbol, names: set[str]) -> None:
        self._repository, self._user, self._names = repository, user, set(names)
        self._nodes = _nodes(repository.source(user) if user.parent else repository.text(user.path))
        self._makers = names
        for node in self._nodes or ():
            if isinstance(node, ast.Assign) and self._carries(node.value):
                self._names.update(filter(None, map(_last_name, node.targets)))
            elif isinstance(node, ast.AnnAssign | ast.NamedExpr) and self._carries(node.value):
                self._names.add(_last_name(node.target) or "?")
            elif isinstance(node, ast.withitem) and node.optional_vars and self._carries(node.context_expr):
                self._names.add(_last_name(node.optional_vars) or "?")
            elif isinstance(node, ast.arg) and node.annotation and self._carries(node.annotation):
                self._names.add(node.arg)

    def _carries(self, node: ast.expr | None) -> bool:
        if isinstance(node, ast.List | ast.Tuple | ast.Set):
            return any(map(self._carries, node.elts))
        if isinstance(node, ast.Dict):
            return any(map(self._carries, node.values))
        return (
            node is not None and _last_name(node.func if isinstance(node, ast.Call) else node) in self._names
        )

    def yields_one(self) -> bool:
        if self._user.kind == Kind.CONSTANT:
            return self._user.name in self._names
        return self._user.kind == Kind.FUNCTION and any(
            isinstance(node, ast.Return | ast.Yield) and self._carries(node.value)
            for node in self._nodes or ()
        )

    def members_used(self) -> frozenset[str]:
        attributes = (node for node in self._nodes or () if isinstance(node, ast.Attribute))
        return frozenset(node.attr for node in attributes if self._carries(node.value))

    def handovers(self, depth: int = 0) -> Iterator[_Handover]:
        path = self._user.path
        if self._nodes is None:
            yield _Handover("code that could not be read", path, None)
        for node in self._nodes or ():
            if isinstance(node, ast.Call):
                arguments: list[tuple[int | str, ast.expr]] = list(enumerate(node.args))
                for key, value in arguments + [(each.arg or "", each.value) for each in node.keywords]:
                    if self._carries(value):
                        yield from self._by_call(_last_name(node.func), key, depth)
            elif isinstance(node, ast.Assign) and _last_name(node.targets[0]) == "__class__":
                if self._carries(node.value):
                    yield _Handover("an object that began as another", path, None)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                dotted = re.fullmatch(r"[\w.]+[.:](\w+)", node.value)
                if dotted and dotted[1] in self._makers and not self._user.in_test_file:
                    yield _Handover(f'whatever reads "{node.value}"', path, None)

    def _by_call(self, name: str, key: int | str, depth: int) -> Iterator[_Handover]:
        repository = self._repository
        inside = [self._user.node, *(each.node for each in repository.graph.members(self._user.node))]
        used = {target for _, target in repository.graph.used_by(inside)}
        callees = [each for each in repository.graph.named(name) if each.node in used]
        for callee in callees:
            if reading := _taking(repository, callee, key):
                yield _Handover(name, self._user.path, reading.members_used())
                yield from reading.handovers(depth + 1) if depth < _MAX_DEPTH else ()
        if not callees and not hasattr(builtins, name) and not _HARMLESS.fullmatch(name):
            yield _Handover(name or "a function", self._user.path, None)


def _taking(repository: Repository, callee: Symbol, key: int | str) -> _Reading | None:
    """The callee as it holds one argument, whose annotation may name another class than its own."""
    functions = (node for node in _nodes(repository.source(callee)) or () if isinstance(node, _Function))
    name = "__init__" if callee.kind == Kind.CLASS else callee.name
    function = next((each for each in functions if each.name == name), None)
    if function is None:
        return None
    parameters = [
        p.arg for p in (*function.args.posonlyargs, *function.args.args) if p.arg not in ("self", "cls")
    ]
    given = {key} if isinstance(key, str) else set(parameters[key : key + 1])
    return _Reading(repository, callee, given)
