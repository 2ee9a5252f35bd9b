"""Check at length that an updated index equals a fresh one. Exits 1 on any difference.

python benchmarks/incremental.py edits path/to/django --edits 500
python benchmarks/incremental.py releases flask 2.3.3 3.0.0 3.0.3 3.1.0
"""

import argparse
import logging
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from suite.harness import fresh_graph_of, graph_of, scratch_copy, source_files

from codeintel import Project

# Lines that other files may depend on, in any language.
INTERFACE = re.compile(rb"\b(def|class|func|fn|function|import|export|use|return|public|extends)\b")
WORD = re.compile(rb"[A-Za-z_]\w{2,}")


def mutate(source: bytes, rng: random.Random) -> bytes:
    lines = source.splitlines(keepends=True) or [b"\n"]
    at = rng.choice([at for at, line in enumerate(lines) if INTERFACE.search(line)] or range(len(lines)))
    words = [word for word in WORD.findall(lines[at]) if not INTERFACE.match(word)]
    roll = rng.random()
    if roll < 0.5 and words:  # one name for another from the same file: a base, an import, a result
        lines[at] = lines[at].replace(rng.choice(words), rng.choice(WORD.findall(source)), 1)
    elif roll < 0.7 and words:  # a rename throughout the file that keeps its size
        word = rng.choice(words)
        return re.sub(rb"\b%s\b" % word, word[:-1] + b"_", source)
    else:
        lines[at] = rng.choice([b"", b"\n" + lines[at], b"(" + lines[at], lines[at] * 2])
    return b"".join(lines)


def random_edits(project: Project, count: int, every: int, seed: int) -> Iterator[str]:
    """Yields whenever it is time to compare."""
    rng = random.Random(seed)
    paths = [project.root / path for path in source_files(project, tests=False)]
    originals: dict[Path, bytes] = {}
    seconds = []
    for number in range(1, count + 1):
        roll = rng.random()
        if roll < 0.2 and originals:
            path = rng.choice(sorted(originals))
            path.write_bytes(originals.pop(path))
        else:
            path = rng.choice([path for path in paths if path.exists()])
            source = path.read_bytes()
            originals.setdefault(path, source)
            if roll < 0.25:
                path.unlink()
            elif roll < 0.3:
                path.replace(rng.choice(paths).with_name(path.name))
            else:
                path.write_bytes(mutate(source, rng))
        seconds.append(project.index().seconds)
        if number % every == 0 or number == count:
            yield f"{number} edits (median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s)"


def releases(project: Project, package: str, versions: list[str]) -> Iterator[str]:
    """Moves to each release a few files at a time, so that no step is large enough to link afresh."""
    for version in versions:
        with tempfile.TemporaryDirectory() as folder:
            install = [
                "install",
                "-q",
                "--no-deps",
                "--no-compile",
                "--only-binary=:all:",
                "--target",
                folder,
            ]
            subprocess.run([sys.executable, "-m", "pip", *install, f"{package}=={version}"], check=True)
            old, new = (
                {path.relative_to(top) for path in top.rglob("*.py")} for top in (project.root, Path(folder))
            )
            for number, path in enumerate(sorted(old | new), 1):
                if path in new:
                    (project.root / path).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(folder / path, project.root / path)
                else:
                    (project.root / path).unlink()
                if number % 10 == 0 and old:
                    project.index()
        yield f"{package} {version}"


class FailOnRebuild(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        raise SystemExit(f"an update gave way to a rebuild: {record.getMessage()}")


def compare_at_each(stops: Iterator[str], project: Project) -> bool:
    for stop in stops:
        updated, fresh = graph_of(project), fresh_graph_of(project.root)
        print(f"{stop}: {len(updated ^ fresh)} of {len(fresh):,} nodes and edges differ", flush=True)
        for label, rows in (("stale", updated - fresh), ("missing", fresh - updated)):
            for row in sorted(rows)[:10]:
                print(f"  {label}: {row}")
        if updated != fresh:
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    editing, replaying = modes.add_parser("edits"), modes.add_parser("releases")
    editing.add_argument("repository", type=Path)
    editing.add_argument("--edits", type=int, default=500)
    editing.add_argument("--compare-every", type=int, default=100)
    editing.add_argument("--seed", type=int, default=0)
    replaying.add_argument("package", help="a name on PyPI")
    replaying.add_argument("versions", nargs="+")
    arguments = parser.parse_args()
    logging.getLogger("codeintel").addHandler(FailOnRebuild())
    if arguments.mode == "edits":
        with scratch_copy(arguments.repository) as root:
            project = Project(root)
            stops = random_edits(project, arguments.edits, arguments.compare_every, arguments.seed)
            return not compare_at_each(stops, project)
    with tempfile.TemporaryDirectory() as folder:
        project = Project(folder)
        return not compare_at_each(releases(project, arguments.package, arguments.versions), project)


if __name__ == "__main__":
    sys.exit(main())
