"""Python's test runners: pytest, Django's and unittest."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from codeintel.languages.runner import Chosen, Runner

if TYPE_CHECKING:
    from collections.abc import Sequence

_PYTEST_FILES = ("pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py")
_SHARED_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini")


class Pytest(Runner):
    name = "pytest"
    command = "pytest"
    nothing = ("--version",)  # an empty run would exit with 5
    set_up_files = ("conftest.py", "__init__.py")

    def is_used(self, path: str) -> bool:
        """It runs unittest's tests too, so it yields only to a Django project that never mentions it."""
        return self._is_used

    @cached_property
    def _is_used(self) -> bool:
        settings = [self.root / name for name in _SHARED_SETTINGS]
        return (
            not Django(self.root).script
            or any((self.root / name).is_file() for name in _PYTEST_FILES)
            or any(file.is_file() and b"pytest" in file.read_bytes() for file in settings)
        )

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        return [
            argument
            for path, tests in chosen
            for argument in [f"{path}::{test.replace('.', '::')}" for test in tests] or [path]
        ]


class Unittest(Runner):
    name = "unittest"
    command = "python -m unittest"
    nothing = ("--help",)
    set_up_files = ("__init__.py",)

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        return [
            label
            for path, tests in chosen
            for label in [f"{self._module(path)}.{test}" for test in tests] or [self._module(path)]
        ]

    def _module(self, path: str) -> str:
        return path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")


class Django(Unittest):
    """Labels are dotted paths from the folder of the script that starts the run."""

    name = "django"
    command = "python manage.py test"

    @cached_property
    def script(self) -> str | None:
        found = [*self.root.glob("manage.py"), *sorted(self.root.glob("*/manage.py"))]
        return found[0].relative_to(self.root).as_posix() if found else None

    def is_used(self, path: str) -> bool:
        return self.script is not None


RUNNERS = (Pytest, Django, Unittest)
