"""Thymeleaf's templates, and the controllers of Spring that name them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.findings import HOLE, Finding
from codeintel.resources.forms import Shape
from codeintel.resources.rules import Calls, Description, Files, texts_at
from codeintel.resources.templates.findings import Given
from codeintel.resources.templates.rules import Naming, Renders, Template, gives
from codeintel_graphstore.model import Kind

if TYPE_CHECKING:
    from codeintel.resources.definitions import Defined
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile
    from codeintel.resources.templates.outline import Outline

_NAMING = Naming(
    "templates/{name}.html templates/{name}",
    guesses="{name}.html",
    is_nearest=True,
    normalise=lambda name: name.partition("::")[0].strip(" /"),
)
_NOT_VIEWS = ("ResponseBody", "ModelAttribute", "InitBinder")


def _read(file: SourceFile) -> Outline:
    from codeintel.frameworks.jvm.resources._thymeleaf_reader import read_thymeleaf

    return read_thymeleaf(file.content)


def _controller(annotation: Expression) -> Iterator[Finding]:
    """A method's result is the name of its view, unless it is the response itself."""
    class_ = annotation.owner
    if class_.kind != Kind.CLASS or not annotation.is_decorator() or class_.decorators("ResponseBody"):
        return
    methods = [each for each in class_.own_members() if each.kind == Kind.METHOD]
    shared = [pair for each in methods for pair in _attributes(each)]
    for method in (each for each in methods if not each.decorators(*_NOT_VIEWS)):
        is_handler = any(re.search("Mapping$|^ExceptionHandler$", each.name) for each in method.decorators())
        is_text = re.search(rf"\bString\s+{method.name}\b|\)\s*:\s*String", method.file.text(method.syntax))
        for result in (each for each in method.results() if each.shape != Shape.NOTHING):
            for name in result.texts(from_callers=False):
                if not name.startswith(("redirect:", "forward:")) and (name != HOLE or is_text):
                    yield _NAMING.of(
                        method.node, result.line, name, class_.file.path, optional=not is_handler
                    )
        own = [(_variable(each), (each.node,)) for types in method.parameter_types() for each in types]
        yield from (Given(method.node, method.line, *pair) for pair in (*shared, *own))


def _attributes(method: Defined) -> Iterator[tuple[str, tuple[int, ...]]]:
    """What it adds to the model of each of its controller's views."""
    for annotation in method.decorators("ModelAttribute"):
        for class_ in method.types():
            yield texts_at(annotation, "0 value name", _variable(class_))[0], (class_.node,)


def _variable(class_: Defined) -> str:
    return class_.name[:1].lower() + class_.name[1:]


def _adds(call: Expression) -> Iterator[Given]:
    """Without a name, an object goes by that of its class."""
    values = call.positional()
    for class_ in values[0].types() if len(values) == 1 else ():
        yield Given(*call.place, _variable(class_), (class_.node,))
    yield from gives(call)


def _view(call: Expression) -> Iterator[Finding]:
    found = Renders(_NAMING, context="1")(call)
    return (each for each in found if not getattr(each, "name", "").startswith(("redirect:", "forward:")))


DESCRIPTION = Description(
    (
        Files("**/templates/**/*.html **/templates/**/*.txt", Template("jvm", _read, _NAMING)),
        Calls("Controller ControllerAdvice", _controller, in_tests=False),
        Calls("ModelAndView setViewName", _view),
        Calls("view render", _view, of="*.Rendering.view *.ServerResponse.*render"),
        Calls("process", Renders(_NAMING), of="*TemplateEngine.process", receiver="(?i)templateEngine$"),
        Calls("addAttribute addObject setVariable", _adds),
        Calls("put", gives, receiver="(?i)^model"),
    ),
    imports="org.thymeleaf org.springframework.stereotype org.springframework.web",
)
