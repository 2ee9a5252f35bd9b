import json

import pytest

from codeintel import CodeIntelError
from codeintel_cli.launch import run

FILES = """
    # file: billing.py
    def _round(amount):
        return amount
    def charge(amount):
        return _round(amount)
    class Card:
        def __init__(self, number): ...
        def pay(self): ...
    class Gift(Card):
        def pay(self): ...
    RATE = 2
    # file: shop.py
    from billing import Card, Gift, charge as bill
    import billing
    def buy():
        bill(1)
    def later(queue):
        queue.add(billing.charge)
    def settle(card: Card, gift: Gift):
        card.pay()
        gift.pay()
    buy(), later(open("q")), settle(Card(1), Gift(2))
    # file: test_shop.py
    from shop import buy
    def test_buy():
        buy()
"""


def users(rows):
    return [row.id.partition("::")[2] for row in rows]


def test_each_approach_has_its_own_sites(make_project):
    delete, rename, signature = make_project(FILES).what_if("charge").approaches
    assert users(delete.edits) == users(delete.broken) == ["", "buy", "later"]
    assert users(delete.left_dead) == ["_round"]
    assert delete.risk.level == "high"
    assert users(rename.edits) == ["", "later"], "a call through an alias needs no edit"
    assert (users(signature.edits), users(signature.checks)) == (["buy"], ["later"])
    assert users(signature.tests) == ["test_buy"]


def test_overrides_keep_in_step_and_a_base_stands_in(make_project):
    delete, rename = make_project(FILES).what_if("Gift.pay", actions=["delete", "rename"]).approaches
    assert (delete.broken, users(delete.checks)) == ([], ["settle"])
    assert users(rename.edits) == ["Card.pay", "settle", "settle"]


def test_the_signature_of_a_class_is_its_constructors(make_project):
    project = make_project(FILES)
    assert [row.reason for row in project.what_if("Card", actions=["signature"]).approaches[0].edits] == [
        "calls `Card.__init__`"
    ]
    with pytest.raises(CodeIntelError, match="no signature"):
        project.what_if("RATE", actions=["signature"])


def test_the_command_line(make_project, capsys):
    project = make_project(FILES)
    project.add_lesson("Amounts are in cents", type="pitfall", applies_to=["billing.py::charge"])
    words = ["-C", str(project.root), "impact", "charge", "--if", "delete", "--if", "rename"]
    assert run(words) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert lines[1][1:3] == ["To", "edit"] and lines[1][-1] == "Lessons"
    assert [(line[0], line[3], line[-1]) for line in lines[2:4]] == [
        ("delete", "3", "1"),
        ("rename", "2", "1"),
    ]
    assert len(lines) <= 12
    assert run([*words, "--format", "json", "--limit", "1"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [
        (each["action"], len(each["edits"]), each["counts"]["edits"]) for each in report["approaches"]
    ] == [
        ("delete", 1, 3),
        ("rename", 1, 2),
    ]
    assert report["broken"]


ON_A_LIBRARY = """
    # file: app.py
    from django.db import models
    from widgets import Widget
    class Check(models.Model):
        def get_status(self): ...
        def save(self): ...
        def report(self):
            self.get_status()
            self.save()
    class Dial(Widget):
        def turn(self): ...
        def reset(self):
            self.turn()
    class Plain:
        def __init__(self, size): ...
    def make():
        return Plain(1)
"""


@pytest.mark.parametrize("target", ["Check.save", "Dial.turn", "Plain.__init__"])
def test_a_use_that_a_base_may_not_serve_may_break(make_project, target):
    (delete,) = make_project(ON_A_LIBRARY).what_if(target, actions=["delete"]).approaches
    assert (len(delete.edits), len(delete.may_break), delete.broken) == (1, 1, [])
    assert delete.risk.level == "unknown"
    assert "may fail" in delete.risk.reasons[0]


def test_a_method_that_a_known_base_lacks_breaks_its_callers(make_project):
    project = make_project(ON_A_LIBRARY)
    for approach in project.what_if("Check.get_status").approaches:
        assert (users(approach.broken), approach.may_break) == (["Check.report"], [])
    assert users(project.what_if("Dial.turn", actions=["rename"]).approaches[0].may_break) == ["Dial.reset"]


def test_the_reason_counts_the_sites_that_the_table_does(make_project):
    files = {"a.py": "class A:\n    notes = 1\ndef copy(a: A, b: A):\n    a.notes = b.notes\n"}
    [approach] = make_project(files).what_if("A.notes", actions=["delete"]).approaches
    assert len(approach.broken) == 1
    assert "1 site will certainly fail" in approach.risk.reasons
