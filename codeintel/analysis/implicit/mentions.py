"""Symbols whose names stand in templates, settings, scripts and code that could not be read."""

from collections.abc import Collection, Iterator

from codeintel.analysis.implicit.codebase import Codebase, Subject
from codeintel.analysis.implicit.texts import Mention
from codeintel.analysis.implicit.uses import ImplicitUse, Strength, Way
from codeintel.analysis.namesakes import called_name
from codeintel.analysis.targets import module_name
from codeintel.languages import family_of
from codeintel_graphstore.model import Kind, is_module
from codeintel_graphstore.records import File, Symbol


def problem_of(file: File) -> str:
    state = "was skipped" if file.state == "skipped" else "was only partly understood"
    return state + (f" ({file.problem})" if file.problem else "")


def _word(symbol: Symbol) -> str:
    """A Ruby name may end in a mark, which is no part of a word."""
    return called_name(symbol).rstrip("?!=")


def in_unread_code(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    families = {family_of(language) for language in {each.symbol.language for each in subjects}}
    for path in code.texts.unfetched()[:1]:
        reason = f"may be named in {path}, which this partial clone has not fetched"
        for subject in subjects:
            yield from subject.used(Way.UNREAD, Strength.LIKELY, reason, path, 1)
    incomplete = code.graph.incomplete_files()
    files = {each.path: each for each in incomplete if each.language and family_of(each.language) in families}
    if not files:
        return
    naming = code.texts.naming({_word(each.symbol) for each in subjects}, files)
    unsearched = [path for path in files if not code.texts.is_searchable(path)]
    for subject in subjects:
        symbol = subject.symbol
        if own := files.get(symbol.path):
            yield from subject.used(Way.UNREAD, Strength.LIKELY, f"its file {problem_of(own)}", own.path, 1)
        for path in dict.fromkeys([*(each.path for each in naming.get(_word(symbol), ())), *unsearched]):
            if path != symbol.path and family_of(files[path].language or "") == family_of(symbol.language):
                reason = f"may be used in {path}, which {problem_of(files[path])}"
                yield from subject.used(Way.UNREAD, Strength.LIKELY, reason, path, 1)


def files_naming(code: Codebase, symbols: Collection[Symbol]) -> dict[Symbol, list[Mention]]:
    """The files beside the code that may mean each symbol by a word of theirs."""
    naming = code.named_in_text(set(map(_word, symbols)))
    return {
        symbol: [
            mention
            for mention in (naming.get(_word(symbol), ()) if symbol.parent else ())
            if not mention.language or mention.may_name(symbol.language)
            # A project file's own keys, such as `name` and `version`, mean nothing here.
            if not mention.is_project_file or mention.line_of(symbol.name, (".", ":"))
        ]
        for symbol in symbols
    }


def in_text(code: Codebase, subjects: list[Subject], only_sure: bool = False) -> Iterator[ImplicitUse]:
    """A template that reads it from an object, or settings that name it with its module, do use it."""
    naming = files_naming(code, [each.symbol for each in subjects])
    for subject in subjects:
        if found := naming[symbol := subject.symbol]:
            is_plain = not (symbol.in_test_file or symbol.kind == Kind.FIELD)
            sure = next(
                (m for m in found if is_plain and not m.is_test and _is_qualified(code, symbol, m)), None
            )
            if only_sure and not sure:
                continue
            path, line = (sure or found[0]).path, (sure or found[0]).line_of(_word(symbol))
            strength = Strength.CERTAIN if sure else Strength.LIKELY
            yield from subject.used(Way.TEXT, strength, f"named in {path}:{line}", path, line)


def surely_in_text(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    return in_text(code, subjects, only_sure=True)


def in_markup(code: Codebase, subjects: list[Subject]) -> Iterator[ImplicitUse]:
    """Markup may use it by a shorter name: a member after its class, and a class after a mark."""
    short = [(each, code.conventions(each.symbol.language).name_in_markup(each.symbol)) for each in subjects]
    named = [(subject, word) for subject, word in short if word]
    naming = code.named_in_text({word for _, word in named}) if named else {}
    for subject, word in named:
        owner = subject.owner if subject.symbol.kind != Kind.CLASS else None
        for mention in naming.get(word, ()):
            if line := mention.line_of(word, (f"{owner.name}.",) if owner else (":", "[", "{", "<")):
                reason = f"named as {word} in {mention.path}:{line}"
                yield from subject.used(Way.TEXT, Strength.LIKELY, reason, mention.path, line)
                break


def _is_qualified(code: Codebase, symbol: Symbol, mention: Mention) -> bool:
    if leads := code.conventions(symbol.language).leads_to_use(symbol, mention.path):
        return bool(mention.line_of(symbol.name, leads))
    if not is_module(symbol.parent):
        return symbol.name.encode(errors="replace") in mention.members_in_tags
    module = module_name(symbol.path).rpartition(".")[2]
    return bool(mention.line_of(symbol.name, (f"{module}.", f"{module}:")))
