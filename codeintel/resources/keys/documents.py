"""The keys in configuration files. Of a value, only the names of the keys that it reads are kept."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Final

from codeintel.languages.manifests import parsed
from codeintel.resources.keys.findings import ENVIRONMENT, Key

if TYPE_CHECKING:
    from codeintel.resources.files import SourceFile

# A dotted name, its first and last line, and its value.
Entry = tuple[str, int, int, str]

_MAX_NESTING: Final = 32
# With all of its value, in which a line of a private key could pass for another variable.
_VARIABLE: Final = re.compile(
    r"""(?msx) ^[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=[ \t]*
    (?: "(?:\\.|[^"\\])*+" | '[^']*' | -----BEGIN.*?(?:-----END|\Z) | (?:[^\n]*\\\r?\n)+[^\n]* )?"""
)
_PROPERTY: Final = re.compile(r"\s*([^\s#!=:\[][^\s=:\[]*)(.*)")


def variables(file: SourceFile) -> Iterator[Key]:
    """An action for a file such as `.env.example`."""
    text, position, line = file.content, 0, 1
    for found in _VARIABLE.finditer(text):
        position, line = found.start(), line + text.count("\n", position, found.start())
        yield Key(file.module, line, ENVIRONMENT, found[1])


def entries_in(file: SourceFile) -> Iterator[Entry]:
    """Of a file of properties, or else of YAML."""
    return (_properties if file.path.endswith(".properties") else _yaml_entries)(file.content)


def _properties(text: str) -> Iterator[Entry]:
    """The items of a list, such as `hosts[0]`, are its key's."""
    lines = enumerate(text.splitlines(), 1)
    for first, line in lines:
        if found := _PROPERTY.match(line):
            last, value = first, found[2]
            while value.endswith("\\"):
                last, more = next(lines, (last, ""))
                value = value[:-1] + more
            yield found[1], first, last, value


def _yaml_entries(text: str) -> Iterator[Entry]:
    """As far as the text is valid. Each value in a list is the list's. Aliases are not followed."""
    import yaml

    # For each open map, the key whose value is being read, if any. A list, and all in it, has an empty one.
    keys: list[str | None] = []
    first = 1
    with suppress(yaml.YAMLError):
        # A build fills in `@name@`, which is not YAML until then.
        for event in yaml.parse(text.replace("@", "_"), yaml.SafeLoader):
            line = event.start_mark.line + 1 if event.start_mark else first
            value: str = getattr(event, "value", "")
            if isinstance(event, yaml.CollectionStartEvent):
                keys.append(None if isinstance(event, yaml.MappingStartEvent) and "" not in keys else "")
                if len(keys) > _MAX_NESTING:
                    return
                continue
            if isinstance(event, yaml.NodeEvent) and keys and keys[-1] is None:
                keys[-1], first = value or "?", line
                continue
            if isinstance(event, yaml.NodeEvent | yaml.SequenceEndEvent):
                name = ".".join(key for key in keys if key and key != "<<")
                yield from [(name, first, line if value else first, value)] if name else ()
            if isinstance(event, yaml.CollectionEndEvent):
                keys.pop()
            if keys and keys[-1]:
                keys[-1] = None


def json_keys(text: str) -> Iterator[tuple[str, int]]:
    """Each dotted name and its line."""
    position, line = 0, 1

    def within(value: object, name: str, depth: int) -> Iterator[tuple[str, int]]:
        nonlocal position, line
        if not isinstance(value, dict) or depth > _MAX_NESTING:
            yield from [(name, line)] if name else ()
            return
        for key, inner in value.items():
            # The parser gives no places, but keys come in the order of the text.
            found = max(position, text.find(f'"{key}"', position))
            position, line = found + 1, line + text.count("\n", position, found + 1)
            yield from within(inner, f"{name}.{key}" if name else key, depth + 1)

    with suppress(ValueError):
        yield from within(parsed("settings.json", text.lstrip("\ufeff")), "", 0)
