"""`dotnet test`, over VSTest or Microsoft.Testing.Platform."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING, Final, NamedTuple

from codeintel.languages.runner import Chosen, Launch, Runner
from codeintel.model.paths import folders_up

if TYPE_CHECKING:
    from collections.abc import Sequence

_CLASS: Final = re.compile(r"(?m)^[ \t]*(?:\[[^\n]*\][ \t]*)?(?:[a-z]+ +)*(?:class|record) +(\w+)")
_PLATFORM: Final = re.compile(r'"runner"\s*:\s*"Microsoft\.Testing\.Platform"', re.IGNORECASE)
# Before .NET 10, a project takes the platform's options after `--`.
_BRIDGED: Final = re.compile(
    r"<TestingPlatformDotnetTestSupport>\s*true|\"TUnit[\".]|MSTest\.Sdk", re.IGNORECASE
)
_BUILT: Final = (".sln", ".slnx", ".slnf", "proj")
# The tests of such a file build on each other, or may be given other names.
_RUNS_AS_A_WHOLE: Final = re.compile(r"\bOrder\(\d|CaseOrderer|DependsOn|TestName\b|TestCaseSource")
_CLASS_WITH_ARGUMENTS: Final = re.compile(r"\[Test(Case|Fixture\w*)?\b|\bclass \w+<")  # any of NUnit's may be


class _Test(NamedTuple):
    class_: str
    method: str = ""  # empty for all
    has_arguments: bool = False  # which come between the names of the class and the method


def _filter(test: _Test) -> str:
    """By part of the name, since the arguments of a case may follow it."""
    between = "&FullyQualifiedName~." if test.has_arguments else "."
    return f"FullyQualifiedName~{test.class_}" + (between + test.method if test.method else "")


class Dotnet(Runner):
    name = "dotnet"
    command = "dotnet test"
    # With a filter that matches nothing the platform exits with 8.
    nothing = ("--help",)

    def launch(self, path: str) -> Launch:
        """Each project on the platform is run alone, since the frameworks take different filters."""
        project, pin = self._project(path), next(iter(self._above(path, "global.json")), "")
        folder = posixpath.dirname(pin)  # `dotnet` looks for that file from the working folder
        if not project:
            return Launch()
        local = posixpath.relpath(project, folder or ".")
        if self._is_on_platform(path):
            return Launch(folder, options=("--project", local))
        if self._is_bridged(path):
            return Launch(folder, options=(local, "--"))
        return Launch(folder, options=() if self._is_built_from(folder, project) else (local,))

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        tests = list(dict.fromkeys(test for each in chosen for test in self._tests(each)))
        classes = list(dict.fromkeys(test.class_ for test in tests))
        path = chosen[0].path
        settings = (
            self._settings(path).lower() if self._is_on_platform(path) or self._is_bridged(path) else ""
        )
        if '"xunit.v3' in settings:
            if "." not in classes and any(test.method for test in tests):  # a test must pass both filters
                return [f"--filter-method=*{test.class_}.{test.method or '*'}" for test in tests]
            return [] if "." in classes else [f"--filter-class=*{name}" for name in classes]
        if '"tunit' in settings:
            return [] if "." in classes else [f"--treenode-filter=/*/*/({')|('.join(classes)})/*"]
        return ["--filter", "|".join(map(_filter, tests))]

    def _tests(self, chosen: Chosen) -> list[_Test]:
        text = self.read_text(chosen.path)
        if not chosen.tests:
            return [_Test(name) for name in _CLASS.findall(text) or ["."]]  # every test's name has a dot
        by_method, has_arguments = not _RUNS_AS_A_WHOLE.search(text), bool(_CLASS_WITH_ARGUMENTS.search(text))
        found = []
        for test in chosen.tests:
            class_, _, method = test.rpartition(".")
            # An inherited test has its attributes in another file.
            is_named = by_method and class_ and f" {method}(" in text
            found.append(_Test(class_.rpartition(".")[2] or test, method if is_named else "", has_arguments))
        return found

    def _ending_in(self, folder: str, endings: tuple[str, ...]) -> list[str]:
        return [posixpath.join(folder, name) for name in self.files_in(folder) if name.endswith(endings)]

    def _above(self, path: str, *endings: str) -> list[str]:
        """The files with such names in the path's folder and those around it, the nearest first."""
        return [each for at in folders_up(posixpath.dirname(path)) for each in self._ending_in(at, endings)]

    def _project(self, path: str) -> str:
        return next(iter(self._above(path, ".csproj")), "")

    def _settings(self, path: str) -> str:
        shared = self._above(path, "Directory.Build.props", "Directory.Build.targets")
        return "".join(map(self.read_text, [self._project(path), *shared]))

    def _is_on_platform(self, path: str) -> bool:
        return any(_PLATFORM.search(self.read_text(each)) for each in self._above(path, "global.json")[:1])

    def _is_bridged(self, path: str) -> bool:
        settings = self._settings(path)
        return bool(_BRIDGED.search(settings)) and not re.search(r"(?i)<UseVSTest>\s*true", settings)

    def _is_built_from(self, folder: str, project: str) -> bool:
        """Without a path, `dotnet` takes the folder's solution or project, if there is only one."""
        built = self._ending_in(folder, _BUILT)
        name = re.escape(posixpath.basename(project))
        return len(built) == 1 and (
            built == [project] or bool(re.search(rf'["\\/]{name}"', self.read_text(built[0])))
        )


RUNNERS = (Dotnet,)
