"""The templates that nothing renders."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.texts import is_page
from codeintel.analysis.liveness.results import TEMPLATE, DeadSymbol, Why
from codeintel.analysis.liveness.template_uses import ImplicitRendering
from codeintel.languages import family_of
from codeintel.model import globs
from codeintel.resources.joining import findings_of
from codeintel.resources.templates.findings import TemplateFile
from codeintel_graphstore.graph import USES
from codeintel_graphstore.model import EdgeKind, file_of, is_module, module_of
from codeintel_graphstore.records import source_order
from codeintel_graphstore.walks import closure


def unused_templates(code: Codebase, dead: Collection[int]) -> list[DeadSymbol]:
    """The dead ones and the uncertain ones, given the symbols that are dead."""
    if not any(is_page(file.path) for file in code.graph.files()):
        return []
    # One that is written in a string stands or falls with the code round it.
    written = findings_of(code.graph, TemplateFile)
    templates = {each.node: each for each in written if is_module(each.node) and is_page(each.path)}
    users: dict[int, set[int]] = defaultdict(set)
    used: dict[int, set[int]] = defaultdict(set)
    for node, template in code.graph.uses_of(templates, [*USES, EdgeKind.IMPORTS]):
        user = module if (module := module_of(file_of(node))) in templates and node in code.symbols else node
        users[template].add(user)
        used[user].add(template)

    def with_included(nodes: Iterable[int]) -> set[int]:
        return closure(nodes, lambda level: (each for node in level for each in used[node]))

    is_entry = globs.paths(*code.settings.entry_points)
    live = with_included(
        node
        for node, each in templates.items()
        if code.symbols[node].in_test_file
        or is_entry(each.path)
        or any(user not in templates and user not in dead for user in users[node])
    )
    unused = sorted((code.symbols[node] for node in templates.keys() - live), key=source_order)
    implicit = ImplicitRendering(code, unused, [templates[node].path for node in live], dead)
    reasons: dict[int, str] = {}
    kept = None
    # A template that may be used keeps those that it includes or names.
    while kept != (kept := with_included(reasons)):
        implicit.gone -= kept
        for each in (each for each in unused if each.node not in kept):
            if reason := implicit.reason(each, templates[each.node].family or family_of(each.language)):
                reasons[each.node] = reason
    found = []
    for each in unused:
        is_kept = each.node in kept
        own = (code.symbols[user] for user in users[each.node] if user in kept or not is_kept)
        user_name = min((user.qualname or user.path for user in own), default="")
        if is_kept:
            why, reason = Why.IMPLICIT, reasons.get(each.node) or f"reached only through {user_name}"
        else:
            why = Why.UNREACHABLE
            reason = f"used only by dead code: {user_name}" if user_name else "nothing renders it"
        place = each.id, each.path, 1, each.name, TEMPLATE, 1, each.end_line, each.end_line
        found.append(DeadSymbol(*place, why, reason, bool(user_name), []))
    return found
