"""Joins templates to what renders them, and to the filters, tags and functions that they use."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from codeintel.resources.findings import HOLE, may_be
from codeintel.resources.joining import Join
from codeintel.resources.templates.findings import FRAGMENT, Provided, Rendering, TemplateFile
from codeintel.resources.templates.members import link_members
from codeintel.resources.templates.visibility import nearest


def join(joined: Join) -> None:
    templates = joined.findings(TemplateFile)
    paths = _Paths(each for each in templates if each.path)
    users: dict[int, list[int]] = defaultdict(list)
    stated = {(each.node, each.name) for each in joined.findings(Rendering) if each.paths}
    for rendering in joined.findings(Rendering):
        if rendering.paths or (rendering.node, rendering.name) not in stated:
            for user, used in _link(joined, paths, rendering):
                users[used].append(user)
    read = {each.node for each in templates if not each.problem}
    for each in templates:
        if each.node not in read:  # so it may include any other
            joined.unresolved(each.node, 1, "template")
    if templates:
        _link_functions(joined, templates)
        link_members(joined, users)


class _Paths:
    """The templates' paths, each with a slash before it."""

    def __init__(self, templates: Iterable[TemplateFile]) -> None:
        self._by_name: dict[str, dict[str, None]] = defaultdict(dict)  # of a file or a fragment
        self._nodes: dict[str, int] = {}
        for each in templates:
            self._nodes[f"/{each.path}"] = each.node
            base = posixpath.basename(each.path)
            for name in (
                base,
                f"{base.partition('.')[0]}.{HOLE}",
                *(FRAGMENT + name for name in each.defines),
            ):
                self._by_name[name][f"/{each.path}"] = None
        self.templates = set(self._nodes.values())
        self._fitting = cache(self._find)

    def _find(self, ending: str) -> list[str]:
        if ending.startswith(FRAGMENT):
            return list(self._by_name.get(ending, ()))
        is_whole, ending = ending.startswith("/"), "/" + ending.lstrip("/")
        if HOLE in ending:
            whole = ending if is_whole else HOLE + ending
            base = posixpath.basename(ending)
            # Where only the extension is open, few need be tried.
            near = self._by_name.get(base, ()) if re.fullmatch(f"[^.{HOLE}]+\\.{HOLE}", base) else self._nodes
            return [path for path in near if may_be(whole, path)]
        named = self._by_name.get(posixpath.basename(ending), ())
        return [path for path in named if (path == ending if is_whole else path.endswith(ending))]

    def first(self, endings: Sequence[str], near: str) -> tuple[list[int], str]:
        """The templates that have the first of the endings that any has, and that ending."""
        for ending in endings:
            if paths := self._fitting(ending):
                if near and HOLE not in ending:
                    paths = nearest({path: path for path in paths}, near)
                return [self._nodes[path] for path in paths], ending
        return [], ""


def _link(joined: Join, paths: _Paths, use: Rendering) -> list[tuple[int, int]]:
    """Returns each user with a template to which it hands its variables."""
    node, line, name = use.node, use.line, use.name.replace(HOLE, "*")
    is_computed = HOLE in use.name
    if is_computed and re.fullmatch(r"[*/]+(\.[\w*]+)*", name):
        if not use.is_optional:
            joined.unresolved(node, line, "template")
        return []
    targets, ending = paths.first(use.paths, use.near)
    if ending.startswith(FRAGMENT) and node in paths.templates and len(targets) > 1:
        # A layout leaves a place for each of its pages to fill, and depends on none of them.
        for page in targets:
            joined.link(page, node, 1, likely=True)
        joined.use(node, line, f"template:{name}", [node])
        return [(page, node) for page in targets]
    if use.paths:
        joined.use(node, line, f"template:{name}", targets, likely=is_computed, optional=use.is_optional)
    if not targets and use.guesses:
        targets, _ = paths.first(use.guesses, use.near)
        joined.use(node, line, f"template:**/{name}", targets, likely=True, optional=use.is_optional)
    return [(node, target) for target in targets]


def _link_functions(joined: Join, templates: Iterable[TemplateFile]) -> None:
    providers: dict[str, list[Provided]] = defaultdict(list)
    for each in joined.findings(Provided):
        providers[each.name].append(each)
    for template in templates:
        functions = dict(template.functions)
        for (variable, *_), line in template.reads:  # the code that renders it may give one of this name
            for each in providers.get(f"function {variable}", ()):
                joined.link(template.node, each.target, line, likely=True)
        for name, line in template.functions:
            found = providers.get(name, [])
            loaded = [each for each in found if not each.library or f"library {each.library}" in functions]
            # The settings may have every template load a library.
            joined.use(
                template.node, line, name, [each.target for each in loaded or found], likely=not loaded
            )
