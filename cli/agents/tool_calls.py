"""Which files a coding agent's tool call is about to change. Each agent has its own names for them."""

import json
import re
from collections.abc import Iterator
from typing import Any, Final

from codeintel import CodeIntelError

_ARGUMENTS: Final = ("tool_input", "toolArgs", "tool_info")
_TOOL_NAMES: Final = ("tool_name", "toolName", "agent_action_name")
_PATH_KEY: Final = r"(?i)(file|notebook|absolute|relative|target)?_?(path|file|filename|uri)s?"
_PATCHED_FILE: Final = r"(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)"
_DIFF_KEY: Final = r"(?i)\w*(patch|diff)\w*|input|command|"  # under any other, a diff is a file's content
_DIFF_HEADING: Final = (
    r"(?m)^--- (?:a/)?([^\t\r\n]+).*\n\+\+\+ (?:b/)?([^\t\r\n]+).*\n@@|^rename (?:from|to) (.*\S)"
)


def read_call(data: bytes) -> tuple[dict[str, Any], list[str]]:
    """The event, and the files that it names: none for a tool that edits nothing."""
    try:
        event = json.loads(data)
        arguments = next((event[key] for key in _ARGUMENTS if key in event), event)
        if isinstance(arguments, str) and arguments.startswith("{"):
            arguments = json.loads(arguments)
        paths = list(dict.fromkeys(_paths_in(arguments)))
        if isinstance(event.get("cwd") or "", str) and (paths or any(map(event.get, _TOOL_NAMES))):
            return event, paths
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise CodeIntelError("expected a tool call on standard input, as JSON with `tool_input.file_path`")


def _paths_in(value: object, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, member in value.items():
            yield from _paths_in(member, name)
    elif isinstance(value, list):
        for member in value:
            yield from _paths_in(member, key)
    elif isinstance(value, str):
        if re.fullmatch(_PATH_KEY, key) and "\0" not in value:
            yield _path_of(value)
        elif "*** Begin Patch" in value:
            yield from re.findall(_PATCHED_FILE, value)
        elif re.fullmatch(_DIFF_KEY, key) and "\0" not in value:
            yield from (path for found in re.findall(_DIFF_HEADING, value) for path in found if path)


def _path_of(name: str) -> str:
    if not name.startswith("file:"):
        return name
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    return url2pathname(urlsplit(name).path).replace("\0", "")
