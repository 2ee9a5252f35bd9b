"""The test runners of Ruby: RSpec, and Minitest with or without Rails."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from codeintel.languages.runner import NO_SUCH_TEST, Chosen, Launch, Runner
from codeintel.model import globs

_PROJECT_FILES = ("Gemfile", ".rspec", "bin/rails", "spec/spec_helper.rb", "test/test_helper.rb")


class _Ruby(Runner):
    set_up_files = ("spec_helper.rb", "rails_helper.rb", "test_helper.rb", "helper.rb")

    def collects(self, path: str) -> bool:
        return path.endswith(("_spec.rb", "_test.rb"))

    def launch(self, path: str) -> Launch:
        return Launch(self.nearest_folder(_PROJECT_FILES, path) or "")

    def loads(self, path: str) -> bool:
        return re.search(r"(^|/)(spec|test)/(support/|factories)", path) is not None


def _expanded(pattern: str) -> list[str]:
    """A glob for each choice in its braces."""
    if not (found := re.fullmatch(r"(.*?)\{(.*?)\}(.*)", pattern)):
        return [pattern.removeprefix("./")]
    return [glob for choice in found[2].split(",") for glob in _expanded(found[1] + choice + found[3])]


class RSpec(_Ruby):
    name = "rspec"
    command = "rspec"
    nothing = ("--pattern", NO_SUCH_TEST)

    def is_used(self, path: str) -> bool:
        return path.endswith("_spec.rb") or "/spec/" in f"/{path}"

    def why_left_out(self, path: str) -> str:
        options = self.read_text(posixpath.join(self.launch(path).folder, ".rspec"))
        lists = re.findall(r"""(?m)^[^#\n]*--exclude-pattern[= ]+["']?([^"'\n]+)""", options)
        patterns = [each for text in lists for each in re.findall(r"(?:\{.*?\}|[^,\s])+", text)]
        is_excluded = globs.paths(*(glob for each in patterns for glob in _expanded(each)))
        return "the settings of RSpec exclude them" if is_excluded(self.local(path)) else ""

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        return [
            self.local(each.path) + "".join(f":{blocks[-1].line}" for blocks in each.blocks if each.tests)
            for each in chosen
        ]


class _Minitest(_Ruby):
    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        """One pattern serves all the files, so it can be given only if each one's tests are known."""
        files = super().arguments(chosen)
        if not any(each.tests for each in chosen) or not all(e.known and not e.blocks for e in chosen):
            return files
        patterns = dict.fromkeys(pattern for each in chosen for pattern in self._patterns(each))
        return [*files, f"--name=/{'|'.join(patterns)}/"]

    def _patterns(self, chosen: Chosen) -> list[str]:
        if not chosen.tests:
            return [
                f"{name}#" for name in re.findall(r"\bclass (?:\w+::)*(\w+)", self.read_text(chosen.path))
            ]
        # The name that Rails makes of `test "it's so"` keeps the punctuation for which ours has `_`.
        names = (test.rpartition(".") for test in chosen.tests)
        return [
            f"{class_.rpartition('.')[2]}#{re.sub(r'[^a-zA-Z0-9]+', '.+', name)}$"
            for class_, _, name in names
        ]


class Rails(_Minitest):
    name = "rails"
    command = "bin/rails test"
    nothing = ("--exclude", "/./")

    def is_used(self, path: str) -> bool:
        return (self.root / self.launch(path).folder / "bin" / "rails").is_file()


class Minitest(_Minitest):
    name = "minitest"
    command = """ruby -Ilib -Itest -e 'ARGV.grep(/[.]rb$/) { |file| require "./#{file}" }'"""
    nothing = (NO_SUCH_TEST,)


RUNNERS = (RSpec, Rails, Minitest)
