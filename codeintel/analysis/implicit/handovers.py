"""Members that a library may call, because their class or one of its instances is handed to it."""

from collections.abc import Iterator

from codeintel.analysis.implicit.codebase import Codebase, Subject
from codeintel.analysis.implicit.holders import Escape
from codeintel.analysis.implicit.uses import ImplicitUse, Strength, Way
from codeintel.languages import family_of
from codeintel_graphstore.model import Kind, Mark
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import with_descendants


def by_handover(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    for subject in subjects:
        symbol, owner = subject.symbol, subject.owner
        if not owner or owner.kind != Kind.CLASS:
            continue
        is_visible = code.is_visible(symbol)
        # No library knows a private name, but a use of it here may have been taken for a namesake's.
        if not is_visible and len(code.graph.named(symbol.name)) == 1:
            continue
        for user, what, path, line, member, meant in _escapes(code, owner):
            if (member == symbol.name and symbol.node not in meant) if member else is_visible:
                reason = f"{owner.name} or an instance {what} at {path}:{line}"
                yield ImplicitUse(
                    symbol, user or owner.node, Way.HANDOVER, Strength.POSSIBLE, reason, path, line
                )


def _escapes(code: Codebase, class_: Symbol) -> list[Escape]:
    """Where the compiler checks types, only reflection or a template calls what no base class declares."""
    if code.conventions(class_.language).has_templates:
        from codeintel.analysis.implicit.cpp_templates import CppTemplates  # it loads the linker

        return code.view(CppTemplates).of(class_)
    reflected = _reflections(code, class_)
    if reflected or not code.conventions(class_.language).duck_typed:
        return reflected
    from codeintel.analysis.implicit.escapes import Escapes  # it loads the linker

    return code.view(Escapes).of(class_)


def _reflections(code: Codebase, class_: Symbol) -> list[Escape]:
    from codeintel.languages.conventions import REFLECTS

    graph, what = code.graph, "is handed to code that may use reflection"
    subclasses = graph.symbols(with_descendants(graph, [class_.node])).values()
    signs = graph.marks_saying(Mark.SIGN, [REFLECTS + each.name for each in subclasses])
    users = graph.symbols({sign.node for sign in signs})
    near = (sign for sign in signs if family_of(users[sign.node].language) == family_of(class_.language))
    return sorted(Escape(0, what, users[sign.node].path, sign.line) for sign in near)[:1]
