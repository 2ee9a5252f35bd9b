"""The test runners of Ruby: RSpec, and Minitest with or without Rails. Each is given whole files."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from codeintel.languages.runner import Chosen, Runner

if TYPE_CHECKING:
    from collections.abc import Sequence

_NO_SUCH_TEST: Final = "codeintel-selected-no-tests"


class _Ruby(Runner):
    set_up_files = ("spec_helper.rb", "rails_helper.rb", "test_helper.rb", "helper.rb")

    def collects(self, path: str) -> bool:
        return path.endswith(("_spec.rb", "_test.rb"))

    def loads(self, path: str) -> bool:
        return re.search(r"(^|/)config/.*\.rb$|(^|/)(spec|test)/(support/|factories)", path) is not None

    def arguments(self, chosen: Sequence[Chosen]) -> list[str]:
        return [each.path for each in chosen]


class RSpec(_Ruby):
    name = "rspec"
    command = "rspec"
    nothing = ("--pattern", _NO_SUCH_TEST)

    def is_used(self, path: str) -> bool:
        return path.endswith("_spec.rb") or "/spec/" in f"/{path}"


class Rails(_Ruby):
    name = "rails"
    command = "bin/rails test"
    nothing = ("--exclude", "/./")

    def is_used(self, path: str) -> bool:
        return (self.root / "bin" / "rails").is_file()


class Minitest(_Ruby):
    name = "minitest"
    command = """ruby -Ilib -Itest -e 'ARGV.grep(/[.]rb$/) { |file| require "./#{file}" }'"""
    nothing = (_NO_SUCH_TEST,)


RUNNERS = (RSpec, Rails, Minitest)
