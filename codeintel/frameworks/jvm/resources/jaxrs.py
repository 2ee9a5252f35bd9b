"""The routes of JAX-RS. Sub-resources are not followed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.routes import paths
from codeintel.resources.routes.clients import PATHS_IN_TESTS
from codeintel.resources.routes.controllers import Filters, concrete_classes, inherited, methods_of, place_of
from codeintel.resources.routes.findings import Mount, Route
from codeintel.resources.rules import Calls, Classes, Description, Files, texts_at

if TYPE_CHECKING:
    from codeintel.resources.expressions import Expression
    from codeintel.resources.files import SourceFile

_APPLICATION = "jaxrs"


def _path(annotations: list[Expression]) -> str:
    return texts_at(annotations[0], "0 value")[0].strip("/") if annotations else ""


def _resources(file: SourceFile) -> Iterator[Route]:
    for class_ in concrete_classes(file):
        outer = inherited(class_.ancestors(), "Path")
        for method in methods_of(class_) if outer else ():
            if verbs := tuple(each.name for each in inherited(method, *paths.METHODS)):
                path = paths.joined(_path(outer), _path(inherited(method, "Path")))
                handlers = method[0].node, class_.node
                yield Route(*place_of(method[0], class_), ((_APPLICATION,),), verbs, path, handlers)


def _application(annotation: Expression) -> Iterator[Mount]:
    yield Mount(*annotation.place, ((_APPLICATION,),), prefix=_path([annotation]), is_context=True)


DESCRIPTION = Description(
    (
        Files("*.java *.kt", _resources, mentions=".ws.rs ResourceImpl", in_tests=False),
        Calls("ApplicationPath", _application, in_tests=False),
        Classes("Container*Filter ExceptionMapper", Filters(_APPLICATION), mentions=".ws.rs"),
        PATHS_IN_TESTS,
    ),
    imports="jakarta.ws.rs javax.ws.rs",
)
