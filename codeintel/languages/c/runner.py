"""The runners of C and C++ tests. Tests are built into programs, so the build system runs them."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from codeintel.languages.runner import Chosen, Launch, Runner
from codeintel.model.paths import folders_up

if TYPE_CHECKING:
    from collections.abc import Sequence

_BAZEL_PACKAGES = ("BUILD", "BUILD.bazel")


class _BuildSystem(Runner):
    build_files: tuple[str, ...]
    launchers = (*Runner.launchers, b"system(", b"execv", b"execl", b"posix_spawn")

    def is_used(self, path: str) -> bool:
        return any(self.starts_project(text) for text in self.texts(path).values())

    def starts_project(self, text: str) -> bool:
        return bool(re.search(r"(?im)^\s*project\s*\(", text))

    def launch(self, path: str) -> Launch:
        """In the outermost project: those inside it are parts of its build."""
        return Launch(next((at for at, text in self.texts(path).items() if self.starts_project(text)), ""))

    def texts(self, path: str) -> dict[str, str]:
        """The build files of the path's folder and of those above it, by folder, from the root down."""
        folders = reversed(list(folders_up(posixpath.dirname(path))))
        return {
            folder: "\n".join(self.read_text(posixpath.join(folder, name)) for name in self.build_files)
            for folder in folders
        }

    def declared(self, function: str, path: str) -> list[str]:
        """The names of the tests that run the file's program; none if the build files leave a doubt."""
        text, stem = "\n".join(self.texts(path).values()), path.rpartition("/")[2].rpartition(".")[0]
        calls = re.findall(
            rf"(?i)\b{function}\s*\(\s*(?:NAME\s+)?([^\s,]+)[\s,]+(?:COMMAND\s+)?([^\s,)]+)", text
        )
        programs = {program for name, program in calls if name.strip("'\"") == stem}
        names = [name.strip("'\"") for name, program in calls if program in programs or stem in program]
        is_plain = all(re.fullmatch(r"[\w.-]+", name) for name in names)
        return names if programs and is_plain and not re.search(r"(?i)\bforeach\b", text) else []


class CTest(_BuildSystem):
    name = "ctest"
    # CTest builds nothing, so alone it would run the programs from before the change.
    command = "cmake -B build && cmake --build build && ctest --test-dir build"
    nothing = ("-R", "^$", "--no-tests=ignore")
    build_files = ("CMakeLists.txt",)

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        """All tests, unless the build files show what each chosen one is called."""
        names = [self._names(each) for each in chosen]
        return ["-R", "|".join(dict.fromkeys(name for each in names for name in each)) if all(names) else "."]

    def _names(self, chosen: Chosen) -> list[str]:
        text = "\n".join(self.texts(chosen.path).values())
        if not re.search(r"gtest_(discover|add)_tests", text) or re.search(r"(?i)\badd_test\s*\(", text):
            return self.declared("add_test", chosen.path)
        # By suite, since a parameterised test has more between its suite and its name.
        suites = [test.rpartition(".")[0] for test in chosen.tests]
        return suites if all(suites) else []


class Meson(_BuildSystem):
    name = "meson"
    command = "meson setup build && meson test"
    nothing = ("--help",)
    build_files = ("meson.build",)

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        names = [self.declared("test", each.path) for each in chosen]
        return ["-C", "build", *dict.fromkeys(name for each in names for name in each if all(names))]


class Bazel(_BuildSystem):
    name = "bazel"
    command = "bazel"
    nothing = ("version",)  # `bazel test` fails if it finds no test
    build_files = ("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel")

    def is_used(self, path: str) -> bool:
        return self.nearest_folder(self.build_files, path) is not None

    def launch(self, path: str) -> Launch:
        return Launch(self.nearest_folder(self.build_files, path) or "")

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        packages = dict.fromkeys(self._package(each.path) for each in chosen)
        return ["test", *(["//..."] if "" in packages else packages)]

    def _package(self, path: str) -> str:
        """The pattern for all targets of the file's package, if a test there names the file."""
        folder = self.nearest_folder(_BAZEL_PACKAGES, path) or ""
        text = "\n".join(self.read_text(posixpath.join(folder, name)) for name in _BAZEL_PACKAGES)
        source = re.escape(posixpath.relpath(path, folder or "."))
        if not re.search(rf'_test\([^)]*":?{source}"', text):
            return ""
        return f"//{folder.removeprefix(self.launch(path).folder).lstrip('/')}:all"


class Make(_BuildSystem):
    name = "make"
    command = "make"
    nothing = ("--version",)
    build_files = ("GNUmakefile", "Makefile", "makefile")

    def is_used(self, path: str) -> bool:
        return True

    def starts_project(self, text: str) -> bool:
        return bool(_targets(text))

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        """Make has no way to choose among tests. Automake's files will have `check`."""
        path = chosen[0].path
        return _targets(self.texts(path)[self.launch(path).folder])[:1] or ["check"]


def _targets(makefile: str) -> list[str]:
    """Those that run tests, the most usual first."""
    found = " ".join(re.findall(r"(?m)^(\w[\w -]*):(?!:?=)", makefile)).split()
    return [each for each in ("check", "test", "run-tests", "run_tests", "tests") if each in found]


RUNNERS = (CTest, Meson, Bazel, Make)
