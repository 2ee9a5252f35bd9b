import json
import sys

from codeintel import Project
from codeintel_cli.agents.events import projects_of, read_event
from codeintel_cli.agents.shell_hook import answer_shell, command_in


def hook(project: Project) -> None:
    """Answer a coding agent's hook.

    It reads the agent's tool call as JSON on stdin. Before an edit it gives the lessons on that code, and
    afterwards it says what broke. Before a shell command that can't be undone, it asks for a person.

    It never blocks an edit. Agents take exit code 2 as a refusal, so on an error it exits with 1.

    Example: echo '{"tool_input": {"file_path": "app/locks.py"}}' | codeintel hook
    """
    event, projects = read_event(sys.stdin.buffer.read()), projects_of(project)
    shell = command_in(event)
    answer = answer_shell(projects, event, *shell) if shell else None
    # A command may be a patch, which has lessons.
    if answer is None and (not shell or "*** Begin Patch" in shell[0] or "\n+++ " in shell[0]):
        from codeintel_cli.agents.edit_hook import answer_edit

        answer = answer_edit(projects, event)
    if answer is not None:
        print(json.dumps(answer))
