"""Uses from code in another language: foreign function calls, JNI, and scripts that a server calls."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from codeintel.analysis.implicit.codebase import Codebase, Subject
from codeintel.analysis.implicit.texts import Mention
from codeintel.analysis.implicit.uses import ImplicitUse, Strength, Way
from codeintel.languages import family_of
from codeintel_graphstore.model import Flag, Kind, is_module, module_of
from codeintel_graphstore.records import File, Symbol

_NATIVE: Final = ("c", "rust")  # these host other languages, and look their definitions up by strings


def from_other_languages(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    files: dict[str, dict[str, File]] = defaultdict(dict)
    for file in code.graph.files():
        if file.language:
            files[family_of(file.language)][file.path] = file
    for family, own in files.items():
        asked = [each.symbol for each in subjects if _is_open_to(each.symbol, family)]
        naming = code.texts.naming({word for each in asked for word in _words(each)}, own) if asked else {}
        for symbol in asked:
            found = ((m, _line(symbol, word, m)) for word in _words(symbol) for m in naming.get(word, ()))
            for mention, line in found:
                if line and (user := own.get(mention.path)):
                    reason = f"named in {user.path}:{line}, which may call it from another language"
                    yield ImplicitUse(
                        symbol, module_of(user.id), Way.TEXT, Strength.POSSIBLE, reason, user.path, line
                    )


def _is_open_to(symbol: Symbol, family: str) -> bool:
    own = family_of(symbol.language)
    if own == family or not symbol.parent or symbol.flags & Flag.LOCAL:
        return False
    if own == "c":
        return not symbol.flags & Flag.PRIVATE and is_module(symbol.parent)
    if own == "typescript" and symbol.kind == Kind.FUNCTION and is_module(symbol.parent):
        return True
    return family in _NATIVE and own not in (*_NATIVE, "go")


def _words(symbol: Symbol) -> tuple[str, ...]:
    """Emscripten puts an underscore before a C name."""
    return (symbol.name, f"_{symbol.name}") if family_of(symbol.language) == "c" else (symbol.name,)


def _line(symbol: Symbol, word: str, mention: Mention) -> int:
    """Other languages declare a C function by its bare name. Any other name stands in a string."""
    if family_of(symbol.language) == "c":
        return mention.line_of(word)
    name = re.escape(word.encode(errors="replace"))
    found = re.search(rb"""["'](?:[\w./$:]*[./$:])?%s["'(]""" % name, mention.content)
    return mention.content.count(b"\n", 0, found.start()) + 1 if found else 0
