"""Where a test runner is started and with which options, by the settings and scripts round a test."""

import posixpath
import re
from functools import cache
from itertools import chain, pairwise
from pathlib import Path
from typing import ClassVar, Final

from codeintel.languages.manifests import table
from codeintel.languages.runner import Launch, Runner
from codeintel.languages.typescript.literals import Literals
from codeintel.languages.typescript.suites import Keys, Suite
from codeintel.model.paths import folders_up, join_path

# Those of a script's options without which its tests would not start.
_NEEDED_OPTION: Final = (
    r"(?<= )(--config|-c|--require|-r|--import|--(?:experimental-)?loader|--env|--environment|--env-file"
    r"|--conditions|--ui(?= \w)|--preload)[= ]+[\\'\"]*([\w@./:-]+)|(?<= )(--experimental-[\w-]+|--globals)"
)


class ConfiguredRunner(Runner):
    module: ClassVar[str]  # that its tests may import
    in_script: ClassVar[str]  # a pattern for a script that starts it
    settings_file: ClassVar[str] = "(?!)"  # and for the name of the file that it finds by itself
    keys: ClassVar[Keys] = Keys()

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._suites_in = cache(self._read_suites)
        self._manifest = cache(lambda folder: self.read_text(join_path(folder, "package.json")))

    def launch(self, path: str) -> Launch:
        suites = self._suites_around(path)
        suite = next((each for each in suites if each.takes(path)), None)
        return Launch(suite.folder, options=suite.options) if suite else Launch(self._installed_for(path))

    def why_left_out(self, path: str) -> str:
        suites = self._suites_around(path)
        is_taken = not suites or any(each.takes(path) for each in suites)
        return "" if is_taken else f"the settings of {self.name} exclude them"

    def _installed_for(self, path: str) -> str:
        """The outermost package that depends on it, since npx looks only upward."""
        folders = [
            each
            for each in folders_up(posixpath.dirname(path))
            if f'"{self.module}"' in self._manifest(each) or f'"{self.name}"' in self._manifest(each)
        ]
        return folders[-1] if folders else ""

    def _suites_around(self, path: str) -> list[Suite]:
        """Those of the nearest folder that has any, unless one above runs that as one of its projects."""
        found = [
            suites for folder in folders_up(posixpath.dirname(path)) if (suites := self._suites_in(folder))
        ]
        listing = (suites for suites in found[1:] if suites[0].lists(found[0][0].folder))
        return next(listing, found[0] if found else [])

    def _read_suites(self, folder: str) -> list[Suite]:
        """One for each set of options that the package's scripts give it, those of `test` first."""
        manifest = self._manifest(folder)
        scripts = table(next(Literals(manifest).under("scripts"), None)).items()
        steps = [
            step
            for name, script in sorted(scripts, key=lambda each: each[0] != "test")
            for step in re.split("&&|;", str(script))
            if re.search(self.in_script, f" {step} ")
        ]
        found = sorted(
            (name for name in self.files_in(folder) if re.fullmatch(self.settings_file, name)),
            key=_precedence,
        )
        if (
            not steps
            and found
            and found[0].startswith("vite.")
            and "test" not in self.read_text(join_path(folder, found[0]))
        ):
            return []  # it only builds
        if not found and re.search(rf'"{self.name}"\s*:\s*\{{', manifest):
            found = ["package.json"]
        variants = [tuple(filter(None, chain(*re.findall(_NEEDED_OPTION, step)))) for step in steps]
        suites = []
        for options in dict.fromkeys(variants + [()] * bool(found)):
            named = [value for flag, value in pairwise(options) if flag in ("--config", "-c")]
            file = join_path(folder, next(iter(named + found), "."))
            keys = self.keys._replace(section=self.name) if file.endswith("package.json") else self.keys
            suites.append(Suite(folder, options, file, self.read_text(file), keys))
        return suites


def _precedence(name: str) -> tuple[bool, bool]:
    return ".workspace." not in name, name.startswith("vite.")
