"""What frameworks and libraries use: by a decorator, a base class, a name or a language's conventions."""

from collections.abc import Iterator
from functools import cache

from codeintel.analysis.implicit.codebase import Codebase, Subject, base_name
from codeintel.analysis.implicit.uses import OUTSIDE, ImplicitUse, Strength, Way
from codeintel_graphstore.model import EdgeKind, Flag, Kind, file_of
from codeintel_graphstore.records import Symbol


def by_looks(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    for subject in subjects:
        symbol = subject.symbol
        if not symbol.parent or symbol.flags & Flag.TEST:
            continue
        known = code.known(symbol.language)
        for framework, point in known.by_looks(symbol, subject.owner, subject.decorators, subject.bases):
            strength = Strength.POSSIBLE if point.perhaps else Strength.CERTAIN
            reason = point.perhaps or f"is an entry point of {framework.name}"
            if point.members or point.perhaps:
                yield from subject.used(Way.FRAMEWORK, strength, reason)
            else:
                yield ImplicitUse(symbol, OUTSIDE, Way.FRAMEWORK, strength, reason)


def by_loading(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    for module in (each.symbol for each in subjects if each.symbol.kind == Kind.MODULE):
        known = code.known(module.language)
        if framework := known.loader_of(module.path) or known.runner_of(module.path):
            yield ImplicitUse(
                module, OUTSIDE, Way.FRAMEWORK, Strength.LIKELY, f"is loaded by {framework.name}"
            )


def by_base(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    members = [each for each in subjects if each.symbol.parent and not each.symbol.flags & Flag.TEST]
    overriding = dict(code.graph.used_by((each.symbol.node for each in members), [EdgeKind.OVERRIDES]))
    for subject in members:
        symbol, flags = subject.symbol, subject.symbol.flags
        if symbol.node in overriding:
            yield from subject.used(Way.BASE, Strength.REMOTE, "may be called through a base class")
        elif flags & Flag.OVERRIDE:
            strength = Strength.CERTAIN if subject.owner else Strength.LIKELY
            yield from subject.used(
                Way.BASE, strength, "overrides something of a library's, which may call it"
            )
        if flags & Flag.FIXTURE:
            yield from subject.used(Way.BASE, Strength.LIKELY, "is of a kind that a test runner calls")
        if flags & Flag.MAY_IMPLEMENT:
            reason = "may be called through a library's interface, a template or reflection"
            yield from subject.used(Way.BASE, Strength.POSSIBLE, reason)
        # A nested class has bases of its own, and it is its owner's that may look for it.
        is_class = symbol.kind == Kind.CLASS
        bases = code.subjects(subject.owners)[0].bases if is_class and subject.owner else subject.bases
        if bases and (subject.owners or not is_class) and code.is_visible(symbol):
            is_inert = code.known(symbol.language).is_inert_base
            if base := next((each for each in bases if not is_inert(each)), None):
                reason = f"{base_name(base)}, from outside the repository, may use it"
                yield from subject.used(Way.BASE, Strength.CERTAIN, reason)


def by_decorator(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    """A decorator runs whether or not anything uses the class around its target."""
    for subject, decorator in _registering(code, subjects):
        reason = f"@{decorator.removeprefix('?.')} may register it"
        yield ImplicitUse(subject.symbol, subject.module, Way.DECORATOR, Strength.POSSIBLE, reason)


def by_generator(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    """The code that a decorator adds to a class can call any of its methods."""

    @cache
    def generator_of(class_: Symbol) -> str | None:
        parts = code.conventions(class_.language).generated_into(code.repository(class_.language), class_)
        return next((name for _, name in _registering(code, code.subjects(parts))), None) if parts else None

    for subject in subjects:
        if subject.symbol.kind == Kind.METHOD and subject.owner and (found := generator_of(subject.owner)):
            reason = f"@{found} may generate code that calls it"
            yield from subject.used(Way.DECORATOR, Strength.POSSIBLE, reason)


def _registering(code: Codebase, subjects: list[Subject]) -> Iterator[tuple[Subject, str]]:
    """Each subject that has a decorator which could keep hold of it, with the first such."""
    decorated = [each for each in subjects if each.decorators]
    uses = list(code.graph.used_by(each.symbol.node for each in decorated))
    used = code.graph.symbols({target for _, target in uses})
    ours = {(source, used[target].qualname): used[target] for source, target in uses}

    @cache
    def may_register(decorator: Symbol) -> bool:
        return code.conventions(decorator.language).may_register(
            code.repository(decorator.language), decorator
        )

    for subject in decorated:
        symbol, known = subject.symbol, code.known(subject.symbol.language)
        for text in subject.decorators:
            own = ours.get((symbol.node, text))
            if known.is_inert_decorator(text) or (own and not may_register(own)):
                continue
            # One that is known to register with the class, as a validator's does, needs that class.
            described = known.by_looks(symbol, subject.owner, (text,), subject.bases)
            if not any(point.members and point.decorators for _, point in described):
                yield subject, text
                break


def by_registry(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    """A decorator may hand its target to an object, to its own class or to a table of its module."""
    graph = code.graph
    decorated = {
        symbol.node: symbol
        for symbol, *_, decorators, _ in subjects
        if decorators
        and not symbol.flags & Flag.LOCAL
        and not all(map(code.known(symbol.language).is_inert_decorator, decorators))
    }
    edges = [edge for edge in graph.edges_from(decorated) if edge.line < decorated[edge.source].line]
    used = graph.symbols({edge.target for edge in edges})
    handed_to_object = {edge.source for edge in edges if used[edge.target].kind == Kind.CONSTANT}
    called = {target for _, target in graph.uses_of(decorated)} if edges else set()

    @cache
    def tables_of(decorator: int) -> list[int]:
        body = [decorator, *(symbol.node for symbol in graph.members(decorator))]
        near = {target for _, target in graph.used_by(body) if file_of(target) == file_of(decorator)}
        return [node for node, symbol in graph.symbols(near).items() if symbol.kind == Kind.CONSTANT]

    for edge in edges:
        target, registry = decorated[edge.source], used[edge.target]
        holders = []
        if registry.kind == Kind.CONSTANT:
            holders = [registry.node]
        elif target.in_test_file or (target.node in called and target.kind != Kind.CLASS):
            continue
        elif registry.kind == Kind.METHOD and target.node not in handed_to_object:
            holders = [registry.parent]
        elif registry.kind == Kind.FUNCTION:
            holders = [registry.node] * (edge.kind == EdgeKind.REFERENCES) + tables_of(registry.node)
        for holder in holders:
            yield ImplicitUse(
                target, holder, Way.DECORATOR, Strength.REMOTE, "is registered by its decorator"
            )


def by_trait(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    for subject in subjects:
        language, owner = subject.symbol.language, subject.owner
        if owner and subject.bases and subject.symbol.kind == Kind.METHOD:
            for trait in code.conventions(language).outside_traits(code.repository(language), owner.node):
                if not code.known(language).is_inert_trait(trait):
                    reason = f"{trait}, a trait from outside the repository, may use it"
                    yield from subject.used(Way.BASE, Strength.POSSIBLE, reason)


def by_convention(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    for subject in subjects:
        symbol, language = subject.symbol, subject.symbol.language
        if symbol.parent and (
            reason := code.conventions(language).possible_use(code.repository(language), symbol)
        ):
            yield from subject.used(Way.CONVENTION, Strength.POSSIBLE, reason)
