"""What is found out about templates."""

from typing import Final

from codeintel.resources.findings import Finding, UseFinding

Chain = tuple[str, ...]  # a variable, then the members that are read from it. Calls and indexes are left out
SELF: Final = "."  # the variable that stands for the one object which a template is given
SCOPE: Final = "@"  # for what holds the names in its code: variables, classes and the members of that object
UNKNOWN: Final = "?"  # and for any value that is no chain
FRAGMENT: Final = "#"  # before a name that a template defines, in place of a path


class UnreadableError(Exception):
    """A text is not in its template language."""


class TemplateFile(UseFinding, frozen=True):
    """The tuples are those of an `Outline`."""

    path: str  # empty for one that is a string in the code
    family: str = ""  # of the languages whose members it reads. Empty if no outline of it was made
    defines: tuple[str, ...] = ()
    functions: tuple[tuple[str, int], ...] = ()
    reads: tuple[tuple[Chain, int], ...] = ()
    bindings: tuple[tuple[str, Chain], ...] = ()
    types: tuple[tuple[str, str], ...] = ()
    actions: tuple[tuple[tuple[str, str], int], ...] = ()
    namespaces: tuple[str, ...] = ()
    problem: str = ""  # why it could not be read


class Rendering(UseFinding, frozen=True):
    """Code or a template uses a template. Its `paths` are endings, or whole if they start with a slash."""

    name: str
    paths: tuple[str, ...]  # the first that any template has is taken
    guesses: tuple[str, ...] = ()  # for when none has
    near: str = ""  # of several templates, it means those that share most folders with this path
    is_optional: bool = False


class Given(UseFinding, frozen=True):
    """In the templates that its node renders, a variable holds these classes or a collection of them."""

    variable: str
    classes: tuple[int, ...]


class Provided(Finding, frozen=True):
    name: str  # with its kind: "filter upper", "tag cache", "test odd", "function len", "library i18n"
    target: int
    library: str = ""  # that a template loads in order to use it
