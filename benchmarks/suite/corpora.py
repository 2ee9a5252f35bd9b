"""Pinned releases, fetched through package managers, each into a git repository of one commit."""

import contextlib
import json
import os
import re
import shutil
import sys
import tarfile
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from suite.harness import BenchmarkError, commit_all, git, output_of

CACHE = Path(os.environ.get("CODEINTEL_CORPORA") or Path.home() / ".cache/codeintel-corpora").resolve()


@dataclass(frozen=True)
class Corpus:
    """A table of corpora.toml, which explains the keys."""

    name: str
    language: str
    source: str
    package: str
    version: str
    inner: str | None = None
    subdir: str | None = None
    keep: list[str] | None = None
    drop: list[str] | None = None
    race: list[str] | None = None
    scaling: bool = False
    truth: str | None = None
    oracle: dict[str, Any] = field(default_factory=dict)


CORPORA = {
    name: Corpus(name, **table)
    for name, table in tomllib.loads((Path(__file__).parents[1] / "corpora.toml").read_text("utf-8")).items()
}


def fetch(corpus: Corpus) -> Path:
    """The corpus's folder in the cache, which nothing may edit."""
    home = CACHE / corpus.name
    stamp = home / ".git/corpus-pin"
    pin = json.dumps([corpus.source, corpus.package, corpus.version, corpus.subdir, corpus.keep, corpus.drop])
    if stamp.exists() and stamp.read_text() == pin:
        return home
    if home.exists() and not stamp.exists():
        raise BenchmarkError(f"{home} was not made by the benchmarks; move it, or set CODEINTEL_CORPORA")
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE, prefix=".fetching-") as folder:
        downloads = Path(folder, "downloads")
        downloads.mkdir()
        tree = _unpack(_SOURCES[corpus.source](corpus, downloads), Path(folder, "package"))
        if corpus.inner:
            tree = _unpack(tree / corpus.inner, Path(folder, "inner"))
        tree = _trim(corpus, tree)
        commit_all(tree, f"{corpus.name} {corpus.version}", ignored_too=True)
        (tree / ".git/corpus-pin").write_text(pin)
        shutil.rmtree(home, ignore_errors=True)
        return tree.rename(home)


@contextlib.contextmanager
def checkout(repository: Path) -> Iterator[Path]:
    """A working tree that a tool may index and a benchmark may edit."""
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        root = Path(folder, repository.name).resolve()
        git(repository, "clone", "-q", "--shared", repository, root)
        yield root


def _pip(corpus: Corpus, downloads: Path, *options: str) -> Path:
    wanted = f"{corpus.package}=={corpus.version}"
    output_of(sys.executable, "-m", "pip", "download", "--no-deps", "-d", downloads, *options, wanted)
    return next(downloads.iterdir())


def _sdist(corpus: Corpus, downloads: Path) -> Path:
    return _pip(corpus, downloads, "--no-binary", corpus.package)


def _wheel(corpus: Corpus, downloads: Path) -> Path:
    return _pip(corpus, downloads, "--only-binary", ":all:", "--python-version", "3.13")


def _npm(corpus: Corpus, downloads: Path) -> Path:
    output_of("npm", "pack", "--silent", f"{corpus.package}@{corpus.version}", cwd=downloads)
    return next(downloads.glob("*.tgz"))


def _debian_source(corpus: Corpus, downloads: Path) -> Path:
    _apt(downloads, "source", "--download-only", "--only-source", f"{corpus.package}={corpus.version}")
    return next(path for path in downloads.glob("*.orig.tar.*") if path.suffix != ".asc")


def _debian_binary(corpus: Corpus, downloads: Path) -> Path:
    _apt(downloads, "download", f"{corpus.package}={corpus.version}")
    return next(downloads.glob("*.deb"))


_SOURCES: dict[str, Callable[[Corpus, Path], Path]] = {
    "sdist": _sdist,
    "wheel": _wheel,
    "npm": _npm,
    "debian": _debian_source,
    "deb": _debian_binary,
}


def _apt(downloads: Path, *words: str) -> None:
    """apt-get on a private copy of the source lists, so that the system's state is untouched."""
    state = CACHE / ".apt"
    places = {
        "Etc::SourceList": "none.list",
        "Etc::SourceParts": "parts",
        "State::Lists": "lists",
        "Cache": "cache",
    }
    apt = ["apt-get", *(f"-oDir::{key}={state / name}" for key, name in places.items())]
    if not (state / "ready").exists():
        for folder in ("parts", "lists/partial", "cache"):
            (state / folder).mkdir(parents=True, exist_ok=True)
        (state / "none.list").touch()
        for file in (*Path("/etc/apt").glob("sources.list"), *Path("/etc/apt/sources.list.d").glob("*")):
            text = re.sub(r"(?m)^deb\s(.*)", r"deb \1\ndeb-src \1", file.read_text())
            if "debian" in text:
                (state / "parts" / file.name).write_text(re.sub(r"(?m)^Types:.*", "Types: deb deb-src", text))
        output_of(*apt, "update")
        (state / "ready").touch()
    output_of(*apt, *words, cwd=downloads)


def _unpack(archive: Path, folder: Path) -> Path:
    """Returns the folder that holds the contents, past an archive's single top folder."""
    if archive.suffix == ".deb":
        output_of("dpkg-deb", "--extract", archive, folder)
    elif archive.suffix in (".whl", ".zip"):
        shutil.unpack_archive(archive, folder, "zip")
    else:
        with tarfile.open(archive) as tar:
            tar.extractall(folder, (m for m in tar if m.isfile() or m.isdir()), filter="data")
    top = list(folder.iterdir())
    return top[0] if len(top) == 1 else folder


def _trim(corpus: Corpus, tree: Path) -> Path:
    if corpus.subdir:
        tree = next(tree.glob(corpus.subdir))
    unwanted = [path for path in tree.iterdir() if corpus.keep and path.name not in corpus.keep]
    for path in {
        *unwanted,
        *(path for pattern in [".git", *(corpus.drop or [])] for path in tree.glob(pattern)),
    }:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    return tree
