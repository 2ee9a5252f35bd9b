"""From selected tests to the command lines that run them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Final

from codeintel.features.tests.catalogue import Catalogue, Run
from codeintel.features.tests.report import Command
from codeintel.languages.runner import MAX_NAMED_TESTS, Chosen, Launch, Runner
from codeintel.model.blocks import Block
from codeintel_graphstore.model import module_of

# So many of the first tests run before all others, if the commands have over twice as many.
LEADING_TESTS: Final = 10


def commands_for(catalogue: Catalogue, runs: Iterable[Run], only: str | None) -> list[Command]:
    """One for each way that a runner must be started. If there is none, one that runs nothing.

    The runs come in the order in which they should be run.
    """
    runs = list(runs)
    by_path = _by_path(runs)
    commands: list[Command] = []
    for runner, paths in _by_runner(catalogue, by_path):
        by_launch: dict[Launch, dict[str, list[Run]]] = defaultdict(dict)
        for path in paths:
            by_launch[runner.launch(path)][path] = by_path[path]
        for launch, own in by_launch.items():
            leading = [run for run in runs[:LEADING_TESTS] if run.path in own]
            command = _command(catalogue, runner, launch, own, leading)
            if leading and len(runs) > 2 * LEADING_TESTS:
                first = _command(catalogue, runner, launch, _by_path(leading), leading).arguments
                starts_so = runner.keeps_order and not commands and command.arguments[: len(first)] == first
                command.first_arguments = [] if starts_so or first == command.arguments else first
            commands.append(command)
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
        if runner := catalogue.runner_at(path):
            groups.setdefault(runner.name, (runner, []))[1].append(path)
    return list(groups.values())


def _by_path(runs: Iterable[Run]) -> dict[str, list[Run]]:
    by_path: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        by_path[run.path].append(run)
    return by_path


def _command(
    catalogue: Catalogue, runner: Runner, launch: Launch, by_path: dict[str, list[Run]], leading: list[Run]
) -> Command:
    chosen: dict[str, Chosen] = {}
    room = MAX_NAMED_TESTS  # the first files get it
    for path, runs in by_path.items():
        is_part = len(runs) < len(catalogue.by_path[path]) and len(runs) <= room
        room -= len(runs) if is_part else 0
        chosen[path] = _chosen(catalogue, path, runs if is_part else catalogue.by_path[path])
    # A test can't be put before the rest of a whole file: pytest would run it twice, or in the file's order.
    early = [
        chosen[run.path]._replace(tests=(run.name,) if chosen[run.path].tests else ()) for run in leading
    ]
    command = launch.command or runner.command
    return Command(
        runner.name,
        _run_in(launch.folder, command),
        [*launch.options, *runner.arguments([*(early if runner.keeps_order else ()), *chosen.values()])],
        sum(map(len, by_path.values())),
        launch.folder,
        command == runner.command,
    )


def _chosen(catalogue: Catalogue, path: str, runs: list[Run]) -> Chosen:
    file = catalogue.file(path)
    assert file is not None
    chains: tuple[list[Block], ...] = ()
    if blocks := catalogue.blocks.get(module_of(file.id)):
        by_block, wanted = catalogue.by_block[module_of(file.id)], set(runs)
        tests = blocks.with_shared_state(at for at, run in by_block.items() if run in wanted)
        runs, chains = [by_block[at] for at in tests], tuple(map(blocks.around, blocks.covering(tests)))
    names = tuple(dict.fromkeys(run.name for run in runs))
    is_whole = len(runs) == len(catalogue.by_path[path])
    if not all(names) or (is_whole and file.state != "ok"):  # it has tests that are not known
        return Chosen(path)
    return Chosen(path, () if is_whole else names, names, chains)


def _quoted(folder: str) -> str:
    from shlex import quote

    return quote(f"./{folder}" if folder.startswith("-") else folder)
