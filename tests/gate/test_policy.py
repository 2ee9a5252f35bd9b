import pytest
from support.repositories import git
from support.shop import BILLING

DEAD = '[check]\ndead_code = true\n[dead]\nentry_points = ["pay", "show"]\n'


def test_broken_callers_fail_by_default_and_take_a_waiver(make_shop):
    shop = make_shop()
    shop.edit("billing.py", "charge(amount)", "charge(amount, user)")
    assert shop.found() == shop.found(None) == ["broken_callers"]
    assert len(shop.approve().remaining) == 2
    assert shop.found() == ["broken_callers"]
    shop.approve(waive=True)
    assert shop.found() == []


def test_a_change_can_not_turn_its_own_policy_off(make_shop):
    shop = make_shop()
    shop.edit("billing.py", "charge(amount)", "charge(amount, user)")
    shop.write({"codeintel.toml": "[check]\nbroken_callers = false\n"})
    assert shop.found() == ["broken_callers", "policy_changed"]
    shop.approve()
    assert shop.found() == []


@pytest.mark.parametrize("staged", [False, True])
def test_only_newly_dead_code_fails_a_diff(make_shop, staged):
    shop = make_shop(files={"codeintel.toml": DEAD})
    assert shop.found(None) == ["dead_code"]
    shop.edit("billing.py", " + fee()", "")
    git(shop.root, "add", "-A")
    (finding,) = shop.project.check("main", staged=staged).findings
    assert finding.message.startswith("rates.py::fee is newly dead")


def test_accepting_more_dead_code_needs_approval(make_shop):
    shop = make_shop(files={"codeintel.toml": DEAD + 'baseline = "dead.json"\n'})
    shop.project.update_dead_baseline()
    shop.merge()
    shop.edit("billing.py", " + fee()", "")
    shop.project.update_dead_baseline()
    assert shop.found() == ["policy_changed"]
    git(shop.root, "checkout", "dead.json")
    shop.edit("codeintel.toml", '"pay"', '"pay", "fee"')
    assert shop.found() == ["policy_changed"]


def test_a_risky_change_needs_sign_off_until_its_next_edit(make_shop):
    shop = make_shop(files={"codeintel.toml": '[check]\napprove_risk = "medium"\n'})
    shop.edit("views.py", "1", "2")
    assert shop.found() == []
    shop.edit("billing.py", "100", "1000")
    assert shop.found() == ["risk"]
    shop.approve()
    shop.write({"README.md": "Prose is no risk.\n"})
    assert shop.found() == []
    shop.edit("views.py", "2", "3")
    assert shop.found() == ["risk"]


@pytest.mark.parametrize("is_on", [True, False])
def test_missing_anchors_of_plain_lessons(make_shop, is_on):
    settings = {"codeintel.toml": f"[check]\nmissing_anchors = {str(is_on).lower()}\n"}
    shop = make_shop(anchor="billing.py::refund", files=settings)
    shop.write({"billing.py": BILLING[: BILLING.index("def refund")]})
    assert shop.found() == ["missing_anchor"] * is_on
    shop.merge()
    assert (shop.found(), shop.found(None)) == ([], ["missing_anchor"] * is_on)
