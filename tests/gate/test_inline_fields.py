"""Rules and approvals where a class assigns fields that it does not declare."""

import pytest

GUARD = "needs_approval: true"
TILL = "class Till:\n    def __init__(self):\n        self.cash = 0\n        self.open = False\n"


@pytest.mark.parametrize("new", ["self.cash = 5", "self.money = 0", "pass"])
def test_a_rule_on_the_field_guards_its_assignment(make_shop, new):
    shop = make_shop(GUARD, anchor="till.py::Till.cash", files={"till.py": TILL})
    shop.edit("till.py", "False", "True")
    assert shop.found() == []
    shop.edit("till.py", "self.cash = 0", new)
    assert "needs_approval" in shop.found()
    shop.approve()
    assert "needs_approval" not in shop.found()


@pytest.mark.parametrize("new", ["self.cash = 5", "self.money = 0", "self.cash = self.more = 0"])
def test_a_rule_on_the_class_sees_one_edit_of_the_method(make_shop, new):
    """Stored approvals cover only that."""
    shop = make_shop(GUARD, anchor="till.py::Till", files={"till.py": TILL})
    shop.edit("till.py", "self.cash = 0", new)
    (finding,) = shop.project.check("main").findings
    assert len(finding._edits) == 1
    assert "__init__" in finding.message
