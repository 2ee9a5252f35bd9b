"""Naming other repositories, and what each command then says."""

import json
import subprocess
import sys

import pytest
from support.repositories import commit, edit, git, write_files
from support.shop import lesson

from codeintel import CodeIntelError, Project
from codeintel_cli.agents.tools import Tools

MONEY = "def charge(amount):\n    return _round(amount)\ndef _round(amount): ...\ndef refund(): ...\n"
SHOP = {
    "cart.py": "from money import charge\ndef pay():\n    charge(1)\ndef other(): ...\n",
    "test_cart.py": "from cart import other, pay\ndef test_pay(): pay()\ndef test_other(): other()\n",
    ".lessons/money.md": lesson(anchor="cart.py::pay"),
}


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop").mkdir()
    commit(tmp_path / "shop", files=SHOP)
    return tmp_path / "shop"


@pytest.fixture
def money(repository, shop):
    settings = '[[repositories]]\npath = "../shop"\n'
    return repository({"money.py": MONEY, "codeintel.toml": settings})


def run(project, *words):
    line = [sys.executable, "-c", "from codeintel_cli.launch import main; main()", *words]
    return subprocess.run(line, cwd=project.root, capture_output=True, encoding="utf-8").stdout


def test_a_report_has_the_other_repositorys_dependents_tests_and_lessons(money, shop):
    report = money.impact("_round")
    assert [(row.repository, row.id, row.line, row.depth) for row in report.elsewhere] == [
        ("shop", "cart.py::pay", 3, 2),
        ("shop", "test_cart.py::test_pay", 2, 3),
    ]
    (other,) = report.repositories
    assert [test.id for test in other.tests] == ["test_cart.py::test_pay"]
    assert "test_cart.py::test_pay" in other.commands[0]
    assert [each.id for each in other.lessons] == ["PIT-money"]
    assert [row.id for row in money.impact("_round", depth=2).elsewhere] == ["cart.py::pay"]
    assert money.tests("_round").repositories[0].tests == other.tests
    assert git(shop, "status", "--porcelain", "--ignored") == "!! .codeintel/"


def test_the_risk_says_how_many_dependents_lie_in_each_repository(money):
    reason = "1 direct dependent outside tests, 2 within 3 steps (1 here, 1 in shop)"
    assert reason in money.impact("_round").risk.reasons
    assert "1 direct dependent outside tests (1 in shop)" in money.impact("charge").risk.reasons
    deleted = money.what_if("charge", actions=["delete"])
    assert deleted.risk.reasons[0] == "2 sites will certainly fail (2 in shop)"


def test_edits_on_either_side_are_followed(money, shop):
    assert not money.impact("refund").elsewhere
    write_files(shop, {"back.py": "import money\ndef undo(): money.refund()\n", "cart.py": None})
    assert [row.id for row in money.impact("refund").elsewhere] == ["back.py::undo"]
    write_files(money.root, {"money.py": "def _undo(): ...\ndef refund(): _undo()\n"})
    assert [(row.id, row.depth) for row in money.impact("_undo").elsewhere] == [("back.py::undo", 2)]


def test_a_call_through_a_base_and_an_override_are_dependents(money, shop):
    classes = "class Base:\n    def run(self): ...\nclass Fast(Base):\n    def run(self): ...\n"
    write_files(money.root, {"jobs.py": classes})
    user = "from jobs import Base\ndef go(job: Base): job.run()\nclass Own(Base):\n    def run(self): ...\n"
    write_files(shop, {"work.py": user})
    assert [row.id for row in money.impact("Fast.run").elsewhere] == ["work.py::go"]
    assert {row.id for row in money.impact("Base.run").elsewhere} == {"work.py::go", "work.py::Own.run"}


def test_what_was_broken_before_is_not_listed(money, shop):
    write_files(shop, {"old.py": "from money import never\nimport money\nmoney.refund(1, 2)\n"})
    edit(money, "money.py", "def charge(amount)", "def charge(amount, tax)")
    assert [(row.path, row.line) for row in money.impact_of_diff().broken] == [("cart.py", 3)]


def test_only_what_is_staged_counts_with_staged(money):
    edit(money, "money.py", "def charge(", "def bill(")
    assert not money.impact_of_diff(staged=True).broken
    git(money.root, "add", "-A")
    write_files(money.root, {"money.py": MONEY})
    assert [row.line for row in money.impact_of_diff(staged=True).broken] == [1, 3]


def test_what_if_foresees_the_sites_that_would_fail_there(money):
    delete, signature = money.what_if("charge", actions=["delete", "signature"]).approaches
    assert [(row.repository, row.line) for row in delete.broken] == [("shop", 1), ("shop", 3)]
    assert [row.line for row in signature.broken] == [3]
    assert delete.risk.level == "high"


def test_dead_counts_their_uses(money, shop):
    assert [each.name for each in money.dead().dead] == ["refund"]
    write_files(shop, {"any.py": "def undo(thing): thing.refund()\n"})
    result = money.dead()
    assert not result.dead
    assert [each.reason for each in result.uncertain] == ["shop may use it, at any.py:1"]


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        (None, "is missing"),
        ({}, "is empty"),
        ({"codeintel.toml": "["}, "can't be read"),
        ({"notes.py": ""}, "is not the root of a repository"),
    ],
)
def test_nothing_public_is_safe_if_a_repository_was_not_searched(repository, tmp_path, files, problem):
    if files is not None:
        (tmp_path / "gone").mkdir()
        write_files(tmp_path / "gone", files)
    code = MONEY + "def _spare(): ...\n"
    project = repository({"money.py": code, "codeintel.toml": '[[repositories]]\npath = "../gone"\n'})
    report = project.impact("refund")
    assert report.risk.level == "unknown"
    assert problem in report.repositories[0].problem
    assert problem in report.warnings[0]
    assert project.impact("_spare").risk.level == "none"
    assert [each.name for each in project.dead().dead] == ["_spare"]
    edit(project, "money.py", "def refund(): ...", "def refund(): pass")
    assert project.impact_of_diff().risk.level == "unknown"
    assert project.check("HEAD").passed
    assert problem in project.check("HEAD").notes[0]
    edit(project, "money.py", "def refund()", "def refund(amount)")
    assert [each.rule for each in project.check("HEAD").findings] == ["broken_elsewhere"]
    assert not (tmp_path / "gone" / ".codeintel" / "code_intel.db").exists()


def test_a_name_in_a_string_there_is_not_dead(money, shop):
    write_files(shop, {"settings.py": "\nON_CANCEL = 'money.refund'\n", "cart.py": ""})
    assert [each.reason for each in money.dead().uncertain] == ["shop may use it, at settings.py:2"]


def test_a_use_may_fail_if_only_a_modules_hook_could_still_supply_the_name(money, shop):
    hook = "def __getattr__(name): ...\n"
    commit(money.root, files={"api.py": f"from money import refund\n{hook}"})
    write_files(shop, {"back.py": "import api\napi.refund()\n"})
    write_files(money.root, {"api.py": hook})
    report = money.impact_of_diff()
    assert [(row.path, row.line) for row in report.repositories[0].may_fail] == [("back.py", 2)]
    assert report.risk.level in ("unknown", "high")


def test_the_imports_of_a_renamed_package_may_fail(repository, shop):
    ours = repository({"package.json": '{"name": "money"}', "index.ts": "export function charge() {}\n"})
    write_files(shop, {"cart.ts": "import { charge } from 'money';\n"})
    write_files(ours.root, {"package.json": '{"name": "cash"}'})
    (other,) = Project(ours.root, repositories=[shop]).impact_of_diff().repositories
    assert [(row.path, row.line) for row in other.may_fail] == [("cart.ts", 1)]


def test_a_needed_package_whose_imports_lead_nowhere_is_a_doubt(money, shop):
    write_files(money.root, {"pyproject.toml": '[project]\nname = "Acme_Money"\n'})
    write_files(shop, {"cart.py": "import built\n", "requirements.txt": "acme-money\n"})
    write_files(shop, {"pyproject.toml": '[project]\nname = "shop"\ndependencies = ["acme-money"]\n'})
    risk = money.impact("refund").risk
    assert risk.level == "unknown"
    assert "shop needs acme-money" in risk.reasons[0]


def test_itself_a_repeat_and_an_inner_folder_are_taken_sensibly(money, shop):
    write_files(money.root, {"sub/a.py": ""})
    write_files(shop, {"sub/a.py": "", "codeintel.toml": '[[repositories]]\npath = "../missing"\n'})
    report = Project(money.root, repositories=[".", "sub", shop, shop / "sub"]).impact("charge")
    assert [(each.name, each.problem) for each in report.repositories] == [("shop", None)]
    assert [warning.split()[0] for warning in report.warnings] == [".", "sub"]


def test_a_clone_inside_this_repository_is_another(money, shop):
    shop.rename(money.root / "checkout")
    write_files(money.root, {"codeintel.toml": '[[repositories]]\npath = "checkout"\nname = "shop"\n'})
    assert (money.impact("charge").elsewhere[0].repository) == "shop"


def test_a_repository_that_holds_this_one_as_a_submodule_is_another(repository):
    library = repository({"index.ts": "export function charge() {}\n"})
    outer = repository({"cart.ts": "import { charge } from './money';\nexport const pay = () => charge();\n"})
    git(outer.root, "-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "money")
    report = Project(outer.root / "money", repositories=[".."]).impact("charge")
    assert "cart.ts::pay" in [row.id for row in report.elsewhere]


def test_the_gate_fails_on_the_change_until_it_is_approved(money):
    edit(money, "money.py", "def charge(amount)", "def charge(amount, tax)")
    (finding,) = money.check("HEAD").findings
    assert (finding.rule, finding.path, finding.line) == ("broken_elsewhere", "money.py", 1)
    assert finding.message.startswith("cart.py:3 in shop will fail")
    money.approve("shop follows next week", actor="human:Ann")
    assert money.check("HEAD").passed


def test_dropping_a_repository_from_the_settings_needs_approval(money):
    write_files(money.root, {"codeintel.toml": ""})
    assert [each.rule for each in money.check("HEAD").findings] == ["policy_changed"]


def test_the_command_line_keeps_the_two_repositories_places_apart(repository, shop):
    project = repository({"money.py": MONEY})
    edit(project, "money.py", "def charge(amount)", "def charge(amount, tax)")
    asked = ("--diff", "--with", "../shop", "--with", "../gone")
    text = run(project, "impact", *asked)
    assert "../shop/cart.py:3" in text
    assert "../gone is missing" in text
    assert "(cd ../shop && " in text
    annotations = run(project, "impact", *asked, "--format", "github")
    assert "cart.py:3 there" in annotations
    assert "file=cart.py" not in annotations
    assert json.loads(run(project, "impact", *asked, "--format", "json"))["broken"][0]["repository"] == "shop"
    assert "(cd ../shop && " in run(project, "tests", *asked, "--format", "shell")
    assert "test_cart" not in run(project, "tests", *asked, "--format", "args")


def test_an_agent_may_name_a_repository_but_not_just_any_folder(repository, shop, tmp_path):
    tools = Tools(repository({"money.py": MONEY}))
    assert "../shop/cart.py:3" in tools.impact(["charge"], repositories=["../shop"])
    assert "../shop" not in tools.impact(["charge"])
    write_files(tmp_path, {"private/notes.py": ""})
    with pytest.raises(CodeIntelError, match="not the root of a repository"):
        tools.impact(["charge"], repositories=["../private"])


def test_a_repository_needs_a_path(make_project):
    with pytest.raises(CodeIntelError, match="`path` must name a folder"):
        make_project({"a.py": "", "codeintel.toml": '[[repositories]]\nname = "shop"\n'}).impact("a.py")


def test_one_path_is_not_taken_for_a_list_of_its_letters(repository, shop):
    root = repository({"money.py": MONEY}).root
    assert Project(root, repositories=str(shop)).repositories == [str(shop)]
    assert Project(root, repositories=shop).repositories == [str(shop)]


def test_check_lists_a_rules_findings_together(repository, shop):
    files = {
        "money.py": f"__all__ = ['charge', 'refund']\n{MONEY}",
        "pyproject.toml": "[project]\nname = 'money'\n",
    }
    project = repository(files)
    edit(project, "money.py", "charge(amount)", "charge(amount, unit)")
    edit(project, "money.py", "refund()", "refund(unit)")
    lines = run(project, "check", "--diff", "--with", str(shop)).splitlines()
    assert (lines.count("public_api"), lines.count("broken_elsewhere")) == (1, 1)
