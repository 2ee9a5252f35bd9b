"""What linking produces, and how it is stored."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable

import msgspec

from codeintel.linking.questions import FLOWS, Question
from graphstore.model import SLOT_BITS, node_range


class Rows(msgspec.Struct):
    edges: list[tuple[int, int, int, int, int]] = []
    unresolved: list[tuple[int, str, int, int, int]] = []
    marks: list[tuple[int, int, str, int]] = []
    flows: list[tuple[int, str, int, bytes]] = []
    consults: list[tuple[int, int, bytes]] = []
    # By file, the offsets of the uses that the second pass must link.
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
        connection.executemany(
            "INSERT INTO edges VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
            " SET confidence = min(confidence, excluded.confidence)",
            self.edges,
        )
        connection.executemany(
            "INSERT INTO unresolved VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
            " SET line = min(line, excluded.line), guessed = min(guessed, excluded.guessed)",
            self.unresolved,
        )
        connection.executemany("INSERT OR IGNORE INTO marks VALUES (?, ?, ?, ?)", self.marks)
        connection.executemany("INSERT INTO flows VALUES (?, ?, ?, ?)", self.flows)
        connection.executemany("INSERT INTO consults VALUES (?, ?, ?)", self.consults)


decode_questions = msgspec.msgpack.Decoder(list[Question]).decode


def delete_links(connection: sqlite3.Connection, files: Iterable[int]) -> None:
    ranges = [node_range(file) for file in files]
    connection.executemany("DELETE FROM edges WHERE source BETWEEN ? AND ?", ranges)
    connection.executemany("DELETE FROM unresolved WHERE source BETWEEN ? AND ?", ranges)
    connection.executemany("DELETE FROM marks WHERE node BETWEEN ? AND ?", ranges)
