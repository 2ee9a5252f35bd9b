"""What an implicit use is."""

from typing import Final, NamedTuple

from codeintel_graphstore.records import Symbol

OUTSIDE: Final = 0  # as a user: something that is not code of this repository


class Strength:
    REMOTE: Final = 0  # nothing points to it, but a test that leads there is worth running
    POSSIBLE: Final = 1  # it can't be ruled out
    LIKELY: Final = 2  # something points to this very symbol
    CERTAIN: Final = 3  # it is taken for a use whenever its user is in use


class Way:
    """How the user gets to the symbol."""

    PART: Final = "part"  # it comes with its class or function: a constructor, a nested definition
    FIELD: Final = "field"  # it is data of its class, which may be set or read as a whole
    LANGUAGE: Final = "language"  # the language calls it: a dunder, a destructor
    MAIN: Final = "main"  # a program starts there
    IMPORT: Final = "import"  # it is top-level code, which runs when its file is imported
    BASE: Final = "base"  # a library calls it through a base class or an interface
    DECORATOR: Final = "decorator"  # its decorator may register it
    FRAMEWORK: Final = "framework"  # a framework finds it by its looks
    LOOKUP: Final = "lookup"  # by a computed name
    MODULE: Final = "module"  # its whole module is used as a value
    STRING: Final = "string"  # a string in the code holds its name
    TEXT: Final = "text"  # a file that is not code holds its name: a template, settings
    PATH: Final = "path"  # its file is named by a path or a stem, or its folder is listed
    ALIAS: Final = "alias"  # an import that could not be followed may mean its file
    UNREAD: Final = "unread"  # through code or a manifest that could not be read
    ENTRY: Final = "entry"  # a manifest, the layout or the settings make it an entry point
    PUBLIC: Final = "public"  # other repositories can import it
    HANDOVER: Final = "handover"  # its class or an instance goes to code that can't be followed
    CONVENTION: Final = "convention"  # in some way of its language's own


class ImplicitUse(NamedTuple):
    symbol: Symbol
    user: int  # a node, or OUTSIDE
    way: str
    strength: int
    reason: str
    # Where the evidence stands, if not at the symbol.
    path: str = ""
    line: int = 0

    @property
    def explanation(self) -> str:
        """The reason for a lookup says what the code at its place does."""
        is_action = self.way in (Way.LOOKUP, Way.MODULE)
        return f"{self.path}:{self.line} {self.reason}" if is_action else self.reason
