import re

import pytest
from support.graphs import split_files


@pytest.fixture
def judge(make_project):
    """Check that just the lines ending `# dead`, or `# uncertain: part of the reason`, are listed as code."""

    def check(text):
        files = split_files(text)
        result = make_project(files).dead()
        expected = {
            (path, number): (found[1], found[2] or "")
            for path, content in files.items()
            for number, line in enumerate(content.split("\n"), 1)
            if (found := re.search(r"# (dead|uncertain)(?:: (.*))?$", line))
        }
        listed = {
            (f.path, f.line): (name, f.reason)
            for name in ("dead", "uncertain")
            for f in getattr(result, name)
            if f.why != "outside"
        }
        assert {place: name for place, (name, _) in listed.items()} == {
            place: name for place, (name, _) in expected.items()
        }, listed
        for place, (_, reason) in expected.items():
            assert reason in listed[place][1]
        return result

    return check
