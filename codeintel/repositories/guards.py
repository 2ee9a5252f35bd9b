"""Which failing sites of another repository allow for the absence of what they use."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from codeintel.changes.broken import Broken
from codeintel.indexing.extraction import decode
from codeintel.indexing.supervision import supervised
from codeintel.languages import language_of
from codeintel.languages.guards import FailingUse, bound_at, guards_of
from codeintel.model.errors import UnindexableError


class Guarded(NamedTuple):
    site: Broken
    binds: set[str]  # if it is an import, the names that the file then may have to do without


def use_at(site: Broken) -> FailingUse:
    return FailingUse(
        site.used_name.rpartition(".")[2],
        is_import=site.is_import,
        is_of_module=bool(language_of(site.used_name)),
        is_misfit=site.is_misfit,
    )


def guarded(path: str, source: bytes, sites: Sequence[Broken]) -> list[Guarded]:
    """Those of a file's failing sites that are guarded. No guard helps if its fallback fails too."""
    try:
        language, data, lines = decode(path, source)
        with supervised():
            root = language.parse(path, data).root_node
    except UnindexableError:
        return []
    texts = data.split(b"\n")
    guards: dict[int, dict[int, list[Guarded]]] = defaultdict(lambda: defaultdict(list))
    for site in sites:
        row = lines.index(site.line) if lines and site.line in lines else site.line - 1
        if 0 <= row < len(texts):
            use, text = use_at(site), texts[row]
            column = max(text.find(use.name.encode()), len(text) - len(text.lstrip()))
            node = root.descendant_for_point_range((row, column), (row, column + 1)) or root
            binds = bound_at(node) if use.imports(text) else set()
            for guard, branch in guards_of(node, use, text):
                guards[guard.id][branch.id].append(Guarded(site, binds))
    return [one for each in guards.values() if len(each) == 1 for held in each.values() for one in held]
