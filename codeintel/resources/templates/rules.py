"""The actions with which frameworks describe their templates."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Final

import msgspec

from codeintel.resources.findings import Finding
from codeintel.resources.forms import Shape
from codeintel.resources.routes.findings import NAMED, Request, Route
from codeintel.resources.routes.rules import file_router
from codeintel.resources.rules import Data, Where, arguments_at
from codeintel.resources.templates.findings import (
    Given,
    Provided,
    Rendering,
    TemplateFile,
    UnreadableError,
)

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile
    from codeintel.resources.templates.outline import Outline

Entries = Iterable[tuple[str | None, "Expression"]]

# The end of each is sought in all the rest of the text, which would take minutes in a large file.
_PAIRS: Final = ((b"{", b"}"), (b"<", b">"), (b"[", b"]"), (b"/*", b"*/"))
_MAX_UNCLOSED: Final = 500


class Naming(Data, frozen=True):
    """How a name becomes a path. Each of `paths` is the end of one, and they are tried in turn.

    In them `{name}` is the name, which `{folder}{base}` splits after its last slash, and HOLE is any text.
    `{here}` is the user's folder from the root. `{owner}` is for the action to give: a controller, say.
    """

    paths: str
    guesses: str = ""  # where it may be if the application has roots of its own
    is_nearest: bool = False  # each of the repository's projects has its own templates
    normalise: Callable[[str], str] | None = None  # applied to the name first

    def of(
        self, node: int, line: int, name: str, user: str, owner: str = "", optional: bool = False
    ) -> Rendering:
        """`user` is the path of the node's file."""
        path, here = (
            self.normalise(name) if self.normalise else name,
            posixpath.dirname(f"/{user}").rstrip("/"),
        )
        base = posixpath.basename(path)
        parts = {"name": path, "folder": path.removesuffix(base), "base": base, "here": here, "owner": owner}

        def filled(patterns: str) -> tuple[str, ...]:
            return tuple(posixpath.normpath(each.format_map(parts)) for each in patterns.split())

        paths = filled(self.paths + " {here}/{name}" * name.startswith(("./", "../")))
        return Rendering(node, line, name, paths, filled(self.guesses), user * self.is_nearest, optional)

    def mentioned(self, node: int, line: int, name: str, user: str) -> Rendering:
        """For a string that may be a template's name, or may be nothing of the kind."""
        found = self.of(node, line, name, user, optional=True)
        return msgspec.structs.replace(found, paths=(), guesses=found.paths + found.guesses)

    def each(self, names: Expression, node: int, line: int, owner: str = "") -> Iterator[Rendering]:
        """For a name, or a list of names of which the first that exists is taken."""
        texts = (text for each in names.each() if each.shape != Shape.NOTHING for text in each.texts())
        is_choice = len(names.items()) > 1
        return (self.of(node, line, text, names.file.path, owner, is_choice) for text in texts if text)


def is_template(file: SourceFile) -> list[Finding]:
    return [TemplateFile(file.module, 1, file.path)]


class Template(Data, frozen=True):
    family: str  # of the languages whose members it reads
    read: Callable[[SourceFile], Outline]
    naming: Naming

    def __call__(self, file: SourceFile) -> Iterator[Finding]:
        node = file.module
        try:
            if any(file.data.count(one) - file.data.count(other) > _MAX_UNCLOSED for one, other in _PAIRS):
                raise UnreadableError("too much in it is not closed")
            outline = self.read(file)
        except UnreadableError as error:
            yield TemplateFile(node, 1, file.path, problem=str(error))
            return
        yield TemplateFile(
            node,
            1,
            file.path,
            self.family,
            tuple(sorted(outline.defines)),
            tuple(outline.functions.items()),
            tuple(outline.reads.items()),
            tuple(sorted(outline.bindings)),
            tuple(sorted(outline.types)),
            tuple(outline.actions.items()),
            tuple(outline.namespaces),
        )
        for names in (outline.includes, outline.optional):
            for name, line in names.items():
                yield self.naming.of(node, line, name, file.path, optional=names is outline.optional)
        for name, line in outline.route_names.items():
            yield Request(node, line, f"{NAMED}{name}{NAMED}", is_link=True)
        for (method, path), line in outline.links.items():
            yield Request(node, line, path, tuple(method.split()), is_link=True)
        for path, line in outline.routes.items():
            yield Route(node, line, (file_router(file),), (), path, (node,), ignores_case=True)


class Renders(Data, frozen=True):
    """A call that renders a template, or loads it."""

    naming: Naming
    name: Where = "0"
    context: Where = ""  # a map of its variables
    keywords: bool = False  # the call's keywords are its variables

    def __call__(self, call: Expression) -> Iterator[Finding]:
        for names in arguments_at(call, self.name):
            yield from self.naming.each(names, *call.place)
        for context in [call.rest(-1)] if self.keywords else arguments_at(call, self.context):
            yield from given(context.entries(), *call.place)


def given(variables: Entries, node: int, line: int) -> Iterator[Given]:
    for variable, value in variables:
        if variable and (classes := value.types()):
            yield Given(node, line, variable, tuple(dict.fromkeys(each.node for each in classes)))


def gives(call: Expression) -> Iterator[Given]:
    """An action for a call such as `model.addAttribute("name", value)`."""
    name, value = call.argument(0), call.argument(1)
    return given([(name.constant(), value)] if name and value else [], *call.place)


class Provides(Data, frozen=True):
    """A decorator or a call that is given a function, its name, both or neither, in any order."""

    kind: str
    in_library: bool = False  # a template loads it by its file's stem

    def __call__(self, call: Expression) -> Iterator[Provided]:
        arguments = [*call.positional(), *arguments_at(call, "name")]
        names = [text for each in arguments if (text := each.constant()) and re.fullmatch(r"[\w-]+", text)]
        functions = [symbol for each in arguments if not each.constant() for symbol in each.symbols()]
        library = posixpath.basename(call.file.path).partition(".")[0] * self.in_library
        for function in [call.owner] if call.is_decorator() or not functions else functions:
            name = f"{self.kind} {names[-1] if names else function.name}"
            yield Provided(*call.place, name, function.node, library)


def provided(kind: str, functions: Entries) -> Iterator[Provided]:
    """One that is written in place, or is a library's, is provided by the code round it."""
    for name, value in functions:
        for target in (value.symbols() or [value.owner]) if name else ():
            yield Provided(*value.place, f"{kind} {name}", target.node)
