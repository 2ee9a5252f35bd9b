"""The test runners of Ruby: RSpec, and Minitest with or without Rails. Each is given whole files."""

from __future__ import annotations

import re

from codeintel.languages.runner import NO_SUCH_TEST, Runner


class _Ruby(Runner):
    set_up_files = ("spec_helper.rb", "rails_helper.rb", "test_helper.rb", "helper.rb")

    def collects(self, path: str) -> bool:
        return path.endswith(("_spec.rb", "_test.rb"))

    def loads(self, path: str) -> bool:
        return re.search(r"(^|/)(spec|test)/(support/|factories)", path) is not None


class RSpec(_Ruby):
    name = "rspec"
    command = "rspec"
    nothing = ("--pattern", NO_SUCH_TEST)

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
    nothing = (NO_SUCH_TEST,)


RUNNERS = (RSpec, Rails, Minitest)
