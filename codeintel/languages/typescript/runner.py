"""The test runners of JavaScript. Each is given files and titles, in the folder of its settings."""

from __future__ import annotations

import posixpath
import re
from functools import cache, cached_property
from typing import TYPE_CHECKING, ClassVar, Final

from codeintel.languages import is_test_path
from codeintel.languages.runner import NO_SUCH_TEST, Chosen, Launch
from codeintel.languages.typescript.launching import ConfiguredRunner
from codeintel.languages.typescript.suites import Keys
from codeintel.languages.typescript.titles import pattern_of
from codeintel.model.paths import folders_up

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from codeintel.languages.runner import Runner
    from codeintel.model.blocks import Block

_TEST_NAME: Final = r"[._-](test|spec|cy)\.[cm]?[jt]sx?$"
_SETTINGS: Final = re.compile(r"package\.json|(jest|vitest|vite)\.(config|workspace)\..+|\.mocharc\..+")
# The value of a setting or an option that names files to run first: a list, or one word.
_PRELOADED: Final = re.compile(
    r"""(?:\b(?:setupFiles\w*|global(?:Setup|Teardown)|testEnvironment)["']?\s*:|--(?:require|import|file)\b=?"""
    r"""| -r )\s*(\[[^\]]*|\w[\w.]*\([^)]*|\S+)"""
)
_FILE_NAME: Final = re.compile(r"[\w@./-]+")
_EXTENSION: Final = re.compile(r"(/index)?\.[cm]?[jt]sx?$")
_LIKE_PLAYWRIGHT: Final = (
    rb"async \(\{[^}]*\b(page|request|context|browser|\w+Page)\b|test\.(describe|step|use)\b"
)
_TEST_SCRIPT: Final = r'"scripts"\s*:\s*\{(?s:.*?)"test"\s*:\s*"(?!echo )'
_ES_MODULES: Final = "--experimental-vm-modules"
_LONGEST_PATTERN: Final = 6000  # on Windows `npx` is a script, whose command line takes 8,191 characters


class _JavaScript(ConfiguredRunner):
    set_up_files = ("*[.-]setup.*", "setup.*", "setupTests.*", "setup-*", ".mocharc.*", "hooks.*")
    in_manifest: ClassVar[str] = "(?!)"  # a pattern for a package.json whose tests it runs by default
    title_option: ClassVar[str] = ""  # that takes a pattern for the tests to run

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._default_in = cache(self._find_default)
        self._preloaded = cache(self._named_by_settings)
        self._has_test_script = cache(lambda folder: re.search(_TEST_SCRIPT, self._manifest(folder)))

    def preloads(self, path: str) -> bool:
        stem = _EXTENSION.sub("", path)
        return any(stem in self._preloaded(folder or ".") for folder in folders_up(posixpath.dirname(path)))

    def _named_by_settings(self, folder: str) -> set[str]:
        """The files, without their extensions, that the settings in a folder have run first."""
        values: list[str] = []
        for name in filter(_SETTINGS.fullmatch, self.files_in(folder)):
            text = self.read_text(f"{folder}/{name}")
            # Mocha's own file holds little else, and may be YAML.
            values += [text] if name.startswith(".mocharc") else _PRELOADED.findall(text)
        names = _FILE_NAME.findall(" ".join(values))
        return {_EXTENSION.sub("", posixpath.normpath(f"{folder}/{name}")) for name in names}

    def choose(self, runners: Sequence[Runner], path: str) -> Runner:
        name = self._name_for(path)
        return next(runner for runner in runners if runner.name == name)

    def _name_for(self, path: str) -> str:
        """The runner that the file imports; else the one in the nearest package.json that names any."""
        source = self.read(path) if is_test_path(path) else b""
        for runner in RUNNERS if source else ():
            module = runner.module.encode()
            # The pattern is slow, and few files hold the name at all.
            if module in source and re.search(rb"""(from|require\()\s*["']%s["']""" % module, source):
                return runner.name
        if ".cy." in path or ("cypress/" in path and (not source or b"cy." in source)):
            return Cypress.name
        if source and self._playwright.claims(path, source):
            return Playwright.name
        folder = posixpath.dirname(path)
        return self._default_in(folder) or (NodeTest if self._scripted(folder) is None else Script).name

    def _scripted(self, folder: str) -> str | None:
        """The nearest package with a `test` script, other than the one that `npm init` writes."""
        return next((at for at in folders_up(folder) if self._has_test_script(at)), None)

    @cached_property
    def _playwright(self) -> Playwright:
        return Playwright(self.root)

    def _find_default(self, folder: str) -> str:
        """The name of the runner that the nearest manifest names, if any does."""
        manifest = self._manifest(folder)
        named = [runner.name for runner in RUNNERS if manifest and re.search(runner.in_manifest, manifest)]
        if not named and self.is_file(posixpath.join(folder, "deno.json")):
            named = [Deno.name]
        return named[0] if named else self._default_in(posixpath.dirname(folder)) if folder else ""

    def collects(self, path: str) -> bool:
        """Those that the extractor saw declare tests are known already; others may do so through a helper."""
        return re.search(_TEST_NAME, path) is not None

    def loads(self, path: str) -> bool:
        return (
            re.search(r"(^|/)((jest|vitest)[.-](setup|config)|setupTests|setup-jest)\.\w+$", path) is not None
        )

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        """One pattern serves all the files, so it can be given only if each one's tests are known."""
        if not any(each.tests for each in chosen) or not all(map(self.takes_titles, chosen)):
            return self.files(chosen)
        patterns = dict.fromkeys(self.pattern(blocks) for each in chosen for blocks in each.blocks)
        option = self.title_option.format(f"({'|'.join(patterns)})")
        return [option, *self.files(chosen)] if len(option) <= _LONGEST_PATTERN else self.files(chosen)

    def takes_titles(self, chosen: Chosen) -> bool:
        return bool(self.title_option and chosen.blocks)

    def pattern(self, blocks: Sequence[Block]) -> str:
        return pattern_of(blocks, "$")

    def files(self, chosen: Sequence[Chosen]) -> list[str]:
        return super().arguments(chosen)


def _as_pattern(path: str) -> str:
    """A dot stands for whatever else would have a meaning."""
    return re.sub(r"[^\w/-]", ".", path)


class Vitest(_JavaScript):
    name = "vitest"
    command = "npx vitest run"
    nothing = ("--passWithNoTests", NO_SUCH_TEST)
    module = "vitest"
    title_option = "--testNamePattern={}"
    in_manifest = r'"vitest[" ]'
    in_script = r" vitest (?!bench)"
    settings_file = r"(vite(st)?\.config|vitest\.workspace)\.([cm]?[jt]s|json)"
    keys = Keys("test", "dir", ("include",), ("exclude",))
    has_configured_tests = True

    def holds_more_tests(self, path: str) -> bool:
        """Tests inside a source file."""
        if not any(suite.tests_sources for suite in self._suites_around(path)):
            return False
        return (
            not is_test_path(path)
            and b"import.meta.vitest" in self.read(path)
            and not _SETTINGS.fullmatch(posixpath.basename(path))
        )

    def why_left_out(self, path: str) -> str:
        return "" if self.holds_more_tests(path) else super().why_left_out(path)

    def files(self, chosen: Sequence[Chosen]) -> list[str]:
        """It runs the files whose paths hold an argument, so a piece that a shell leaves alone will do."""
        pieces = (re.split(r"[\s*?\[]", self.local(each.path)) for each in chosen)
        return list(dict.fromkeys(max(each, key=len) for each in pieces))


class Jest(_JavaScript):
    name = "jest"
    command = "npx jest"
    nothing = ("--passWithNoTests", NO_SUCH_TEST)
    module = "@jest/globals"
    title_option = "--testNamePattern={}"
    in_manifest = r'"(jest|ts-jest|react-scripts)[" ]'
    in_script = r"[ /](jest(\.js)?|(react-scripts|craco) test) "
    settings_file = r"jest\.config\.([cm]?[jt]s|json)"
    keys = Keys(
        "", "rootDir", ("testMatch", "testRegex"), ("testPathIgnorePatterns", "modulePathIgnorePatterns")
    )

    def launch(self, path: str) -> Launch:
        """Create React App keeps Jest's settings to itself, and ES modules need a switch of Node's."""
        launch = super().launch(path)
        manifest = self._manifest(launch.folder)
        if wrapper := re.search(r"\b(react-scripts|craco) test\b", manifest):
            return launch._replace(command=f"npx {wrapper[0]} --watchAll=false")
        if _ES_MODULES in manifest:
            options = tuple(each for each in launch.options if each != _ES_MODULES)
            return Launch(launch.folder, f"NODE_OPTIONS={_ES_MODULES} {self.command}", options)
        return launch

    def files(self, chosen: Sequence[Chosen]) -> list[str]:
        return [_as_pattern(self.local(each.path)) for each in chosen]


class Mocha(_JavaScript):
    name = "mocha"
    command = "npx mocha"
    nothing = ("--version",)
    module = "mocha"
    title_option = "--grep={}"
    in_manifest = r'"mocha[" ]'
    in_script = r"[ /]_?mocha "
    settings_file = r"\.mocharc\..+"
    keys = Keys(exclude=("ignore", "exclude"))

    def takes_titles(self, chosen: Chosen) -> bool:
        """Its settings may hold a pattern of their own, or turn ours round."""
        suites = self._suites_around(chosen.path)
        has_own = any(suite.settings.keys() & {"grep", "fgrep", "invert"} for suite in suites)
        return super().takes_titles(chosen) and not has_own


class NodeTest(_JavaScript):
    name = "node"
    command = "node --test"
    nothing = ("--version",)
    module = "node:test"
    title_option = "--test-name-pattern={}"
    in_manifest = in_script = r"(node|tsx)\b[^\n]* --test\b"

    def launch(self, path: str) -> Launch:
        launch = super().launch(path)
        is_through_tsx = re.search(
            r"""["& ](?<!--import )(?<!--loader )tsx [^"]*--test\b""", self._manifest(launch.folder)
        )
        return launch._replace(options=("--import", "tsx", *launch.options)) if is_through_tsx else launch

    def pattern(self, blocks: Sequence[Block]) -> str:
        """Node 20 matches each title by itself."""
        return super().pattern(blocks[-1:])


class Bun(_JavaScript):
    name = "bun"
    command = "bun test"
    nothing = ("--help",)
    module = "bun:test"
    title_option = "--test-name-pattern={}"
    in_manifest = in_script = r"\bbun test\b"
    settings_file = r"bunfig\.toml"

    def files(self, chosen: Sequence[Chosen]) -> list[str]:
        return [f"./{self.local(each.path)}" for each in chosen]


class Deno(_JavaScript):
    name = "deno"
    command = "deno test"
    nothing = ("--help",)
    module = "@std/testing/bdd"
    title_option = "--filter=/{}/"
    in_manifest = in_script = r"\bdeno test\b"
    settings_file = r"deno\.jsonc?"
    keys = Keys("test", exclude=("exclude",))

    def takes_titles(self, chosen: Chosen) -> bool:
        """Its filter sees only the outermost tests, and `describe` and `it` make steps of those."""
        return super().takes_titles(chosen) and not re.search(rb"bdd|node:test", self.read(chosen.path))


class Ava(_JavaScript):
    name = "ava"
    command = "npx ava"
    nothing = ("--version",)
    module = "ava"
    in_manifest = r'"ava[" ]'
    in_script = r" ava "
    settings_file = r"ava\.config\.[cm]?js"


class Angular(_JavaScript):
    name = "angular"
    command = "npx ng test --watch=false"
    nothing = ("--help",)
    module = "@angular/cli"
    in_manifest = in_script = r"\bng test\b"

    def files(self, chosen: Sequence[Chosen]) -> list[str]:
        return [f"--include={self.local(each.path)}" for each in chosen]


class Jasmine(_JavaScript):
    name = "jasmine"
    command = "npx jasmine"
    nothing = ("--version",)
    module = "jasmine"
    title_option = "--filter={}"
    in_manifest = r'"jasmine[" ]'
    in_script = r"[ /]jasmine "


class Script(_JavaScript):
    """For any other runner, the package's own script, which runs all of its tests."""

    name = "npm"
    command = "npm"
    nothing = ("--version",)
    module = "npm"
    in_script = "(?!)"

    def launch(self, path: str) -> Launch:
        return Launch(self._scripted(posixpath.dirname(path)) or "")

    def files(self, chosen: Sequence[Chosen]) -> list[str]:
        return ["test"]


class Playwright(_JavaScript):
    name = "playwright"
    is_extra = True
    command = "npx playwright test"
    nothing = ("--pass-with-no-tests", NO_SUCH_TEST)
    module = "@playwright/test"
    title_option = "--grep={}"
    in_script = r" playwright test "
    settings_file = r"playwright\.config\.[cm]?[jt]s"
    keys = Keys("", "testDir", ("testMatch",), ("testIgnore",), anywhere=True)

    def claims(self, path: str, source: bytes) -> bool:
        """A spec often takes `test` from a file of fixtures, and then only its looks and its folder tell."""
        return bool(re.search(_LIKE_PLAYWRIGHT, source)) and any(
            suite.holds(path) and suite.takes(path) for suite in self._suites_around(path)
        )

    def pattern(self, blocks: Sequence[Block]) -> str:
        """Tags follow the title of a test, and that of a group."""
        return pattern_of([*(each._replace(is_exact=False) for each in blocks[:-1]), blocks[-1]], "($|.@)")

    def files(self, chosen: Sequence[Chosen]) -> list[str]:
        return [_as_pattern(self.local(each.path)) for each in chosen]


class Cypress(_JavaScript):
    name = "cypress"
    is_extra = True
    command = "npx cypress run"
    nothing = ("--help",)
    module = "cypress"
    in_script = "(?!)"  # its options are of another kind: `--config` takes values, not a file
    settings_file = r"cypress\.(config\.[cm]?[jt]s|json)"

    def launch(self, path: str) -> Launch:
        launch = super().launch(path)
        is_component = re.search(rb"\bmount\(", self.read(path))
        return launch._replace(options=("--component",)) if is_component else launch

    def files(self, chosen: Sequence[Chosen]) -> list[str]:
        return ["--spec", ",".join(self.local(each.path) for each in chosen)]


RUNNERS: Final[tuple[type[_JavaScript], ...]] = (
    Vitest,
    Jest,
    Mocha,
    NodeTest,
    Bun,
    Deno,
    Ava,
    Angular,
    Jasmine,
    Script,
    Playwright,
    Cypress,
)
