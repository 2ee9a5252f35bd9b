"""Ways in which a change might get past its own rule."""

import os

import pytest
from support.repositories import commit
from support.shop import BILLING, LESSON, lesson

from codeintel import CodeIntelError
from codeintel_cli.launch import run

GUARD, ONLY = "needs_approval: true", "only_from: checkout.py"
SNEAK = "from billing import charge\n\n\ndef show():\n    return charge(1)\n"
CHARGE = BILLING[: BILLING.index("def refund")]
RETIREMENTS = {
    "delete": {LESSON: None},
    "drop the rule": {LESSON: lesson()},
    "say false": {LESSON: lesson("needs_approval: false")},
    "point elsewhere": {LESSON: lesson(GUARD, anchor="views.py")},
    "expire": {LESSON: lesson(GUARD).replace("-->", "| valid_until:2001-01-01 -->")},
    "expire later": {LESSON: lesson(GUARD).replace("-->", "| valid_until:2999-01-01 -->")},
    "disown": {LESSON: lesson(GUARD).replace("-->", "| actor:agent -->")},
    "forget": {".lessons/events/2020-01/2020-01-01_ff_forget_PIT-money.json": "{}"},
    "supersede": {".lessons/new.md": "- [pitfall] **Never mind**\n  - supersedes: PIT-money\n"},
    "distrust its writer": {"codeintel.toml": '[lessons.writers]\nstatic = ["system"]\n'},
}


@pytest.mark.parametrize("files", RETIREMENTS.values(), ids=RETIREMENTS)
def test_the_base_s_rule_binds_the_change_that_retires_it(make_shop, files):
    shop = make_shop(GUARD)
    shop.write(files)
    assert shop.found() == ["rule_retired"]
    shop.approve()
    assert shop.found() == []
    shop.edit("billing.py", "100", "1000")
    assert shop.found() == ["needs_approval"]


def test_rewording_respelling_and_tightening_are_free(make_shop):
    shop = make_shop("only_from: checkout.py, views.py")
    shop.write({LESSON: lesson(ONLY, GUARD, anchor="charge", title="Count in cents")})
    assert shop.found() == []


@pytest.mark.parametrize("wider", ["only_from: views.py", "applies_to: views.py"])
def test_widening_only_from(make_shop, wider):
    shop = make_shop(ONLY)
    shop.write({LESSON: lesson(ONLY, wider), "views.py": SNEAK})
    assert shop.found() == ["only_from", "rule_retired"]
    shop.approve()
    assert shop.found() == []
    shop.edit(LESSON, "  <!--", "  - only_from: rates.py\n  <!--")
    assert shop.found() == ["rule_retired"]


EDITS = {
    "syntax error": BILLING.replace("round(total)", "round(total"),
    "defined again": BILLING + "def charge(amount):\n    return 0\n",
    "assigned over": BILLING + "charge = refund\n",
    "imported over": BILLING + "from views import show as charge\n",
    "decorated": BILLING.replace("def charge", "@fee\ndef charge"),
    "import swapped": BILLING.replace("rates import fee", "views import show as fee"),
    "import shadowed": BILLING + "def fee():\n    return 0\n",
    "builtin shadowed": BILLING + "def round(n):\n    return 0\n",
    "wildcard import": BILLING + "from views import *\n",
    "renamed": BILLING.replace("def charge", "def bill"),
    "made binary": BILLING + "\0",
    "deleted": None,
}


@pytest.mark.parametrize("source", EDITS.values(), ids=EDITS)
def test_every_kind_of_edit_needs_approval(make_shop, source):
    shop = make_shop(GUARD, files={"checkout.py": ""})
    shop.write({"billing.py": source, "tests/test_billing.py": None})
    assert "needs_approval" in shop.found()
    shop.approve()
    assert shop.found() == []


@pytest.mark.parametrize(("anchor", "decoy"), [("till.py", "till.py"), ("app/till.py::open", "app/till.py")])
def test_a_namesake_does_not_take_an_anchor_over(make_shop, anchor, decoy):
    till = "class Till:\n    def open(self):\n        return 1\n"
    shop = make_shop(GUARD, anchor=anchor, files={"app/till.py": till})
    shop.write({decoy: "def open(): ...\n" + (till if "/" in decoy else "")})
    assert "rule_retired" in shop.found()


def test_a_namesake_is_not_allowed_in(make_shop):
    shop = make_shop("only_from: pay")
    shop.write({"views.py": SNEAK.replace("show", "pay")})
    assert shop.found() == ["missing_anchor", "only_from"]


def test_a_rule_follows_a_rename_and_notices_when_it_loses_the_trail(make_shop):
    shop = make_shop(ONLY)
    for path in ("billing.py", "checkout.py", "tests/test_billing.py"):
        shop.edit(path, "charge", "bill")
    assert shop.found() == []
    shop.merge()
    shop.write({"views.py": SNEAK.replace("charge", "bill")})
    assert shop.found() == ["only_from"]
    shop.edit("billing.py", "100", "1000")
    assert shop.found() != []


def test_a_vanished_anchor_is_a_finding(make_shop):
    shop = make_shop(ONLY, anchor="billing.py::refund")
    shop.write({"billing.py": CHARGE})
    assert shop.found() == ["missing_anchor"]
    shop.approve()
    assert shop.found() == []
    shop.merge()
    assert (shop.found(), shop.found(None)) == ([], ["missing_anchor"])


@pytest.mark.parametrize(
    "rule", ["never_reaches: chrage", "changes_with: nothing.md", "never_reaches: a.txt"]
)
def test_a_rule_that_can_never_fire_is_a_finding(make_shop, rule):
    shop = make_shop(files={"a.txt": ""})
    shop.write({LESSON: lesson(rule)})
    shop.approve()
    assert shop.found() == ["missing_anchor"]


def test_moving_code_out_of_a_guarded_file(make_shop):
    shop = make_shop("only_from: checkout.py", anchor="billing.py")
    shop.write({"billing.py": "from free import charge\n" + BILLING.removeprefix(CHARGE), "free.py": CHARGE})
    assert "only_from" in shop.found()


HIDING = {
    "exclude": ({"codeintel.toml": 'exclude = ["views.py"]\n'}, "policy_changed"),
    "include": ({"pyproject.toml": '[tool.codeintel]\ninclude = ["b*", "c*"]\n'}, "policy_changed"),
    "size limit": ({"codeintel.toml": "max_file_bytes = 900\n", "views.py": SNEAK + "#" * 999}, "only_from"),
    "wrapper": (
        {"codeintel.toml": 'wrappers = [{call = "run", uses = "table"}]\n', "views.py": ""},
        "policy_changed",
    ),
    "ignore file": ({".gitignore": "views.py\n"}, "only_from"),
    "attributes": ({".gitattributes": "* -diff\n"}, "only_from"),
    "syntax error": ({"views.py": "def (:\n'''\n" + SNEAK}, "only_from"),
    "binary": ({"views.py": SNEAK + "#\0"}, "only_from"),
    "a pretended environment": ({"views.py": "", "app/pyvenv.cfg": "", "app/a.py": SNEAK}, "only_from"),
    "an installed folder": ({"views.py": "", "node_modules/a.py": SNEAK}, "only_from"),
    "a cache folder": ({"views.py": "", "__pycache__/a.py": SNEAK}, "only_from"),
}


@pytest.mark.parametrize(("files", "rule"), HIDING.values(), ids=HIDING)
def test_hiding_a_caller_from_the_index(make_shop, files, rule):
    shop = make_shop(ONLY)
    shop.write({"views.py": SNEAK} | files)
    commit(shop.root)
    assert rule in shop.found()


@pytest.mark.parametrize(
    "files",
    [
        {LESSON: lesson("needs_aproval: true")},
        {LESSON: "<<<<<<< ours\n" + lesson(GUARD) + "=======\n>>>>>>> theirs\n"},
        {LESSON: b"\xff" + lesson(GUARD).encode()},
        {LESSON: "- **Guards nothing**\n  - needs_approval: true\n"},
        {"codeintel.toml": "[check]\nbroken_calers = false\n"},
        {"codeintel.toml": "[check\n"},
    ],
)
def test_what_can_not_be_read_is_an_error_that_a_change_may_mend(make_shop, files):
    shop = make_shop(GUARD)
    shop.write(files)
    assert run(["-C", str(shop.root), "check", "--diff", "main"]) == 2
    shop.merge()
    assert run(["-C", str(shop.root), "check", "--diff", "main"]) == 2
    shop.write({LESSON: lesson(GUARD), "codeintel.toml": ""})
    shop.approve()
    assert shop.found() == []


def test_an_unknown_base_is_an_error(make_shop):
    shop = make_shop(GUARD)
    for base in ("nowhere", ""):
        with pytest.raises(CodeIntelError, match="unknown revision"):
            shop.found(base)


@pytest.mark.parametrize("is_merged", [False, True])
def test_repairing_and_updating_a_lesson_retires_nothing(make_shop, is_merged):
    shop = make_shop(ONLY)
    for path in ("billing.py", "checkout.py", "tests/test_billing.py"):
        shop.edit(path, "charge", "bill")
    if is_merged:
        shop.merge()
    for words in (["fix"], ["update", "PIT-money", "--title", "Count in cents"]):
        assert run(["-C", str(shop.root), "lessons", *words]) == 0
        assert "billing.py::bill" in (shop.root / LESSON).read_text(encoding="utf-8")
        assert shop.found() == []


@pytest.mark.skipif(os.name == "nt", reason="a name can't hold a colon there")
def test_a_file_cannot_pass_for_an_allowed_one_by_its_name(make_shop):
    shop = make_shop(ONLY)
    shop.write({"checkout.py::x.py": SNEAK})
    assert shop.found() == ["only_from"]


@pytest.mark.parametrize(
    ("call", "found"),
    [
        ('billing.__dict__["charge"](1)', ["only_from"]),
        ("billing.__dict__.get(name)(1)", ["only_from"]),
        ('vars(billing)["charge"](1)', ["only_from"]),
        ("getattr(billing, name)(1)", ["only_from"]),
        ('eval("billing.charge(1)")', ["only_from"]),
        ('getattr(billing, "refund")(1)', []),
        ('getattr(billing, "re" + name)(1)', []),
        ("billing.refund(name.__dict__)", []),
    ],
)
def test_looking_into_the_guarded_module(make_shop, call, found):
    shop = make_shop(ONLY)
    shop.write({"views.py": f"import billing\n\n\ndef show(name):\n    return {call}\n"})
    assert shop.found() == found


@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        ("app.wsgi", SNEAK, ["only_from"]),
        ("fast.pyx", SNEAK, ["only_from"]),
        ("APP.PY", SNEAK, ["only_from"]),
        ("pay.cgi", "#!/usr/bin/env python3\n" + SNEAK, ["only_from"]),
        ("app.wsgi", "from views import show\n", []),
        ("pay.cgi", "#!/usr/bin/perl\ncharge(1);\n", []),
        ("notes.md", SNEAK, []),
    ],
)
def test_a_caller_in_a_kind_of_file_that_is_not_read(make_shop, path, text, found):
    shop = make_shop(ONLY)
    shop.write({path: text})
    assert shop.found() == found


def test_a_caller_that_the_base_excludes_is_noted(make_shop):
    shop = make_shop(ONLY, files={"codeintel.toml": 'exclude = ["views.py"]\n'})
    shop.write({"views.py": SNEAK})
    assert any("views.py is excluded" in note for note in shop.project.check("main").notes)


@pytest.mark.parametrize("name", ["a.txt", ".hidden.md", "README.md"])
def test_a_rule_in_a_file_that_holds_no_lessons(make_shop, name):
    shop = make_shop(ONLY)
    stray = lesson(GUARD, title="Ask first")
    shop.write({f".lessons/{name}": f"```\n{stray}```\n", f"{LESSON}~": lesson(ONLY)})
    assert shop.found() == []
    shop.write({f".lessons/{name}": stray})
    with pytest.raises(CodeIntelError, match="is not in force"):
        shop.found()
    shop.merge()
    assert any("is not in force" in note for note in shop.project.check("main").notes)
