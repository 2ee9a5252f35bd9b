"""From selected tests to the command lines that run them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Final

from codeintel.features.tests.catalogue import Catalogue, Run
from codeintel.features.tests.report import Command
from codeintel.languages.runner import Chosen, Runner

# Past this, whole files are named: Windows takes 32,000 characters in a command line.
MAX_NAMED_TESTS: Final = 200


def commands_for(catalogue: Catalogue, runs: Iterable[Run], only: str | None) -> list[Command]:
    """One for each runner with tests to run. If there is none, one that runs nothing."""
    names: dict[str, list[str]] = defaultdict(list)
    for run in runs:
        names[run.path].append(run.name)
    commands = [_command(catalogue, runner, paths, names) for runner, paths in _by_runner(catalogue, names)]
    if commands:
        return commands
    usual = [runner for runner, _ in _by_runner(catalogue, catalogue.by_path)] or catalogue.runners()[:1]
    idle = [runner for runner in catalogue.runners() if runner.name == only][:1] or usual
    return [Command(runner.name, runner.command, list(runner.nothing), 0) for runner in idle]


def run_elsewhere(catalogue: Catalogue, paths: Collection[str]) -> set[str]:
    """The files that no command in the root can run."""
    here = {
        path for runner, own in _by_runner(catalogue, paths) for path in own if runner.runs_from_root(path)
    }
    return set(paths) - here


def _by_runner(catalogue: Catalogue, paths: Iterable[str]) -> list[tuple[Runner, list[str]]]:
    """Two languages may share a runner."""
    groups: dict[str, tuple[Runner, list[str]]] = {}
    for path in paths:
        if (file := catalogue.file(path)) and (runner := catalogue.runner_of(file)):
            groups.setdefault(runner.name, (runner, []))[1].append(path)
    return list(groups.values())


def _command(catalogue: Catalogue, runner: Runner, paths: list[str], names: dict[str, list[str]]) -> Command:
    partial = {path for path in paths if len(names[path]) < len(catalogue.by_path[path]) and all(names[path])}
    if sum(len(names[path]) for path in partial) > MAX_NAMED_TESTS:
        partial = set()
    chosen = [Chosen(path, tuple(dict.fromkeys(names[path])) if path in partial else ()) for path in paths]
    return Command(
        runner.name, runner.command, runner.arguments(chosen), sum(len(names[path]) for path in paths)
    )
