"""A method that is named like a test is one only if a runner could reach it."""

import pytest

from codeintel.indexing.extraction import extract
from codeintel_graphstore.model import Flag


@pytest.mark.parametrize(
    ("heading", "parameters", "below", "is_test"),
    [
        ("Client", "self, host: str", "", False),
        ("Client", "self, host='here'", "", True),
        ("Client", "self, *args", "", True),
        ("Client", "self, methodName", "", True),
        ("Client(Imported)", "self, host", "", True),
        ("ClientMixin", "self, host", "", True),
        ("Client", "self, host", "class Local(TestCase, Client): ...", True),
    ],
)
def test_a_class_that_needs_arguments_holds_no_tests(heading, parameters, below, is_test):
    source = f"class {heading}:\n    def test_it(self): ...\n    def __init__({parameters}): ...\n{below}\n"
    definitions = extract("tests/clients.py", source.encode()).definitions
    assert [each.name for each in definitions if each.flags & Flag.TEST] == ["test_it"] * is_test
