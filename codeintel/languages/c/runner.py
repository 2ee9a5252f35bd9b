"""The runners of C and C++ tests. Tests are built into programs, so the build system runs them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codeintel.languages.runner import Chosen, Runner

if TYPE_CHECKING:
    from collections.abc import Sequence


class _BuildSystem(Runner):
    build_file: str
    launchers = (*Runner.launchers, b"system(", b"execv", b"execl", b"posix_spawn")

    def is_used(self, path: str) -> bool:
        return (self.root / self.build_file).is_file()

    def build_text(self, path: str) -> str:
        """The build files of the path's folder and of those above it."""
        folders = path.split("/")[:-1]
        files = [self.root.joinpath(*folders[:depth], self.build_file) for depth in range(len(folders) + 1)]
        return "\n".join(file.read_text("utf-8", "replace") for file in files if file.is_file())


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


class CTest(_BuildSystem):
    name = "ctest"
    command = "ctest --test-dir build"
    nothing = ("-R", "^$", "--no-tests=ignore")
    build_file = "CMakeLists.txt"

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        """All tests, unless the build files show what each chosen one is called."""
        names = [self._names(each) for each in chosen]
        return ["-R", "|".join(dict.fromkeys(name for each in names for name in each)) if all(names) else "."]

    def _names(self, chosen: Chosen) -> list[str]:
        text, stem = self.build_text(chosen.path), _stem(chosen.path)
        if re.search(rf"add_test\s*\(\s*(NAME\s+)?{re.escape(stem)}\s", text):
            return [stem]
        is_discovered = re.search(r"gtest_(discover|add)_tests", text) and "add_test(" not in text
        # By suite, since a parameterised test has more between its suite and its name.
        suites = [test.rpartition(".")[0] for test in chosen.tests]
        return suites if is_discovered and all(suites) else []


class Meson(_BuildSystem):
    name = "meson"
    command = "meson test"
    nothing = ("--help",)
    build_file = "meson.build"

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        stems = {_stem(path): path for path, _ in chosen}
        are_named = all(f"test('{stem}'" in self.build_text(path) for stem, path in stems.items())
        return ["-C", "build", *(stems if are_named else ())]


class Make(_BuildSystem):
    name = "make"
    command = "make"
    nothing = ("--version",)
    build_file = "Makefile"

    def is_used(self, path: str) -> bool:
        return True

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        """Make has no way to choose among tests."""
        targets = re.findall(r"^(check|test)\s*:", self.build_text(""), re.MULTILINE)
        return ["test" if targets and "check" not in targets else "check"]


RUNNERS = (CTest, Meson, Make)
