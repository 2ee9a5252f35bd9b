"""What may use Go code from outside the repository."""

from collections.abc import Iterable

from codeintel.languages.conventions import Conventions, Repository
from graphstore.model import Flag, Kind
from graphstore.records import Symbol


class GoConventions(Conventions):
    # Embedding a library's type lets it call nothing: only interfaces do.
    inert_bases = "*"
    # Reflection reaches only exported methods, which are in doubt anyway.
    named_in_strings = False

    def public_names(self, repository: Repository) -> Iterable[Symbol]:
        return [
            symbol
            for path in repository.files
            if "/internal/" not in f"/{path}"
            for symbol in repository.top_level(path)
            if symbol.flags & Flag.EXPORTED
        ]

    def doubt(self, repository: Repository, symbol: Symbol) -> str | None:
        if symbol.kind != Kind.METHOD:
            return None
        if symbol.flags & Flag.ABSTRACT:
            return "decides which types satisfy its interface"
        if not symbol.flags & Flag.PRIVATE:
            return "may be called through a library's interface, a template or reflection"
        return None


CONVENTIONS = GoConventions()
