import json
import sys
from pathlib import Path

from codeintel import CodeIntelError, Project
from codeintel.analysis.targets import UnknownTargetError
from codeintel.lessons.anchor_index import open_anchor_index
from codeintel.lessons.lookup import per_file
from codeintel_cli.agents.answers import DEFAULT_BUDGET, clip
from codeintel_cli.console.terminal import warn
from codeintel_cli.formats import render
from codeintel_cli.views.lessons import lessons_for


def hook(project: Project) -> int:
    """For a coding agent's pre-edit hook: read the tool call as JSON, and answer with its file's lessons.

    It never blocks an edit: where other commands exit 2, which would, it exits 1.

    Example: echo '{"tool_input": {"file_path": "app/locks.py"}}' | codeintel hook
    """
    try:
        event = json.load(sys.stdin.buffer)
        named = event["tool_input"].get("file_path") or event["tool_input"]["notebook_path"]
        file = Path(project.root, event.get("cwd", ""), named).resolve()
    except (ValueError, LookupError, TypeError, AttributeError):
        warn("expected a JSON object with `tool_input.file_path` on standard input", "error")
        return 1
    try:
        context = _lessons_on(project, file)
    except (CodeIntelError, OSError) as error:
        warn(str(error), "error")
        return 1
    if context:
        answer = {"hookEventName": event.get("hook_event_name", "PreToolUse"), "additionalContext": context}
        print(json.dumps({"hookSpecificOutput": answer}))
    return 0


def _lessons_on(project: Project, file: Path) -> str:
    if not file.is_relative_to(project.root):
        return ""
    path = file.relative_to(project.root).as_posix()
    try:
        found = project.lessons_for(path)
    except UnknownTargetError:
        # A file that is about to be made has the lessons of its folders and of the globs that match it.
        with open_anchor_index(project) as placements:
            found = per_file(placements, [], [path], None)
    return clip(render(lessons_for, found, "text"), DEFAULT_BUDGET) if found.lessons else ""
