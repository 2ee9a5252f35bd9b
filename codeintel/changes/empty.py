"""What to say when a diff holds nothing, as when the work is already committed."""

from pathlib import Path
from typing import Final

from codeintel.changes.diffs import Diff
from codeintel.indexing import git

USUAL_BASES: Final = ("main", "master", "develop", "trunk")
ONLY_COSMETIC: Final = "only comments, docstrings or formatting changed"


def why_empty(diff: Diff) -> str:
    return "nothing is staged" if diff.side == "staged" else "no file has changed"


def nothing_compared(root: Path, diff: Diff) -> list[str]:
    """One sentence with the command to run; or none, if there was something to compare."""
    if diff.files or not diff.base or diff.side != "working tree" or diff.revision not in (None, "HEAD"):
        return []
    said = "Nothing was compared: --diff alone looks at uncommitted changes, and there are none."
    if base := _likely_base(root):
        return [f"{said} For this branch's commits, run the command with `--diff {base}`."]
    has_parent = git.commit_id(root, "HEAD~1")
    return [f"{said} For the last commit, run the command with `--diff HEAD~1`." if has_parent else said]


def _likely_base(root: Path) -> str | None:
    """Of the usual branches that lack some of HEAD's commits, the one that lacks the fewest."""
    patterns = [f"refs/{where}/{name}" for where in ("heads", "remotes/*") for name in USUAL_BASES]
    shown = "--format=%(if)%(symref)%(then)%(symref:short)%(else)%(refname:short)%(end)"
    names = git.text(
        root, "for-each-ref", "--no-contains=HEAD", shown, *patterns, "refs/remotes/*/HEAD"
    ).split()
    current = git.text(root, "symbolic-ref", "--quiet", "--short", "HEAD", ok=(0, 1))
    if current in USUAL_BASES:  # then only what is not yet pushed is its own work
        names = [name for name in names if name.endswith(f"/{current}")]
    return min(
        names,
        key=lambda name: int(git.text(root, "rev-list", "--count", f"{name}..HEAD", "--")),
        default=None,
    )
