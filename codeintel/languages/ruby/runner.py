"""The test runners of Ruby: RSpec, and Minitest with or without Rails. Each is given whole files."""

from __future__ import annotations

import posixpath
import re

from codeintel.languages.runner import NO_SUCH_TEST, Launch, Runner
from codeintel.model import globs
from codeintel.model.paths import folders_up

_PROJECT_FILES = ("Gemfile", ".rspec", "bin/rails", "spec/spec_helper.rb", "test/test_helper.rb")


class _Ruby(Runner):
    set_up_files = ("spec_helper.rb", "rails_helper.rb", "test_helper.rb", "helper.rb")

    def collects(self, path: str) -> bool:
        return path.endswith(("_spec.rb", "_test.rb"))

    def launch(self, path: str) -> Launch:
        folders = folders_up(posixpath.dirname(path))
        projects = (f for f in folders if any((self.root / f / name).is_file() for name in _PROJECT_FILES))
        return Launch(next(projects, ""))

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


class Rails(_Ruby):
    name = "rails"
    command = "bin/rails test"
    nothing = ("--exclude", "/./")

    def is_used(self, path: str) -> bool:
        return (self.root / self.launch(path).folder / "bin" / "rails").is_file()


class Minitest(_Ruby):
    name = "minitest"
    command = """ruby -Ilib -Itest -e 'ARGV.grep(/[.]rb$/) { |file| require "./#{file}" }'"""
    nothing = (NO_SUCH_TEST,)


RUNNERS = (RSpec, Rails, Minitest)
