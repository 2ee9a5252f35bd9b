"""What pre-commit is being run on. It tells a hook only of a range, so the rest is read from git."""

import os
from pathlib import Path

from codeintel.indexing import git


def chosen_change(root: Path) -> tuple[str | None, bool]:
    """The values of --diff and --staged. With neither, the whole repository is checked."""
    if start := os.environ.get("PRE_COMMIT_FROM_REF"):
        return start, False
    if "GIT_INDEX_FILE" in os.environ:  # git sets it for the hooks of a commit
        return None, True
    # pre-commit hides unstaged edits, except under --all-files and --files.
    staged, unstaged = (git.fields(root, "diff", "--name-only", *side) for side in (["--cached"], []))
    return None, bool(staged) and not unstaged
