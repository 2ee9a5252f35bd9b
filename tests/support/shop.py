"""A small repository with guarded code, on a branch off `main`."""

from codeintel import Project
from support.repositories import commit, edit, git, write_files

BILLING = """\
from rates import fee


def charge(amount):
    total = amount + fee()
    total = total * 100
    total = round(total)
    total = max(total, 0)
    return total


def refund(amount):
    return -amount
"""
FILES = {
    "billing.py": BILLING,
    "rates.py": "def fee():\n    return 1\n",
    "checkout.py": "from billing import charge\n\n\ndef pay():\n    return charge(5)\n",
    "views.py": "def show():\n    return 1\n",
    "tests/test_billing.py": "from billing import charge\n\n\ndef test_charge():\n    assert charge(1)\n",
}
LESSON = ".lessons/money.md"


def lesson(*rules, anchor="billing.py::charge", title="Money is counted in cents"):
    lines = [f"applies_to: {anchor}", *rules]
    bullets = "".join(f"  - {line}\n" for line in lines)
    return f"- [pitfall] **{title}** — Floats lost a cent.\n{bullets}  <!-- id:PIT-money -->\n"


class Shop:
    def __init__(self, root, *rules, anchor="billing.py::charge", files=None):
        self.root = root
        commit(root, files=FILES | {LESSON: lesson(*rules, anchor=anchor)} | (files or {}))
        git(root, "config", "user.name", "reviewer")
        git(root, "checkout", "-qb", "change")
        self.project = Project(root)

    def write(self, files):
        write_files(self.root, files)

    def edit(self, path, old, new):
        edit(self, path, old, new)

    def found(self, diff="main", **options):
        """The rules that the change breaks."""
        return sorted({finding.rule for finding in self.project.check(diff, **options).findings})

    def approve(self, diff="main", **options):
        return self.project.approve("looked at it", diff, **options)

    def merge(self):
        """Make all so far the base."""
        git(self.root, "branch", "-f", "main", commit(self.root))
