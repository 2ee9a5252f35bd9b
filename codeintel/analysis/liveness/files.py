"""The files that hold nothing but dead code."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Final

from codeintel.analysis.implicit.codebase import Codebase
from codeintel.analysis.implicit.rules import implicit_uses
from codeintel.analysis.implicit.uses import Strength
from codeintel.analysis.liveness.results import DeadFile
from codeintel.model.facts import Use, decode_facts, in_fours
from codeintel_graphstore.graph import ALL_KINDS
from codeintel_graphstore.model import file_of, is_module, module_of
from codeintel_graphstore.records import Symbol
from codeintel_graphstore.walks import closure

# These act on their package merely by being there.
_PACKAGE_FILE: Final = r"(^|/)(__init__|__main__|mod|lib|package-info|module-info)\.\w+$"
_DIRECTIVE: Final = (
    rb'\b_\s+"|//go:|\bglobal using\b|\[(assembly|module):|\bdeclare (global|module)\b|\A#!|/// <reference'
)


def dead_files(code: Codebase, dead: Collection[int]) -> list[DeadFile]:
    """`dead` has the templates too."""
    inside: dict[int, list[int]] = defaultdict(list)
    for node, symbol in code.symbols.items():
        if symbol.parent:
            inside[module_of(file_of(node))].append(node)
    modules = [code.symbols[module] for module, own in inside.items() if all(node in dead for node in own)]
    modules = [each for each in modules if _is_inert(code, each)]
    files = {each.node for each in modules}
    files -= {use.symbol.node for use in implicit_uses(code, modules, Strength.POSSIBLE, thorough=True)}
    files -= {module_of(file_of(each.node)) for each in code.graph.resources()}
    needs: dict[int, set[int]] = defaultdict(set)
    for user, used in code.graph.uses_of(
        [node for each in files for node in (each, *inside[each])], ALL_KINDS
    ):
        if user not in dead:
            needs[module_of(file_of(user))].add(module_of(file_of(used)))
    kept: set[int] = closure(needs.keys() - files, lambda level: (e for user in level for e in needs[user]))
    files -= kept
    found = (code.symbols[node] for node in {*files, *filter(is_module, dead)})
    return [DeadFile(each.path, each.end_line) for each in sorted(found, key=lambda each: each.path)]


def _is_inert(code: Codebase, module: Symbol) -> bool:
    """Whether its top level only imports and defines."""
    if re.search(_PACKAGE_FILE, module.path) or re.search(_DIRECTIVE, code.texts.read(module.path)):
        return False
    uses = decode_facts(code.graph.facts(file_of(module.node)) or b"").uses
    return all(owner or use == Use.IMPORT for owner, _, use, _ in in_fours(uses))
