"""From selected tests to the command lines that run them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Final

from codeintel.features.tests.catalogue import Catalogue, Run
from codeintel.features.tests.report import Command
from codeintel.languages.runner import Chosen, Launch, Runner

# Past this, whole files are named: Windows takes 32,000 characters in a command line.
MAX_NAMED_TESTS: Final = 200


def commands_for(catalogue: Catalogue, runs: Iterable[Run], only: str | None) -> list[Command]:
    """One for each way that a runner must be started. If there is none, one that runs nothing."""
    names: dict[str, list[str]] = defaultdict(list)
    for run in runs:
        names[run.path].append(run.name)
    commands = []
    for runner, paths in _by_runner(catalogue, names):
        by_launch: dict[Launch, list[str]] = defaultdict(list)
        for path in paths:
            by_launch[runner.launch(path)].append(path)
        commands += [
            _command(catalogue, runner, launch, {path: names[path] for path in own})
            for launch, own in by_launch.items()
        ]
    if commands:
        return commands
    usual = [runner for runner, _ in _by_runner(catalogue, catalogue.by_path)] or catalogue.runners()[:1]
    usual = [runner for runner in usual if not runner.is_extra] or usual
    idle = [runner for runner in catalogue.runners() if runner.name == only][:1] or usual
    return [_idle_command(catalogue, runner) for runner in idle]


def _idle_command(catalogue: Catalogue, runner: Runner) -> Command:
    """A runner that is started by a path may exist only in the folder of its project."""
    if "/" not in (program := runner.command.split()[0]) or (runner.root / program).exists():
        return Command(runner.name, runner.command, list(runner.nothing), 0)
    own = (paths for each, paths in _by_runner(catalogue, catalogue.by_path) if each.name == runner.name)
    folder = min((runner.launch(path).folder for path in next(own, ())), default="")
    return Command(runner.name, _run_in(folder, runner.command), list(runner.nothing), 0, folder)


def _run_in(folder: str, command: str) -> str:
    return f"cd {_quoted(folder)} && {command}" if folder else command


def left_out(catalogue: Catalogue, paths: Iterable[str]) -> dict[str, list[str]]:
    """The files that no command may name, by the reason."""
    by_reason: dict[str, list[str]] = defaultdict(list)
    for runner, own in _by_runner(catalogue, sorted(paths)):
        for path in own:
            if reason := runner.why_left_out(path):
                by_reason[reason].append(path)
    return by_reason


def _by_runner(catalogue: Catalogue, paths: Iterable[str]) -> list[tuple[Runner, list[str]]]:
    """Two languages may share a runner."""
    groups: dict[str, tuple[Runner, list[str]]] = {}
    for path in paths:
        if (file := catalogue.file(path)) and (runner := catalogue.runner_of(file)):
            groups.setdefault(runner.name, (runner, []))[1].append(path)
    return list(groups.values())


def _command(catalogue: Catalogue, runner: Runner, launch: Launch, names: dict[str, list[str]]) -> Command:
    partial = {path for path, own in names.items() if len(own) < len(catalogue.by_path[path]) and all(own)}
    if sum(len(names[path]) for path in partial) > MAX_NAMED_TESTS:
        partial = set()
    chosen = [Chosen(path, tuple(dict.fromkeys(names[path])) if path in partial else ()) for path in names]
    command = launch.command or runner.command
    return Command(
        runner.name,
        _run_in(launch.folder, command),
        [*launch.options, *runner.arguments(chosen)],
        sum(map(len, names.values())),
        launch.folder,
        command == runner.command,
    )


def _quoted(folder: str) -> str:
    from shlex import quote

    return quote(f"./{folder}" if folder.startswith("-") else folder)
