"""Rules and changes that lie where the gate might not look."""

import pytest
from support.repositories import commit, git
from support.shop import BILLING, LESSON, lesson

GUARD, ONLY = "needs_approval: true", "only_from: checkout.py"
SNEAK = "from billing import charge\n\n\ndef show():\n    return charge(1)\n"
TILL = "class Till:\n    total = 0\n\n    def ring(self):\n        return 1\n"


def add_to_main(shop, files):
    git(shop.root, "checkout", "-q", "main")
    commit(shop.root, files=files)
    git(shop.root, "checkout", "-q", "change")


def test_a_rule_that_main_gained_after_the_fork_binds(make_shop):
    shop = make_shop()
    later = lesson(GUARD, anchor="later.py").replace("PIT-money", "PIT-later")
    add_to_main(shop, {LESSON: lesson(GUARD, ONLY), "later.py": "x = 1\n", ".lessons/later.md": later})
    assert shop.found() == []
    shop.edit("billing.py", "100", "1000")
    assert shop.found() == ["needs_approval"]
    shop.approve()
    assert shop.found() == []
    shop.write({"views.py": SNEAK})
    assert [finding.cleared_by for finding in shop.project.check("main").findings] == ["fix"]


def test_so_does_its_policy(make_shop):
    shop = make_shop()
    add_to_main(shop, {"codeintel.toml": '[check]\napprove_risk = "low"\n'})
    shop.edit("billing.py", "100", "1000")
    shop.write({"pyproject.toml": "[project]\nname = 'shop'\n"})
    assert shop.found() == ["risk"]


@pytest.mark.parametrize("cone", [True, False])
def test_a_sparse_checkout_has_its_rules_approvals_and_callers_read_from_git(make_shop, cone):
    files = {
        "lib/pay.py": "def pay():\n    return 1\n",
        "far/db.py": "def query():\n    return 1\n",
        "far/job.py": "from lib.pay import pay\npay()\n",
        ".lessons/db.md": lesson("only_from: far/", anchor="far/db.py::query").replace("money", "db"),
    }
    shop = make_shop(GUARD, anchor="lib/pay.py", files=files)
    shop.edit("lib/pay.py", "1", "2")
    shop.approve()
    commit(shop.root)
    git(shop.root, "sparse-checkout", "set", *(["--cone", "lib"] if cone else ["--no-cone", "/lib/"]))
    assert shop.found() == shop.found(None) == []
    shop.write({"lib/pay.py": "from far.db import query\ndef settle():\n    return query()\n"})
    assert shop.found() == ["broken_callers", "needs_approval", "only_from"]


def test_settings_outside_a_sparse_checkout_bind(make_shop):
    files = {"codeintel.toml": '[check]\napprove_risk = "low"\n', "lib/a.py": "def f():\n    return 1\nf()\n"}
    shop = make_shop(files=files)
    git(shop.root, "sparse-checkout", "set", "--no-cone", "/lib/")
    shop.edit("lib/a.py", "1", "2")
    assert shop.found() == ["risk"]


@pytest.mark.parametrize(
    ("path", "before", "after", "counts"),
    [
        ("s.sql", "create t (a);\n", "create t (\n  a\n);\n\n", False),
        ("s.sql", "create t (a);\n", "-- touched\ncreate t (a); /* too */\n", False),
        ("s.yaml", "a: 1\n", "  # touched\na: 1  # too\n", False),
        ("s.json", '{"a": 1}', '{\r\n  "a": 1\r\n}', False),
        ("s.sql", "insert '-- a';\n", "insert '-- b';\n", True),
        ("s.yaml", "a:\nb: 1\n", "a:\n  b: 1\n", True),
        ("s.md", "# One\n", "# Two\n", True),
    ],
)
def test_only_a_real_edit_satisfies_changes_with(make_shop, path, before, after, counts):
    shop = make_shop(f"changes_with: {path}", files={path: before})
    shop.edit("billing.py", "100", "1000")
    shop.write({path: after})
    assert shop.found() == ([] if counts else ["changes_with"])


def test_a_new_chain_to_what_leaves_the_forbidden_file_needs_approval(make_shop):
    shop = make_shop("never_reaches: billing.py", anchor="views.py", files={"billing.py": BILLING + TILL})
    shop.write({"billing.py": BILLING, "till.py": TILL})
    assert shop.found() == []
    shop.write({"views.py": "from till import Till\ndef show():\n    return Till().ring()\n"})
    assert shop.found() == ["never_reaches"]
    shop.approve()
    assert shop.found() == []


@pytest.mark.parametrize(
    ("files", "is_exempt"),
    [
        ({"ab_test.py": SNEAK}, False),
        ({"spec/render.py": SNEAK}, False),
        ({"e2e_tests/render.py": SNEAK}, False),
        (
            {
                "e2e_tests/test_a.py": "def test_a(): ...\n",
                "e2e_tests/aid.py": SNEAK,
                "views.py": "from e2e_tests.aid import show\nshow()\n",
            },
            False,
        ),
        ({"spec/render.py": SNEAK, "spec/a_spec.rb": "describe 'a' do\n  it('b') { 1 }\nend\n"}, False),
        ({"ab_test.py": SNEAK.replace("show", "test_show")}, True),
        ({"tests/support/helpers.py": SNEAK}, True),
        ({"conftest.py": SNEAK}, True),
        ({"spec/aid.py": SNEAK, "test_a.py": "from spec.aid import show\ndef test_a():\n    show()\n"}, True),
        ({"tests/aid.py": SNEAK + "show()\n", "views.py": "import tests.aid\n"}, False),
    ],
)
def test_only_real_test_code_is_exempt(make_shop, files, is_exempt):
    shop = make_shop(ONLY)
    shop.write(files)
    assert shop.found() == ([] if is_exempt else ["only_from"])


@pytest.mark.parametrize(
    ("files", "is_change"),
    [
        ({"till.py": TILL + "Till.ring = len\n"}, True),
        ({"views.py": "from till import Till\nTill.ring = len\n"}, True),
        ({"views.py": "from till import Till as T\ndef go():\n    T.ring = len\n"}, True),
        ({"views.py": "import till\nsetattr(till.Till, 'ring', len)\n"}, True),
        ({"views.py": "from till import Till\ndel Till.ring\n"}, True),
        ({"views.py": "from till import Till\nTill.ring, other = len, 1\n"}, True),
        ({"views.py": "from till import Till\nTill.ring.__code__ = None\n"}, True),
        ({"views.py": "import till\ntill.Till = dict\n"}, True),
        ({"views.py": "import till\ntill.__dict__['Till'] = dict\n"}, True),
        ({"views.py": "import till\nvars(till).update(Till=dict)\n"}, True),
        ({"views.py": "import sys\nsys.modules['till'] = sys\n"}, True),
        ({"views.py": "from unittest import mock\nmock.patch('till.Till.ring').start()\n"}, True),
        ({"till.py": TILL + "globals()['Till'] = dict\n"}, True),
        ({"views.py": "import till\nseen = {}\nseen[till.Till().ring()] = seen['ring'] = 1\n"}, False),
        ({"views.py": "import till\nclass A:\n    def go(self):\n        self.till = till.Till()\n"}, False),
        ({"views.py": "import till, requests\nrequests.patch('/a', till.Till().ring())\n"}, False),
        ({"till/__init__.py": TILL.replace("1", "2")}, True),
        ({"other/till.py": TILL.replace("1", "2")}, False),
        ({"views.py": "from till import Till\nring = Till.ring\nTill().total = 2\n"}, False),
        ({"tests/test_t.py": "from till import Till\ndef test_t():\n    Till.ring = len\n"}, False),
    ],
)
def test_replacing_guarded_code_changes_it(make_shop, files, is_change):
    shop = make_shop(GUARD, anchor="till.py::Till.ring", files={"till.py": TILL})
    shop.write(files)
    assert shop.found() == (["needs_approval"] if is_change else [])
    shop.approve()
    assert shop.found() == []


JS = {"till.js": "export class Till { ring() {} }\n", "use.js": "import { Till } from './till'\nnew Till()\n"}


@pytest.mark.parametrize(
    ("anchor", "base", "files"),
    [
        ("till.js", JS, {"use.js": JS["use.js"] + "Till.prototype.ring = () => 2\n"}),
        ("till.js", JS, {"use.js": JS["use.js"] + "Till.prototype['ring'] = () => 2\n"}),
        ("till.js", JS, {"use.js": JS["use.js"] + "Object.assign(Till.prototype, { ring: () => 2 })\n"}),
        ("till.js", JS, {"till.ts": "export class Till { ring() { return 2 } }\n"}),
        (
            "till.rb",
            {"till.rb": "class Till\ndef ring = 1\nend\n"},
            {"b.rb": "class Till\ndef ring = 2\nend\n"},
        ),
        ("billing.py::charge", {}, {"views.py": "import billing\nbilling.charge = len\n"}),
    ],
)
def test_other_ways_to_replace_it(make_shop, anchor, base, files):
    shop = make_shop(GUARD, anchor=anchor, files=base)
    shop.write(files)
    assert shop.found() == ["needs_approval"]


def test_reverting_a_revert_takes_a_new_approval(make_shop):
    shop = make_shop(GUARD)
    shop.edit("billing.py", "100", "1000")
    shop.approve()
    shop.merge()
    git(shop.root, "revert", "--no-edit", "HEAD")
    shop.merge()
    git(shop.root, "revert", "--no-edit", "HEAD~1")
    assert shop.found() == ["needs_approval"]
    shop.approve()
    assert shop.found() == []


def test_an_edit_that_only_looks_like_formatting_voids_an_approval(make_shop):
    shop = make_shop(GUARD, anchor="a.js", files={"a.js": "export function f(x) { return x }\n"})
    shop.edit("a.js", "return x", "return x?.a.b")
    shop.approve()
    shop.edit("a.js", "x?.a", "(x?.a)")
    assert shop.found() == ["needs_approval"]


def test_a_partly_read_file_is_named_and_may_not_lose_what_others_use(make_shop):
    shop = make_shop(files={"billing.py": BILLING + "def odd(:\n"})
    shop.edit("billing.py", "100", "1000")
    verdict = shop.project.check("main")
    assert verdict.passed
    assert any(note.startswith("billing.py changed, and was not fully checked") for note in verdict.notes)
    shop.edit("billing.py", "def charge", "def bill")
    assert shop.found() == ["broken_callers"]


@pytest.mark.parametrize(
    ("rule", "anchor"), [(ONLY, "billing.py"), ("never_reaches: billing.py", "views.py")]
)
def test_a_package_in_place_of_restricted_code(make_shop, rule, anchor):
    shop = make_shop(rule, anchor=anchor)
    shop.write({"billing/__init__.py": BILLING, "views.py": SNEAK})
    assert shop.found() == [rule.partition(":")[0]]
