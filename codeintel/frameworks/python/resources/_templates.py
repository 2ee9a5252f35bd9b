"""What Django's templates and Jinja's have in common."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from codeintel.resources.findings import Finding
from codeintel.resources.rules import Strings
from codeintel.resources.templates.findings import TemplateFile
from codeintel.resources.templates.rules import Entries, Naming
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression

NAMING = Naming("templates/{name}", guesses="{name}")


def returned_entries(functions: Iterable[Defined]) -> Entries:
    return (entry for function in functions for result in function.results() for entry in result.entries())


def _named(text: Expression) -> Iterator[Finding]:
    """A class's attribute is read by its base, as a widget's `template_name` is."""
    owner = text.owner
    for name in text.texts():
        for user in [owner, *[owner.parent] * (owner.kind == Kind.FIELD)]:
            yield NAMING.mentioned(user.node, text.line, name, text.file.path)


def _inline(text: Expression) -> Iterator[Finding]:
    """A template in a string, whose variables are not known."""
    from codeintel.frameworks.python.resources._template_reader import read_django

    for outline in map(read_django, text.texts(from_callers=False)):
        yield TemplateFile(*text.place, "", functions=tuple((name, text.line) for name in outline.functions))
        yield from (NAMING.mentioned(*text.place, name, text.file.path) for name in outline.includes)


IN_STRINGS = (
    Strings(rb"""\.(?:html|txt|xml|jinja2?|j2)["']""", _named, in_tests=False),
    Strings(rb"\{(?:%|\{[^{}\n]*[|(])", _inline),
)
