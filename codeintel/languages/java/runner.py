"""The JVM's test runners: Maven's and Gradle's. Both are given whole classes, since a filter on a
method misses its parameterised runs in some versions."""

from __future__ import annotations

import re
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Final

from codeintel.languages.runner import Chosen, Runner

if TYPE_CHECKING:
    from collections.abc import Sequence

_GRADLE_FILES: Final = ("build.gradle", "build.gradle.kts")
_PACKAGE: Final = re.compile(r"(?m)^\s*package\s+([\w.`]+)")
_TOP_LEVEL_CLASS: Final = re.compile(r"(?m)^(?:(?:@?\w+(?:\([^\n]*\))?) +)*(?:class|object) +(\w+)")
_SOURCE_SET: Final = re.compile(r"(?:^|/)src/(\w+Test)/")


class _Jvm(Runner):
    def _build_file(self, path: str, names: Sequence[str]) -> PurePosixPath | None:
        """The nearest above the path."""
        candidates = (folder / name for folder in PurePosixPath(path).parents for name in names)
        return next((file for file in candidates if (self.root / file).is_file()), None)

    def _classes(self, chosen: Chosen) -> list[str]:
        """By their full names."""
        text = self.read_text(chosen.path)
        package = _PACKAGE.search(text)
        prefix = package[1].replace("`", "") + "." if package else ""
        names = [test.partition(".")[0] for test in chosen.tests] or _TOP_LEVEL_CLASS.findall(text)
        return [prefix + name for name in dict.fromkeys(names or [PurePosixPath(chosen.path).stem])]

    def _wrapper_or(self, wrapper: str, command: str) -> str:
        return f"./{wrapper}" if (self.root / wrapper).is_file() else command


class Maven(_Jvm):
    name = "maven"
    nothing = ("-DskipTests",)

    @property
    def command(self) -> str:  # type: ignore[override]
        return f"{self._wrapper_or('mvnw', 'mvn')} test"

    def is_used(self, path: str) -> bool:
        gradle = self._build_file(path, (*_GRADLE_FILES, "settings.gradle", "settings.gradle.kts"))
        return gradle is None or self._build_file(path, ("pom.xml",)) is not None

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        classes = [name for each in chosen for name in self._classes(each)]
        # A module that has none of them must not fail.
        return [f"-Dtest={','.join(classes)}", "-Dsurefire.failIfNoSpecifiedTests=false"]


class Gradle(_Jvm):
    name = "gradle"
    nothing = ("--quiet", "help")

    @property
    def command(self) -> str:  # type: ignore[override]
        return self._wrapper_or("gradlew", "gradle")

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        filters: dict[str, list[str]] = {}
        for each in chosen:
            task = self._task(each.path)
            # Tests on a device take no filter.
            classes = [] if task.endswith(":connectedAndroidTest") else self._classes(each)
            filters.setdefault(task, []).extend(word for name in classes for word in ("--tests", name))
        return [word for task, words in filters.items() for word in (task, *words)]

    def _task(self, path: str) -> str:
        """A filter fails in a project where it matches nothing, so each goes to its own project's task."""
        build = self._build_file(path, _GRADLE_FILES)
        project, in_sources, _ = f"/{path}".rpartition("/src/")
        folders = project.split("/")[1:] if in_sources else build.parent.parts if build else ()
        source_set = _SOURCE_SET.search(path)
        if source_set:
            task = {"commonTest": "jvmTest", "androidTest": "connectedAndroidTest"}.get(
                source_set[1], source_set[1]
            )
        else:
            is_android = build is not None and re.search(r"(?m)^android\s*\{", self.read_text(str(build)))
            task = "testDebugUnitTest" if is_android else "test"
        return ":".join(["", *folders, task])


RUNNERS = (Maven, Gradle)
