"""Python's test runners: pytest, Django's and unittest."""

from __future__ import annotations

import os
import posixpath
import re
from functools import cache, cached_property
from typing import TYPE_CHECKING, Final

from codeintel.languages.python.collecting import Naming
from codeintel.languages.python.pytest_settings import (
    FILES,
    OWN_FILES,
    Options,
    is_ignored_by_conftest,
    is_left_out,
    options_in,
)
from codeintel.languages.runner import Chosen, Launch, Runner
from codeintel.model.paths import folders_up, join_path

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

_PYTEST_FILES: Final = (*OWN_FILES, "conftest.py", "tests/conftest.py")
_EXAMPLE: Final = rb"""(?m)(^|"{3}|'{3})[ \t]*>>> """
# With any of these, pytest may not find a test that is asked for by name, and then runs nothing.
_UNSURE_COLLECTION: Final = rb"importorskip|allow_module_level|SkipTest|__test__|\ndel |def __init__"
_HOLDS_TESTS: Final = rb"TestCase|load_tests|class Test|\b(test_|Test[A-Z])\w*\s*(=|,|\n)|import \*"
_SPLIT_BY_SHELLS: Final = r"[\s*?\[]"


class _Python(Runner):
    launchers = (b"subprocess", b"os.system", b"pexpect", b"runpy", b"script_runner")

    @cached_property
    def _manage(self) -> str | None:
        """The path of Django's script, if the project has one."""
        found = [*self.root.glob("manage.py"), *sorted(self.root.glob("*/manage.py"))]
        return found[0].relative_to(self.root).as_posix() if found else None

    @cached_property
    def _django_script(self) -> str | None:
        """A reusable app has no manage.py, but may have a script of its own that takes the same labels."""
        own = (path for path in ("runtests.py", "tests/runtests.py") if b"django" in self.read(path))
        return self._manage or next(own, None)

    @cached_property
    def _settings(self) -> bytes:
        return b"\n".join(map(self.read, FILES))

    def collects(self, path: str) -> bool:
        """A test module with no test in sight generates them, or imports them."""
        name = path.rpartition("/")[2]
        return (name.startswith("test_") or name == "tests.py") and re.search(
            _HOLDS_TESTS, self.read(path)
        ) is not None

    def finds(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        return name.startswith("test") or name.endswith("_test.py") or b"python_files" in self._settings

    def is_mixin(self, name: str, has_base: bool) -> bool:
        return not (has_base or name.startswith("Test") or b"python_classes" in self._settings)


class Pytest(_Python):
    name = "pytest"
    command = "pytest"
    nothing = ("--version",)  # an empty run would exit with 5
    set_up_files = ("conftest.py", "__init__.py")
    keeps_order = True
    has_configured_tests = True

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._settings_for = cache(self._find_settings)
        self._starts = cache(self._find_starts)
        self._conftest = cache(lambda folder: self.read_text(join_path(folder, "conftest.py")))

    def is_used(self, path: str) -> bool:
        """It runs unittest's tests too, so it yields only to a Django project that never mentions it."""
        return self._is_used

    @cached_property
    def _is_used(self) -> bool:
        has_own_file = any((self.root / name).is_file() for name in _PYTEST_FILES)
        return self._django_script is None or has_own_file or b"pytest" in self._settings

    def holds_more_tests(self, path: str) -> bool:
        naming = self._naming
        if naming.runs_doctests and b">>> " in (text := self.read(path)) and re.search(_EXAMPLE, text):
            return True
        if not (naming.is_custom and naming.is_test_file(path)):
            return False
        names = re.findall(r"\b(?:def|class) (\w+)", self.read(path).decode(errors="replace"))
        return any(naming.is_unusual(path, name) for name in names)

    @cached_property
    def _naming(self) -> Naming:
        return Naming(self._settings.decode(errors="replace"))

    def launch(self, path: str) -> Launch:
        """One run reads one file of settings, so each project that has its own gets a run."""
        file, _ = self._settings_for(posixpath.dirname(path))
        return Launch(options=("-c", file)) if "/" in file and not self._settings_for("")[0] else Launch()

    def why_left_out(self, path: str) -> str:
        file, options = self._settings_for("" if self._settings_for("")[0] else posixpath.dirname(path))
        starts = self._starts(posixpath.dirname(file), tuple(options.get("testpaths", ())))
        if starts.isdisjoint(folders_up(path)):
            return "they are outside pytest's `testpaths`"
        is_ignored = is_left_out(path, posixpath.dirname(file), options) or any(
            is_ignored_by_conftest(path, folder, self._conftest(folder))
            for folder in folders_up(posixpath.dirname(path))
        )
        return "pytest is set to leave them out" if is_ignored else ""

    def _find_starts(self, home: str, test_paths: tuple[str, ...]) -> set[str]:
        """Where a plain run looks for tests. If no test path exists, pytest looks everywhere."""
        from glob import glob

        found = (
            each for path in test_paths for each in glob(path, root_dir=self.root / home, recursive=True)
        )
        return {join_path(home, each.replace(os.sep, "/")) for each in found} or {home}

    def _find_settings(self, folder: str) -> tuple[str, Options]:
        """The nearest file of settings, if there is one, and what it says."""
        for name in FILES:
            path = join_path(folder, name)
            if (options := options_in(name, self.read_text(path))) is not None:
                return path, options
        return self._settings_for(posixpath.dirname(folder)) if folder else ("", {})

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        arguments = dict.fromkeys(argument for each in chosen for argument in self._node_ids(*each[:2]))
        # Given a file or folder and something in it, pytest may run that twice, or only that.
        folders = tuple(argument for argument in arguments if argument.endswith("/"))
        if "./" in folders:
            return ["./"]
        kept = (
            each.partition("::")[0] if each.partition("::")[0] in arguments else each for each in arguments
        )
        return [e for e in dict.fromkeys(kept) if not any(e.startswith(f) and e != f for f in folders)]

    def _node_ids(self, path: str, tests: tuple[str, ...]) -> list[str]:
        path = f"./{path}" if path[0] in "-@" else path
        if unsafe := re.search(_SPLIT_BY_SHELLS, path):
            return [(path[: unsafe.start()].rpartition("/")[0] or ".") + "/"]
        if tests and self._collects_by_name(path, tests):
            return [f"{path}::{test.replace('.', '::')}" for test in tests]
        return [path]

    def _collects_by_name(self, path: str, tests: tuple[str, ...]) -> bool:
        source = b"\n" + self.read(path)
        if re.search(rb"python_(classes|functions)", self._settings) or re.search(_UNSURE_COLLECTION, source):
            return False
        collected = re.findall(
            rb"\n(?:(?:async )?def (test\w*)|class (Test\w*|\w+(?=\(.*TestCase\b)))", source
        )
        names = {(function or class_).decode() for function, class_ in collected}
        return all(test.count(".") < 2 and test.partition(".")[0] in names for test in tests)


class Unittest(_Python):
    name = "unittest"
    command = "python -m unittest"
    nothing = ("--help",)
    set_up_files = ("__init__.py",)
    keeps_order = True

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        # A function outside a class is nothing that unittest can run by name.
        whole = {each.path for each in chosen if not each.tests or any("." not in t for t in each.tests)}
        labels = []
        for each in chosen:
            module = self._module(each.path)
            labels += [module] if each.path in whole else [f"{module}.{test}" for test in each.tests]
        return list(dict.fromkeys(labels))

    def _module(self, path: str) -> str:
        return path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")


class Django(Unittest):
    """Labels are dotted paths from the folder of the script that starts the run."""

    name = "django"
    keeps_order = False  # tests that use the database come first

    @property
    def _script(self) -> str:
        return self._django_script or "manage.py"

    @property
    def command(self) -> str:  # type: ignore[override]
        return f"python {self._script}" + " test" * self._script.endswith("manage.py")

    def is_used(self, path: str) -> bool:
        return self._django_script is not None

    def _module(self, path: str) -> str:
        return super()._module(path.removeprefix(self._script.rpartition("/")[0] + "/"))


RUNNERS = (Pytest, Django, Unittest)
