"""Every digest here was made by version 0.1.0. Users have such digests in tracked files."""

import json

from support.repositories import commit, write_files

from codeintel import Project
from codeintel.changes.comparable import expression_digest
from codeintel.changes.file_uses import mentions
from codeintel.model.facts import NESTED, Definition, FileFacts, Op, pack_uses

DIGESTS = {
    (Op.UNKNOWN, 0, 0, 0): "0621ef852fb8",
    (Op.NOTHING, 0, 0, 0): "f05293106423",
    (Op.NAME, "a", 0, 0): "73663572392f",
    (Op.MEMBER, 2, "b", 0): "5626277d3251",
    (Op.CALL, 3, (2,), ("k",)): "0e031b0ccce0",
    (Op.DEFINITION, 0, 0, 0): "2f5886a726f9",
    (Op.IMPORT, "m", 0, 0): "e3e8b647524b",
    (Op.SELF, 0, 0, 0): "2c09d9b6a91c",
    (Op.SUPER, 0, 0, 0): "4ec9b4c0191d",
    (Op.SUPER, 0, 2, 0): "4ec9b4c0191d",
    (Op.PARAMETER, 0, 1, 0): "280a3afb5ba5",
    (Op.INSTANCE, 2, (3,), 0): "e9b3d3b39acf",
    (Op.TYPE_OF, 2, 0, 0): "e84c14cedd7b",
    (Op.LIBRARY, "list", 0, 0): "2362906f2512",
    (Op.UNION, (2, 3), 0, 0): "115200837959",
    (Op.GENERIC, "T", 2, 0): "3c8545ccef57",
    (Op.COMPONENT, 2, 1, 3): "2f8042611231",
    (Op.UNWRAP, 2, "n", 0): "072872de29ad",
    (Op.CALLBACK, 3, (2,), (0, 1)): "4c0b678af66d",
    (Op.FIRST, (2, 3), 0, 0): "b8a94416c726",
    (Op.SPECIALISED, 4, (2,), 0): "4e2ded21687e",
}
FACTS = FileFacts(
    [Definition("Till", "Till", "class", 0, 1, 1, 1, 0, 0)], list(DIGESTS), pack_uses([]), [], []
)

TILL = """\
import math
from rates import fee as rate

SCALE = math.tau


class Base:
    def charge(self, n):
        return n


class Till(Base):
    def charge(self, n):
        own = super().charge(n)
        return math.ceil(own * rate() + super(Base, self).charge(SCALE))
"""
LESSON = """\
- [guideline] **Cents**
  - applies_to: till.py::Till.charge <!-- code:1e0bb150 -->
  - applies_to: till.py::Till <!-- code:f900eeda -->
  - applies_to: till.py <!-- code:f82d4aca -->
  - needs_approval: true
  <!-- id:GUI-5vdx6f | actor:human:reviewer -->
"""
APPROVAL_PATH = ".lessons/events/2027-01/2027-01-02_18f6f42abcacdc68e24966_approve_GUI-5vdx6f.json"
APPROVAL = {
    "actor": "human:reviewer",
    "reason": "fine",
    "approved": ["needs_approval: till.py::Till.charge changed, which needs approval"],
    "edits": [
        "5c267fc99eaf6d254135a975da86a6ad 9ef7a82499658e197784e99d4d20192f 7d51d77ec978aafcb3c0adaee87ea3ae"
    ],
    "checksum": "7915c8003d0b64214669ebce2c6f9c40",
}


def test_each_operation_keeps_its_digest():
    assert [expression_digest(FACTS, index).hex()[:12] for index in range(len(DIGESTS))] == [
        *DIGESTS.values()
    ]


def test_each_operation_has_its_operands_listed_and_its_digest_pinned():
    operations = {number for name, number in vars(Op).items() if name.isupper() and isinstance(number, int)}
    assert operations == NESTED.keys() == {expression[0] for expression in DIGESTS}


def test_super_mentions_the_class_that_it_starts_after():
    found = [FACTS.expressions[index] for index in mentions(FACTS, {"a"}, ())]
    assert (Op.SUPER, 0, 2, 0) in found
    assert (Op.SUPER, 0, 0, 0) not in found


def test_released_fingerprints_and_approvals_still_hold(tmp_path):
    commit(
        tmp_path, files={"till.py": TILL, "rates.py": "def fee():\n    return 1\n", ".lessons/a.md": LESSON}
    )
    project = Project(tmp_path)
    assert [anchor.status for anchor in project.show_lesson("GUI-5vdx6f").anchors] == ["ok"] * 3

    write_files(tmp_path, {"till.py": TILL.replace("own * rate", "2 * own * rate")})
    assert not project.check("HEAD").passed
    write_files(tmp_path, {APPROVAL_PATH: json.dumps(APPROVAL)})
    assert project.check("HEAD").passed
    write_files(tmp_path, {"till.py": TILL.replace("own * rate", "3 * own * rate")})
    assert not project.check("HEAD").passed


def test_a_released_approval_holds_for_code_that_is_now_read_more_exactly(tmp_path):
    lesson = (
        "- [guideline] **Care**\n  - applies_to: a.js::f\n  - needs_approval: true\n  <!-- id:GUI-care -->\n"
    )
    commit(tmp_path, files={"a.js": "export function f(x) { return x }\n", ".lessons/a.md": lesson})
    approval = APPROVAL | {
        "approved": ["needs_approval: a.js::f changed, which needs approval"],
        "edits": [
            "75c2a055a8bcdf202e0c1107db1985ef 0a59eef7be56fde65ac926cb93ee65f7"
            " bcd998c565889a7c93cc9f5b2557a5a9"
        ],
        "checksum": "9dd5fe8bf26b8f5edd3f5f02a4b6d7ac",
    }
    path = ".lessons/events/2027-01/2027-01-02_18f6f6387cb2cdf009b4c7_approve_GUI-care.json"
    write_files(tmp_path, {"a.js": "export function f(x) { return (x?.a).b }\n", path: json.dumps(approval)})
    assert [finding.rule for finding in Project(tmp_path).check("HEAD").approved] == ["needs_approval"]
