"""Reading a coverage.py data file, which is an SQLite database, for the tests that ran each line."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import chain, islice
from operator import or_
from pathlib import Path
from typing import Final

from codeintel.model.errors import CodeIntelError
from codeintel_graphstore.database import database_uri

SCHEMA_VERSION: Final = 7  # since coverage.py 5.0
_FILES_SAMPLED: Final = 300
_CHANCE_REPEATS: Final = 1.05  # a line that holds a lambda is seen twice even so
_HOW_TO_RECORD: Final = "record it with `COVERAGE_CORE=ctrace pytest --cov --cov-context=test`"


class Recording:
    def __init__(self, connection: sqlite3.Connection, file: Path, indexed: Iterable[str]) -> None:
        self._connection = connection
        self.made_ns = file.stat().st_mtime_ns
        (version,) = connection.execute("SELECT max(version) FROM coverage_schema").fetchone()
        if version != SCHEMA_VERSION:
            raise CodeIntelError(
                f"{file} has version {version} of coverage.py's format, not {SCHEMA_VERSION}"
            )
        self.contexts: dict[int, str] = dict(connection.execute("SELECT id, context FROM context"))
        if not any(self.contexts.values()):
            raise CodeIntelError(f"{file} does not say which test ran what; {_HOW_TO_RECORD}")
        self._files = _place(connection.execute("SELECT id, path FROM file").fetchall(), indexed)

    def lines(self, path: str) -> dict[int, int]:
        """For each context that ran some of the file, its lines as the bits of one number."""
        ran: dict[int, int] = defaultdict(int)
        for file in self._files.get(path, ()):
            for context, bits in self._connection.execute(
                "SELECT context_id, numbits FROM line_bits WHERE file_id = ?", (file,)
            ):
                ran[context] |= int.from_bytes(bits, "little")
            # An arc into or out of a function has a negative end.
            for context, line in self._connection.execute(
                "SELECT DISTINCT context_id, tono FROM arc WHERE file_id = ? AND tono BETWEEN 1 AND 1e7",
                (file,),
            ):
                ran[context] |= 1 << line
        return ran

    def has_repeats(self) -> bool:
        """Whether tests were seen to share code. From Python 3.14, coverage.py by default sees only the
        first test to run each line."""
        in_tests = "file_id = ? AND context_id IN (SELECT id FROM context WHERE context != '')"
        arcs = f"SELECT count(*), count(DISTINCT fromno << 32 | tono) FROM arc WHERE {in_tests} AND tono > 0"
        runs = steps = 0
        for file in islice(chain.from_iterable(self._files.values()), _FILES_SAMPLED):
            arcs_run, distinct_arcs = self._connection.execute(arcs, (file,)).fetchone()
            rows = self._connection.execute(f"SELECT numbits FROM line_bits WHERE {in_tests}", (file,))
            lines = [int.from_bytes(bits, "little") for (bits,) in rows]
            runs += arcs_run + sum(map(int.bit_count, lines))
            steps += distinct_arcs + reduce(or_, lines, 0).bit_count()
        return runs > steps * _CHANCE_REPEATS

    def measures(self, path: str) -> bool:
        return path in self._files


@contextmanager
def open_recording(file: Path, indexed: Iterable[str]) -> Iterator[Recording]:
    if not file.is_file():
        raise CodeIntelError(f"there is no coverage file at {file}; {_HOW_TO_RECORD}")
    try:
        connection = sqlite3.connect(database_uri(file.absolute(), "ro"), uri=True)
    except sqlite3.Error as error:
        raise CodeIntelError(f"{file} can't be opened: {error}") from None
    try:
        try:
            recording = Recording(connection, file, indexed)
        except sqlite3.Error as error:
            raise CodeIntelError(
                f"{file} is not a coverage.py data file ({error}); {_HOW_TO_RECORD}"
            ) from None
        yield recording
    finally:
        connection.close()


def _place(recorded: list[tuple[int, str]], indexed: Iterable[str]) -> dict[str, list[int]]:
    """Match recorded paths to ours by their tails, since the run may have been in another checkout.

    A file of an installed copy lacks our leading folders, such as src/.
    """
    ours = set(indexed)
    installed: dict[str, list[str]] = defaultdict(list)
    for path in ours:
        installed[path.rpartition("/")[2]].append(path)
    placed: dict[str, list[int]] = defaultdict(list)
    for file, spelled in recorded:
        path = spelled.replace("\\", "/")
        parts = path.split("/")
        if "site-packages" in parts:
            tail = "/" + path.rpartition("site-packages/")[2]
            matches = [each for each in installed[parts[-1]] if f"/{each}".endswith(tail)]
        else:
            matches = [tail for at in range(len(parts)) if (tail := "/".join(parts[at:])) in ours][:1]
        if len(matches) == 1:
            placed[matches[0]].append(file)
    return dict(placed)
