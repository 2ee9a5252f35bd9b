"""The latest answer to a slow question, kept beside the index."""

import contextlib
import json
import os
import threading
from typing import Any

from codeintel.indexing.cache import seal
from codeintel.workspace import Workspace


class Memo:
    def __init__(self, workspace: Workspace, name: str, key: object) -> None:
        folder = workspace.cache_dir
        self._path = folder / f"{name}.json"
        # The seal keeps a file that came with a repository, or from a CI cache, from being believed.
        self._key = repr((seal(folder), code_stamp("changes"), key))

    def recall(self) -> Any:
        """None unless something was kept under the same key."""
        with contextlib.suppress(OSError, ValueError), self._path.open(encoding="ascii") as file:
            if json.loads(file.readline()) == self._key:
                return json.load(file)
        return None

    def keep(self, value: object) -> None:
        """`value` is JSON, but for dataclasses, which become objects."""
        draft = self._path.with_suffix(f".{os.getpid()}.{threading.get_ident()}")
        with contextlib.suppress(OSError):
            draft.write_text(f"{json.dumps(self._key)}\n{json.dumps(value, default=vars)}", encoding="ascii")
            os.replace(draft, self._path)


def code_stamp(package: str) -> int:
    """Changes with the code of one of our packages, so that its old answers are not believed."""
    with os.scandir(os.path.join(os.path.dirname(__file__), package)) as entries:
        return max(entry.stat().st_mtime_ns for entry in entries if entry.is_file())
