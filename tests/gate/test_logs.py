"""Text output often lands in a CI log, where some lines are commands."""

from codeintel_cli.launch import run


def test_a_lesson_cannot_command_the_service(make_project, capsys):
    lesson = "- [pitfall] **##[error]Stop** — ::stop-commands::x\n  - applies_to: a.py\n"
    project = make_project({"a.py": "", ".lessons/a.md": lesson})
    assert run(["-C", str(project.root), "lessons", "for", "a.py"]) == 0
    output = capsys.readouterr().out
    assert "\\::stop-commands::x" in output
    assert "##[" not in output
