"""The rules that find implicit uses, and the one way to ask them."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Final, NamedTuple

from codeintel.analysis.implicit import files, libraries, lookups, mentions, runtime, strings
from codeintel.analysis.implicit.codebase import Codebase, Subject
from codeintel.analysis.implicit.uses import ImplicitUse, Strength, Way
from codeintel_graphstore.records import Symbol

REMOTE, POSSIBLE, LIKELY, CERTAIN = Strength.REMOTE, Strength.POSSIBLE, Strength.LIKELY, Strength.CERTAIN


_Find = Callable[[Codebase, list[Subject]], Iterable[ImplicitUse]]


class _Rule(NamedTuple):
    find: _Find
    strongest: int  # of the uses that it finds
    ways: tuple[str, ...]
    is_slow: bool = False  # it reads the whole graph, or the files beside the code
    certain: _Find | None = None  # the part of it that finds all the certain uses


def _from_outside(code: Codebase, subjects: list[Subject]) -> Iterable[ImplicitUse]:
    from codeintel.analysis.implicit.outside import from_outside

    return from_outside(code, subjects)


def _by_handover(code: Codebase, subjects: list[Subject]) -> Iterable[ImplicitUse]:
    from codeintel.analysis.implicit.handovers import by_handover

    return by_handover(code, subjects)


def _from_other_languages(code: Codebase, subjects: list[Subject]) -> Iterable[ImplicitUse]:
    from codeintel.analysis.implicit.bridges import from_other_languages

    return from_other_languages(code, subjects)


# Where several find a use of one symbol, the first gives the reason that is shown.
_RULES: Final = (
    _Rule(runtime.by_language, CERTAIN, (Way.MAIN, Way.LANGUAGE, Way.PART, Way.FIELD)),
    _Rule(runtime.on_import, LIKELY, (Way.IMPORT,)),
    _Rule(libraries.by_looks, CERTAIN, (Way.FRAMEWORK,)),
    _Rule(libraries.by_loading, LIKELY, (Way.FRAMEWORK,)),
    _Rule(libraries.by_base, CERTAIN, (Way.BASE,)),
    _Rule(_from_outside, CERTAIN, (Way.ENTRY, Way.PUBLIC), is_slow=True),
    _Rule(lookups.by_computed_name, CERTAIN, (Way.LOOKUP,), certain=lookups.by_telling_pattern),
    _Rule(lookups.by_any_name, POSSIBLE, (Way.LOOKUP, Way.STRING), is_slow=True),
    _Rule(lookups.by_whole_module, POSSIBLE, (Way.MODULE,)),
    _Rule(libraries.by_decorator, POSSIBLE, (Way.DECORATOR,)),
    _Rule(libraries.by_generator, POSSIBLE, (Way.DECORATOR,)),
    _Rule(libraries.by_registry, REMOTE, (Way.DECORATOR,)),
    _Rule(mentions.in_unread_code, LIKELY, (Way.UNREAD,)),
    _Rule(files.by_unread_manifest, LIKELY, (Way.UNREAD,)),
    _Rule(files.by_unresolved_import, LIKELY, (Way.ALIAS,)),
    _Rule(libraries.by_trait, POSSIBLE, (Way.BASE,), is_slow=True),
    _Rule(libraries.by_convention, POSSIBLE, (Way.CONVENTION,), is_slow=True),
    _Rule(mentions.in_text, CERTAIN, (Way.TEXT,), is_slow=True, certain=mentions.surely_in_text),
    _Rule(mentions.in_markup, LIKELY, (Way.TEXT,), is_slow=True),
    _Rule(strings.in_strings, LIKELY, (Way.STRING,)),
    _Rule(strings.in_built_strings, POSSIBLE, (Way.STRING,), is_slow=True),
    _Rule(_from_other_languages, POSSIBLE, (Way.TEXT,), is_slow=True),
    _Rule(files.by_path, POSSIBLE, (Way.PATH,), is_slow=True),
    _Rule(_by_handover, POSSIBLE, (Way.HANDOVER,), is_slow=True),
)


def implicit_uses(
    code: Codebase,
    symbols: Iterable[Symbol],
    at_least: int,
    *,
    ways: Collection[str] | None = None,
    thorough: bool = False,
    first_only: bool = False,
    settles: Callable[[int], bool] = lambda _: False,
) -> Iterator[ImplicitUse]:
    """The implicit uses of these symbols. Only a `thorough` search can show that there is none.

    The search for a symbol ends at its first use if `first_only`, and at one whose user `settles` it.
    """
    subjects = code.subjects(symbols)
    for rule in _RULES:
        is_wanted = ways is None or any(way in ways for way in rule.ways)
        if subjects and is_wanted and rule.strongest >= at_least and (thorough or not rule.is_slow):
            settled = set()
            find = rule.certain if rule.certain and at_least == CERTAIN else rule.find
            for use in find(code, subjects):
                node = use.symbol.node
                if use.strength >= at_least and (ways is None or use.way in ways) and node not in settled:
                    if first_only or settles(use.user):
                        settled.add(node)
                    yield use
            subjects = [each for each in subjects if each.symbol.node not in settled] if settled else subjects
