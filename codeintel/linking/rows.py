"""What linking produces, and how it is stored."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from codeintel.linking.questions import FLOWS, Question
from graphstore.model import SLOT_BITS, node_range

_ROWS_A_STATEMENT = 100


class Rows(msgspec.Struct):
    # The two large tables are flat, which halves the cost of sending and inserting them.
    edges: list[int] = []
    unresolved: list[int | str] = []
    marks: list[tuple[int, int, str, int]] = []
    flows: list[tuple[int, str, int, bytes]] = []
    consults: list[tuple[int, int, bytes]] = []
    # By file, the uses that the second pass must link.
    pending: dict[int, list[int]] = {}

    def add_consults(self, consults: dict[int, set[Question]]) -> None:
        """Take over what each file asked of others."""
        for consumer, questions in consults.items():
            by_provider: dict[int, list[Question]] = defaultdict(list)
            for question in questions if consumer > 0 else ():
                provider = question[1] >> SLOT_BITS
                # Of a file's own answers, only its flows can change while it stays the same.
                if provider >= 0 and (provider != consumer or question[0] == FLOWS):
                    by_provider[provider].append(question)
            self.consults += [
                (provider, consumer, msgspec.msgpack.encode(asked)) for provider, asked in by_provider.items()
            ]
        consults.clear()

    def write(self, connection: sqlite3.Connection) -> None:
        # Both passes can find one edge, and which was first must not matter.
        _upsert(connection, "edges", self.edges, "confidence = min(confidence, excluded.confidence)")
        _upsert(
            connection,
            "unresolved",
            self.unresolved,
            "line = min(line, excluded.line), guessed = min(guessed, excluded.guessed)",
        )
        connection.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)", self.marks)
        connection.executemany("INSERT INTO flows VALUES (?, ?, ?, ?)", self.flows)
        connection.executemany("INSERT INTO consults VALUES (?, ?, ?)", self.consults)


def _upsert(connection: sqlite3.Connection, table: str, flat: Sequence[int | str], merge: str) -> None:
    """Insert rows of five columns, many to a statement."""
    start = 0
    for count in (_ROWS_A_STATEMENT, 1):
        values, width = ",".join(["(?,?,?,?,?)"] * count), 5 * count
        end = len(flat) - (len(flat) - start) % width
        connection.executemany(
            f"INSERT INTO {table} VALUES {values} ON CONFLICT DO UPDATE SET {merge}",
            [flat[at : at + width] for at in range(start, end, width)],
        )
        start = end


decode_questions = msgspec.msgpack.Decoder(list[Question]).decode


def delete_links(connection: sqlite3.Connection, files: Iterable[int]) -> None:
    ranges = [node_range(file) for file in files]
    connection.executemany("DELETE FROM edges WHERE source BETWEEN ? AND ?", ranges)
    connection.executemany("DELETE FROM unresolved WHERE source BETWEEN ? AND ?", ranges)
    connection.executemany("DELETE FROM marks WHERE node BETWEEN ? AND ?", ranges)
