"""How a framework says where to look. Lists are separated by white space.

An action is any function from what was found to findings. The usual ones are beside their matchers.

A `Where` says which argument: positions and keywords, of which the first that is given counts. `1.method` is
the entry `method` of the map that is argument 1, and `2:` is all from position 2 on.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Self

import msgspec

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile
    from codeintel.resources.findings import Finding

Action = Callable[["Expression"], Iterable["Finding"]]
Where = str


class Data(msgspec.Struct, frozen=True):
    """The base of rules, and of the actions that are described rather than written."""

    def but(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)


class Stated(Data, frozen=True):
    """An action that a user described. Its findings take the place of others of their kind at the call."""

    def replaces(self, finding: Finding, owner: Defined) -> bool:
        """Whether this is what the described function itself does, which is told at its calls instead."""
        raise NotImplementedError


class Calls(Data, frozen=True):
    """Calls, decorators and annotations of these names. If `of` or `receiver` is given, one must match."""

    names: str  # each is a word, or a regular expression for one
    action: Action
    of: str = ""  # globs for what `Expression.library` gives, or a dotted tail of it
    receiver: str = ""  # a regular expression that is found in the receiver's source; `^$` is no receiver
    # A file that holds none of these texts is passed over, which spares parsing it. Case counts, so a
    # first letter may be dropped to match either: `lient` is in both `client` and `HttpClient`.
    mentions: str = ""
    files: str = ""  # as in .gitignore
    in_tests: bool | None = None  # True is only in test code, and False is only outside it
    value: Callable[[Expression], Iterable[str]] | None = None  # the text that such a call gives
    may_wrap: bool = False  # what is called may be a variable that holds a wrapper, which then counts instead
    # It finds only uses of models, so a file that can't lead to one is passed over. For very common names.
    of_models: bool = False


class Reads(Calls, frozen=True):
    """The same for names and members that are not called, those that are assigned included."""


class Strings(Data, frozen=True):
    """The strings in which a pattern finds something. The action gets the whole sum that one is part of."""

    pattern: bytes
    action: Action
    mentions: str = ""
    files: str = ""
    in_tests: bool | None = None


class Classes(Data, frozen=True):
    """The classes that have such an ancestor outside the repository."""

    bases: str  # globs for its dotted name, or a tail of it
    action: Callable[[Defined], Iterable[Finding]]
    mentions: str = ""
    files: str = ""
    in_tests: bool | None = False


class Files(Data, frozen=True):
    """Whole files, be they documents or code."""

    files: str
    action: Callable[[SourceFile], Iterable[Finding]]
    mentions: str = ""
    in_tests: bool | None = None


Rule = Calls | Strings | Classes | Files


class Description(Data, frozen=True):
    """A framework's rules, for the files of its family of languages. Its `Files` rules see documents too.

    It is active if the repository has any of its `imports`, `files` or `packages`, or if it lists none.
    """

    rules: tuple[Rule, ...]
    imports: str = ""  # beginnings of what the code imports from outside the repository
    files: str = ""  # endings of the paths of indexed files
    packages: str = ""  # dependencies in a package.json, where the code may import nothing
    unless: str = ""  # such endings, which make it inactive
    is_http_client: bool = False  # its rules are left out in a repository that serves no routes


def arguments_at(call: Expression, where: Where) -> list[Expression]:
    for each in where.split():
        first, _, entry = each.partition(".")
        if first.endswith(":"):
            found = call.positional()[int(first[:-1]) :]
        else:
            found = [given] if (given := call.argument(int(first) if first.isdigit() else first)) else []
        if found := [inner for value in found for inner in value.entry(entry)] if entry else found:
            return found
    return []


def texts_at(call: Expression, where: Where, default: str = "") -> list[str]:
    """Of that argument, or of its items if it is a list. Never empty."""
    values = (item for each in arguments_at(call, where) for item in each.each())
    return list(dict.fromkeys(text for value in values if value.origins() for text in value.texts())) or [
        default
    ]
