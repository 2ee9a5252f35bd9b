"""What a change to a file's top-level code does: the names it rebinds, and whether it runs on import."""

import re
import sys
from collections.abc import Hashable, Iterator
from typing import Final

from codeintel.changes import comparable, file_uses
from codeintel.changes.results import ANY_NAME, SymbolChange
from codeintel.indexing.outline import Outlined
from codeintel.languages.tokens import is_shape
from codeintel.languages.traits import traits_of
from codeintel.model.blocks import FILE, Blocks
from codeintel_graphstore.model import Kind, Mark

_IMPORTED_FOR_EFFECT: Final = ("readline", "rlcompleter", "site")


def describe_top_level(old: Outlined, new: Outlined, change: SymbolChange) -> None:
    before, after = (comparable.imported_names(module.file.facts) for module in (old, new))
    differing = {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}
    names = {name if comparable.is_name(name) else ANY_NAME for name in differing}
    ours, theirs = _other_than_imports(old), _other_than_imports(new)
    # A second assignment or a `.append` is top-level code, not part of the variable's definition.
    variables = {
        definition.name
        for module in (old, new)
        for definition in module.file.facts.definitions[1:]
        if definition.parent == 0 and definition.kind not in (*Kind.CALLABLE, Kind.CLASS)
    }
    words = {token.decode(errors="replace") for statement in set(ours) ^ set(theirs) for token in statement}
    change.rebound = sorted(names | (variables & words))
    # An import that binds nothing, or a name that the file does not use, may be there for its effects.
    imports = [set(_statements(module.own_tokens)).difference(ours, theirs) for module in (old, new)]
    idle = file_uses.unused(old.file.facts, before.keys() - after.keys())
    idle |= file_uses.unused(new.file.facts, after.keys() - before.keys())
    harmless = [each for each in imports[0] ^ imports[1] if _is_harmless_import(each)]
    idle -= {token.decode(errors="replace") for statement in harmless for token in statement}
    is_for_effect = bool(idle) or (not differing and bool((imports[0] ^ imports[1]).difference(harmless)))
    # What a lost wildcard supplied can't be told, and a `global` import serves other files too.
    is_contained = (
        traits_of(new.file.language.name).imports_only_name
        and not any(
            lost - after.get(name, set()) for name, lost in before.items() if not comparable.is_name(name)
        )
        and not any(b"global" in statement for statement in imports[0] ^ imports[1])
    )
    change.runs_on_import = ours != theirs or (is_for_effect and not is_contained)
    unchanged = {content for _, content in _blocks(old)}
    change.edited_blocks = [line for line, content in _blocks(new) if content not in unchanged]


def _blocks(module: Outlined) -> Iterator[tuple[int, Hashable]]:
    """A line of each block of tests, and all that is its own: its text, and its place among the others."""
    file = module.file
    for blocks in (Blocks(text) for _, kind, text, _ in file.facts.marks if kind == Mark.BLOCKS):
        own: list[list[bytes]] = [[] for _ in blocks.all]
        for number, line in enumerate(file.data.split(b"\n"), 1):
            if blocks.all[at := blocks.at(number)].is_test or line.strip():
                own[at].append(line)
        own[FILE] += re.findall(rb"\.only\b|\.mock\(.*", file.data)  # these act on the whole file
        for at, block in enumerate(blocks.all):
            sharing = tuple(blocks.keys[each] for each in blocks.with_shared_state([at]))
            yield block.line if at else FILE, (sharing, *own[at])


def _other_than_imports(module: Outlined) -> list[tuple[bytes, ...]]:
    imports = traits_of(module.file.language.name).import_nodes
    others = (each for each in _statements(module.own_tokens) if not any(word in each[0] for word in imports))
    return [each for each in others if not _is_harmless_import(each)]


def _is_harmless_import(statement: tuple[bytes, ...]) -> bool:
    """One that is only for a type checker, or that takes names from Python's own library."""
    kinds = {token[1:] for token in statement if is_shape(token) and token.endswith(b"_statement")}
    first, *rest = [token.decode(errors="replace") for token in statement if not is_shape(token)] or [""]
    if first == "if":
        is_guarded = "TYPE_CHECKING :" in " ".join(rest[:4]) and not {"not", "else", "elif"} & {*rest}
        return is_guarded and all(b"import" in kind for kind in kinds - {b"if_statement"})
    if rest[:1] == ["type"]:
        return first == "import" and rest[1:2] != ["from"]
    is_plain = (first == "from" and bool(rest)) or (first == "import" and len(rest) == 1)
    return is_plain and rest[0] in sys.stdlib_module_names and rest[0] not in _IMPORTED_FOR_EFFECT


def _statements(tokens: list[bytes]) -> Iterator[tuple[bytes, ...]]:
    depth = start = 0
    for at, token in enumerate(tokens, 1):
        if is_shape(token):
            depth += 1 if len(token) > 1 else -1
        if depth == 0:
            yield tuple(tokens[start:at])
            start = at
