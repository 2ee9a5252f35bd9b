"""Time a whole `check` process on Django, with a rule of each kind in force.

python benchmarks/gate.py path/to/django
"""

import argparse
import statistics
import subprocess
from pathlib import Path

from suite.harness import CODEINTEL, commit_all, cost_of, scratch_copy

from codeintel import Project

RUNS = 5
EDITED = "django/utils/crypto.py"
RULES = """\
- **Sign-off for cryptography**
  - applies_to: django/utils/crypto.py
  - needs_approval: true
- **Salts are made in one place**
  - applies_to: django/utils/crypto.py::salted_hmac
  - only_from: django/core/signing.py, django/contrib/
- **Text helpers stay clear of the ORM**
  - applies_to: django/utils/text.py
  - never_reaches: django/db/
- **Settings are documented**
  - applies_to: django/conf/global_settings.py
  - changes_with: docs/ref/settings.txt
"""


def report(label: str, root: Path, *words: str, edit: bool = False) -> None:
    def check() -> None:
        done = subprocess.run([*CODEINTEL, "-C", str(root), "check", *words], capture_output=True)
        assert done.returncode in (0, 1), done.stderr

    costs = []
    for _ in range(RUNS):
        if edit:
            source = (root / EDITED).read_text()
            (root / EDITED).write_text(source.replace("    return ", "    assert True\n    return ", 1))
        costs.append(cost_of(check))
    wall, cpu = map(statistics.median, zip(*costs, strict=True))
    print(f"{label}: {wall:.2f} s ({cpu:.2f} s CPU)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    with scratch_copy(parser.parse_args().repository) as root:
        (root / ".lessons").mkdir(exist_ok=True)
        (root / ".lessons/rules.md").write_text(RULES)
        commit_all(root, "Add rules")
        Project(root).check()
        report("the whole repository", root)
        report("--diff, just after an edit", root, "--diff", edit=True)
        report("--diff again", root, "--diff")


if __name__ == "__main__":
    main()
