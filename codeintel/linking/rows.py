"""What linking produces, and how it is stored."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable

import msgspec

from codeintel.linking.questions import FLOWS, Question
from codeintel_graphstore.model import SLOT_BITS, node_range
from codeintel_graphstore.writer import insert_flat, insert_rows

_MERGE = "ON CONFLICT DO UPDATE SET "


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
        insert_flat(
            connection, "edges", 5, self.edges, _MERGE + "confidence = min(confidence, excluded.confidence)"
        )
        merge = "line = min(line, excluded.line), guessed = min(guessed, excluded.guessed)"
        insert_flat(connection, "unresolved", 5, self.unresolved, _MERGE + merge)
        insert_rows(connection, "marks", self.marks, "ON CONFLICT DO NOTHING")
        insert_rows(connection, "flows", self.flows)
        insert_rows(connection, "consults", self.consults)


decode_questions = msgspec.msgpack.Decoder(list[Question]).decode


def delete_links(connection: sqlite3.Connection, files: Iterable[int]) -> None:
    ranges = [node_range(file) for file in files]
    connection.executemany("DELETE FROM edges WHERE source BETWEEN ? AND ?", ranges)
    connection.executemany("DELETE FROM unresolved WHERE source BETWEEN ? AND ?", ranges)
    connection.executemany("DELETE FROM marks WHERE node BETWEEN ? AND ?", ranges)
