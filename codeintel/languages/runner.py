"""What a language tells test selection: which runner takes a test file, and in what words.

Each language folder has a `runner.py` with `RUNNERS`, the preferred one first. It is loaded by
queries, so it imports no grammar.
"""

from __future__ import annotations

import os
import posixpath
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, Final, NamedTuple

from codeintel.model.paths import folders_up

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from codeintel.model.blocks import Block

NO_SUCH_TEST: Final = "codeintel-selected-no-tests"  # a filter that matches nothing
# Past this, whole files are named: Windows takes 32,000 characters in a command line.
MAX_NAMED_TESTS: Final = 200


class Chosen(NamedTuple):
    """What is to be run of one file."""

    path: str
    # The qualified names of its tests, such as "TestCart.test_total". An inherited test is named
    # under the class that runs it. Empty means the whole file.
    tests: tuple[str, ...] = ()
    # For a runner with one filter for all files, which must then name the tests of a whole file too.
    known: tuple[str, ...] = ()  # `tests`, or all that are known in the file
    # Where tests are blocks, those that hold `known`, each after the groups round it. Empty if the file
    # makes tests that are in none.
    blocks: tuple[Sequence[Block], ...] = ()


class Launch(NamedTuple):
    """How a runner is started for a test file. Files that are started alike share one command."""

    folder: str = ""  # the working folder, from the root
    command: str = ""  # in place of `Runner.command`, such as "mvn verify"
    options: tuple[str, ...] = ()  # before the other arguments, such as "-tags=integration"


class Runner:
    name: ClassVar[str]  # as `--runner` takes it
    command: str  # what a person types before the arguments
    # Arguments that run no test and succeed, since no arguments at all would run everything.
    nothing: ClassVar[tuple[str, ...]]
    # Patterns for the names of files that the runner loads before every test in their folder and
    # below, unasked: conftest.py, spec_helper.rb.
    set_up_files: ClassVar[tuple[str, ...]] = ()
    # Whether the test files of a folder are built and started together, as in Go.
    runs_whole_folders: ClassVar[bool] = False
    # Whether it runs tests in the order of its arguments. It may then be given a file more than once.
    keeps_order: ClassVar[bool] = False
    # Whether it is a second runner beside the project's usual one, as those of browser tests are.
    is_extra: ClassVar[bool] = False
    # Whether `holds_more_tests` can ever say so. It is asked of every file, not only of test code.
    has_configured_tests: ClassVar[bool] = False
    # Words that show a test to start programs, and so perhaps one of the project's own.
    launchers: ClassVar[tuple[bytes, ...]] = (
        *(b"child_process", b"execa", b"exec.Command", b"ProcessBuilder", b"Command::"),
        *(b"Open3", b"Process.Start", b"proc_open", b"popen"),
    )

    def __init__(self, root: Path) -> None:
        self.root = root
        self.is_file = cache(lambda path: os.path.isfile(os.path.join(root, path)))
        self.files_in = cache(self._list_files)

    def _list_files(self, folder: str) -> list[str]:
        """Their names, in order; none if the folder can't be read."""
        _, _, names = next(os.walk(self.root / folder), ("", [], []))
        return sorted(names)

    def read(self, path: str) -> bytes:
        """A file of the project; empty if it can't be read."""
        file = self.root / path
        return file.read_bytes() if os.path.isfile(file) and os.access(file, os.R_OK) else b""

    def read_text(self, path: str) -> str:
        return self.read(path).decode("utf-8-sig", "replace")

    def nearest_folder(self, names: Sequence[str], path: str) -> str | None:
        """The closest folder around a file that holds a file with one of these names."""
        around = folders_up(posixpath.dirname(path))
        return next(
            (at for at in around if any(self.is_file(posixpath.join(at, name)) for name in names)), None
        )

    def is_used(self, path: str) -> bool:
        """Whether the project runs this test file with this runner. The first that says so is taken."""
        return True

    def choose(self, runners: Sequence[Runner], path: str) -> Runner:
        """Which of its language's runners takes the file. The first of them is asked."""
        return next((runner for runner in runners if runner.is_used(path)), self)

    def collects(self, path: str) -> bool:
        """Whether the file is a test although none of its symbols has `Flag.TEST`.

        So are those whose tests are anonymous callbacks. Their helpers and set-up files are not.
        """
        return False

    def holds_more_tests(self, path: str) -> bool:
        """Whether the project's settings find tests in the file, of any kind, that have no `Flag.TEST`."""
        return False

    def finds(self, path: str) -> bool:
        """Whether the runner looks for tests in a file of this name."""
        return True

    def launch(self, path: str) -> Launch:
        """Prefer options to a folder or a command, since `--format args` can pass on only those."""
        return Launch()

    def local(self, path: str) -> str:
        """A test file's path from its working folder."""
        folder = self.launch(path).folder
        return posixpath.relpath(path, folder) if folder else path

    def why_left_out(self, path: str) -> str:
        """Why no command may name this test file, as in "the settings of Jest exclude them"; or nothing."""
        return ""

    def is_mixin(self, name: str, has_base: bool) -> bool:
        """Whether a class's tests run only in its subclasses, although it is not abstract."""
        return False

    def is_assertion(self, name: str, bases: Sequence[str]) -> bool:
        """Whether tests call this method of their base class themselves, and the runner never does."""
        return name.startswith("assert") and any(base.endswith("TestCase") for base in bases)

    def loads(self, path: str) -> bool:
        """Whether the runner loads this production file unasked, for any test. See also `Framework`."""
        return False

    def preloads(self, path: str) -> bool:
        """Whether the runner's settings name this file, of tests or not, to be run before every test."""
        return False

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        """The arguments that run at least these, which all have the same `launch`. Keeps their order.

        They pass through `$(...)`, so each should be free of spaces and of `*`, `?` and `[`.
        """
        return [self.local(each.path) for each in chosen]


@cache
def runners_of(language: str) -> tuple[type[Runner], ...]:
    """The empty name stands for files in no language, which have none."""
    return tuple(import_module(f"{__package__}.{language}.runner").RUNNERS) if language else ()
