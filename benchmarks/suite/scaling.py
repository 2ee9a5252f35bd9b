"""Ten times the code: ten copies of a corpus side by side, so that every name has ten definitions too."""

import shutil
import tempfile
from pathlib import Path

from suite.harness import commit_all
from suite.sampling import Pace, Standings, interleave
from suite.tools import OURS, Entrant

COPIES = 10
ONCE, TENFOLD = "one copy", "ten copies"


def scaling(repository: Path, pace: Pace) -> Standings:
    unwanted = shutil.ignore_patterns(".git", OURS.store)
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        builds = {}
        for name, copies in ((ONCE, 1), (TENFOLD, COPIES)):
            root = Path(folder, str(copies))
            for number in range(copies):
                shutil.copytree(repository, root / f"copy{number}", symlinks=True, ignore=unwanted)
            commit_all(root, name, ignored_too=True)
            builds[name] = Entrant(OURS, root).build
        return interleave(builds, pace)
