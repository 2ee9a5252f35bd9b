"""The routes that Next.js and SvelteKit take from their folders."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from codeintel.resources.routes.clients import PATHS_IN_TESTS
from codeintel.resources.routes.findings import Route
from codeintel.resources.routes.paths import METHODS
from codeintel.resources.routes.rules import file_router
from codeintel.resources.rules import Description, Files

if TYPE_CHECKING:
    from codeintel.resources.files import SourceFile

_SCRIPT = r"\.[cm]?[jt]sx?$"


def _routes(file: SourceFile) -> Iterator[Route]:
    if found := re.search(rf"^(?:.*?/)?(?:app|src/routes)/(.*?)(route|page|\+server){_SCRIPT}", file.path):
        is_page = found[2] == "page"
    elif found := re.search(rf"^(?:.*?/)?pages/(.*?)(?:\bindex)?{_SCRIPT}", file.path):
        is_page = True
    if not found or re.search(r"(^|/)_|\.(stories|d)$", found[1]):
        return
    # Groups and slots only arrange the files.
    path = "/".join(part for part in found[1].split("/") if part and not re.fullmatch(r"\(.*\)|@.*", part))
    if "(." in path:  # it only intercepts another page
        return
    module = file.definitions[0]
    for name in ("default",) if is_page else METHODS:
        for handler in module.member(name):
            methods = (name,) if not is_page else () if path.startswith("api/") else ("GET",)
            line = handler.line if handler.file.module == file.module else 1
            yield Route(module.node, line, (file_router(file),), methods, path, (handler.node,))


DESCRIPTION = Description(
    (
        Files("**/app/**/route.* **/app/**/page.* **/pages/** +server.*", _routes, in_tests=False),
        PATHS_IN_TESTS,
    ),
    imports="next/ @sveltejs/kit",
    files="/next.config.js /next.config.mjs /next.config.ts",
    packages="next @sveltejs/kit",
)
