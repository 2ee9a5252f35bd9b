"""Rebuild a corpus's truth file from a compiler or from a traced run of its tests.

python benchmarks/make_truth.py click goldmark

It needs uv, and by language: node; go; a JDK; gcc; rust-analyzer and RUST_SRC_PATH. The Python and Rust
oracles run the corpus's own code, so they need root, to take the network away with `unshare`.
"""

import argparse
import gzip
import json
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from accuracy.oracles import python_truth
from accuracy.oracles.packing import Fact, pack
from accuracy.truth import truth_file
from suite.corpora import CACHE, CORPORA, checkout, fetch
from suite.harness import BenchmarkError, output_of

ORACLES = Path(python_truth.__file__).parent
WORK = CACHE / ".oracle"
_LOOPBACK_ONLY = ("unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh")

Options = dict[str, Any]


def _facts(*command: object, cwd: Path, **variables: str) -> list[Fact]:
    return list(map(json.loads, output_of(*command, cwd=cwd, env=os.environ | variables).splitlines()))


def _python_with(name: str, *requirements: str) -> Path:
    folder = WORK / f"{name}.venv"
    if not folder.exists():
        output_of("uv", "venv", "-q", "--python", "3.11", folder)
    output_of("uv", "pip", "install", "-q", "--python", folder, *requirements)
    return folder / "bin/python"


def python(root: Path, options: Options) -> Iterable[Fact]:
    interpreter, trace = _python_with(root.name, *options["requires"]), root.with_name("trace.json")
    search_path = os.pathsep.join(str(root / folder) for folder in options["pythonpath"])
    variables = {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1", "PYTHONPATH": search_path}
    tracer = (interpreter, "-P", ORACLES / "python_trace.py", trace)
    output_of(*_LOOPBACK_ONLY, *tracer, *options["run"], cwd=root, env=os.environ | variables)
    return python_truth.facts(CACHE / root.name, json.loads(trace.read_bytes()))


def typescript(root: Path, options: Options) -> Iterable[Fact]:
    output_of("npm", "install", "--silent", "--prefix", WORK / "typescript", "typescript@5.6.3")
    return _facts(
        "node", ORACLES / "ts_truth.js", root, cwd=root, NODE_PATH=str(WORK / "typescript/node_modules")
    )


def go(root: Path, options: Options) -> Iterable[Fact]:
    return _facts(
        "go",
        "run",
        ORACLES / "go_truth.go",
        root,
        cwd=WORK,
        CGO_ENABLED="0",
        GOPROXY="off",
        GOTOOLCHAIN="local",
    )


def java(root: Path, options: Options) -> Iterable[Fact]:
    return _facts("java", ORACLES / "JavaTruth.java", root, *options["roots"], cwd=root)


def c(root: Path, options: Options) -> Iterable[Fact]:
    files = sorted(str(file.relative_to(root)) for pattern in options["files"] for file in root.glob(pattern))
    interpreter = _python_with("c", "libclang==18.1.1")
    return _facts(interpreter, ORACLES / "c_truth.py", *files, "--", *options["flags"], cwd=root)


def rust(root: Path, options: Options) -> Iterable[Fact]:
    interpreter = _python_with("rust", "tree-sitter==0.23.2", "tree-sitter-rust==0.23.2")
    return _facts(*_LOOPBACK_ONLY, interpreter, ORACLES / "rust_truth.py", *options["features"], cwd=root)


_BY_LANGUAGE: dict[str, Callable[[Path, Options], Iterable[Fact]]] = {
    oracle.__name__: oracle for oracle in (python, typescript, go, java, c, rust)
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "names", nargs="+", choices=[name for name, corpus in CORPORA.items() if corpus.truth]
    )
    WORK.mkdir(parents=True, exist_ok=True)
    for name in parser.parse_args().names:
        corpus = CORPORA[name]
        with checkout(fetch(corpus)) as root:
            facts = list(_BY_LANGUAGE[corpus.language](root, corpus.oracle))
        about = {"name": name, "language": corpus.language, "version": corpus.version, "truth": corpus.truth}
        lines = [json.dumps(row, separators=(",", ":")) + "\n" for row in (["meta", about], *pack(facts))]
        truth_file(name).write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
        print(f"{name}: {len(lines):,} rows")


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(f"make_truth.py: {error}")
