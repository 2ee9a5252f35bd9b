"""One language's conventions, with the user's additions, ready to match."""

from collections.abc import Iterator
from functools import cache, cached_property

from codeintel.analysis.liveness import patterns
from codeintel.analysis.liveness.settings import DeadSettings
from codeintel.languages.conventions import Repository, conventions_of
from codeintel_graphstore.records import Symbol


class Rules:
    def __init__(self, repository: Repository, settings: DeadSettings) -> None:
        self.repository = repository
        self.settings = settings
        stated = self.conventions = conventions_of(repository.language)
        self.is_entry_decorator = patterns.dotted(
            [*stated.entry_decorators.split(), *settings.entry_decorators]
        )
        self.is_inert_decorator = patterns.dotted(
            [*stated.inert_decorators.split(), *settings.inert_decorators]
        )
        self.is_member_decorator = patterns.dotted(stated.member_decorators.split())
        self.is_entry_base = patterns.dotted([*stated.entry_bases.split(), *settings.entry_bases])
        self.is_inert_base = patterns.dotted([*stated.inert_bases.split(), *settings.inert_bases])
        self.is_protocol_member = patterns.dotted(stated.protocol_members.split())
        self.is_pure_call = patterns.dotted(stated.pure_calls.split())

    @cached_property
    def entry_points(self) -> list[Symbol]:
        """Those that project files, the layout or the settings name."""
        own = self.settings.entry_points
        names = [glob for glob in own if "/" not in glob and "::" not in glob]
        found = [*self.conventions.entry_points(self.repository), *self._by_id(own)]
        if names:
            is_named = patterns.dotted(names)
            found += [symbol for symbol in self.repository.symbols.values() if is_named(symbol.qualname)]
        return found

    @cached_property
    def declared_api(self) -> list[Symbol]:
        return list(self.conventions.declared_api(self.repository))

    @cached_property
    def public_names(self) -> list[Symbol]:
        if self.settings.library is None:
            return list(self.conventions.public_names(self.repository))
        shipped = [path for path, file in self.repository.files.items() if not file.is_test]
        return [
            symbol
            for path in (shipped if self.settings.library else ())
            for symbol in self.repository.top_level(path)
            if self.conventions.is_visible(symbol)
        ]

    def _by_id(self, own: tuple[str, ...]) -> Iterator[Symbol]:
        globs = [*self.conventions.entry_symbols.split(), *own]
        in_file = cache(patterns.ids(globs))
        # The visible members of an entry point come with it, so most globs need not be tried on them.
        has_members = own or any("." in glob.partition("::")[2] for glob in globs)
        for symbol in self.repository.symbols.values() if globs else ():
            is_tried = symbol.parent and (has_members or "." not in symbol.qualname)
            if is_tried and in_file(symbol.path)(symbol.qualname):
                yield symbol
