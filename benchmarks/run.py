"""Measure speed and accuracy beside the peers, add the figures to results.json, and rewrite the pages.

python benchmarks/run.py
python benchmarks/run.py --tasks page
python benchmarks/run.py --corpora django --tasks cold edit --peers optave-lean --runs 5
python benchmarks/run.py --corpora path/to/repository --results mine.json
"""

import argparse
import compileall
import contextlib
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from suite import queries
from suite.corpora import CORPORA, Corpus, fetch
from suite.harness import PACKAGES, BenchmarkError, commit_all, folder_of, scratch_copy
from suite.results import PUBLISHED, Results
from suite.sampling import US, Pace, Standings
from suite.tools import PEERS

INDEXING = ("cold", "refresh", "edit", "switch")
INTERFACES = ("cli", "api", "mcp")
SPEED = (*INDEXING, *INTERFACES, "scaling")
ACCURACY = ("graph", "selection", "dead")
GROUPS = {"indexing": INDEXING, "queries": INTERFACES, "speed": SPEED, "accuracy": ACCURACY, "page": ()}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--corpora", nargs="+", metavar="NAME", help=f"folders, or any of: {' '.join(CORPORA)}")
    add("--tasks", nargs="+", choices=[*SPEED, *ACCURACY, *GROUPS], help="`page` alone measures nothing")
    add("--queries", nargs="+", choices=queries.NAMES, default=queries.NAMES)
    add("--peers", nargs="*", choices=[*PEERS, "vulture"], help="with no names, we run alone")
    add("--no-floor", action="store_true", help="leave out the bare parse")
    add("--runs", type=int, default=3, help="times are medians of this many (default: %(default)s)")
    add(
        "--patience",
        type=float,
        default=10,
        metavar="S",
        help="a tool stops repeating a task after this long",
    )
    add("--results", type=Path, default=PUBLISHED, help="with another file, the tables are printed instead")
    add("--mistakes", type=int, default=0, metavar="N", help="show this many of each sort that we make")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    for name in options.corpora or ():
        if name not in CORPORA and not Path(name).is_dir():
            parser.error(f"`{name}` is neither a folder nor one of: {' '.join(CORPORA)}")
        if name not in CORPORA and options.results == PUBLISHED:
            parser.error("give --results FILE with a folder: only pinned corpora are published")
    return options


def tasks_for(corpus: Corpus | None, options: argparse.Namespace) -> list[str]:
    """What was asked for by name is done if it can be; the rest is as corpora.toml says."""
    asked = options.tasks or ["speed", "accuracy"]
    tasks = {task for name in asked for task in GROUPS.get(name, [name])}
    if corpus and corpus.race is None and not options.corpora:
        tasks -= set(SPEED)
    if not (corpus and corpus.scaling) and not (options.corpora and "scaling" in asked):
        tasks.discard("scaling")
    if not corpus or corpus.truth != "runtime":
        tasks -= {"selection", "dead"} if corpus and corpus.truth else set(ACCURACY)
    return [task for task in (*SPEED, *ACCURACY) if task in tasks]


def byte_compile() -> None:
    """As an install does. Otherwise a checkout may compile its modules in every timed run."""
    for package in PACKAGES:
        compileall.compile_dir(folder_of(package), quiet=1)


@contextlib.contextmanager
def repository_of(name: str) -> Iterator[Path]:
    if name in CORPORA:
        yield fetch(CORPORA[name])
    else:
        with scratch_copy(Path(name), history=False) as copy:
            commit_all(copy, name)
            yield copy


def time_tasks(
    repository: Path, tasks: list[str], peers: list[str], options: argparse.Namespace
) -> Iterator[tuple[str, Standings]]:
    from suite.asking import time_queries
    from suite.race import race_on
    from suite.scaling import scaling

    pace = Pace(options.runs, options.patience)
    if set(tasks) & {*INDEXING, *INTERFACES}:
        with race_on(repository, [PEERS[name] for name in peers if name in PEERS], pace) as race:
            if "cold" in tasks:
                yield "cold", race.cold(floor=not options.no_floor)
            for task, update in (("refresh", race.refresh), ("edit", race.edit), ("switch", race.switch)):
                if task in tasks:
                    yield task, update()
            if set(tasks) & set(INTERFACES):
                yield from time_queries(race, tasks, options.queries)
                chosen = race.scenario
                subjects = (chosen.leaf.id, chosen.typical.function.id, chosen.hub.id)
                yield "subjects", {US: dict(zip(queries.IMPACTS, subjects, strict=True))}
            yield "extent", {US: race.extent()}
    if "scaling" in tasks:
        yield "scaling", scaling(repository, pace)


def measure(name: str, options: argparse.Namespace, results: Results) -> None:
    from accuracy.scoring import score_tasks

    corpus = CORPORA.get(name)
    tasks = tasks_for(corpus, options)
    if not tasks:
        return
    label = name if corpus else Path(name).resolve().name
    usual = corpus.race if corpus and corpus.race is not None else ["optave", "optave-lean"]
    started = time.monotonic()
    with repository_of(name) as repository:
        timed = time_tasks(repository, tasks, usual if options.peers is None else options.peers, options)
        scored = score_tasks(name, repository, tasks, options.peers, options.mistakes)
        for outcomes in (timed, scored):
            for task, standings in outcomes:
                results.record(label, task, standings, keep_others=task in ACCURACY)
                done = (f"{tool} {f['wall']:.3f} s" if "wall" in f else tool for tool, f in standings.items())
                print(
                    f"{time.monotonic() - started:4.0f} s  {label} {task}: {', '.join(done)}", file=sys.stderr
                )


def main() -> int:
    from suite import report

    options = parse_options()
    results = Results(options.results)
    byte_compile()
    status = 0
    try:
        for name in options.corpora or CORPORA:
            try:
                measure(name, options, results)
            except BenchmarkError as error:
                print(f"{name}: {error}", file=sys.stderr)
                status = 2
    finally:
        if options.results == PUBLISHED:
            report.publish(results)
        else:
            print(report.tables_alone(results))
    return status


if __name__ == "__main__":
    sys.exit(main())
