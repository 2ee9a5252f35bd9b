"""What linking produces, and how it is stored."""

from collections import defaultdict

import msgspec

from codeintel.linking.questions import FLOWS, Question
from codeintel_graphstore.links import FlowRow, LinkStore, MarkRow, QuestionsRow
from codeintel_graphstore.model import SLOT_BITS


class Rows(msgspec.Struct):
    # The two large tables are flat, which halves the cost of sending and inserting them.
    edges: list[int] = []
    unresolved: list[int | str] = []
    marks: list[MarkRow] = []
    flows: list[FlowRow] = []
    questions: list[QuestionsRow] = []
    # By file, the uses that the second pass must link.
    pending: dict[int, list[int]] = {}

    def add_questions(self, asked_by_file: dict[int, set[Question]]) -> None:
        """Take over what each file asked of others."""
        for consumer, questions in asked_by_file.items():
            by_provider: dict[int, list[Question]] = defaultdict(list)
            for question in questions if consumer > 0 else ():
                topic, node, _ = question
                provider = node >> SLOT_BITS
                # Of a file's own answers, only its flows can change while it stays the same.
                if provider >= 0 and (provider != consumer or topic == FLOWS):
                    by_provider[provider].append(question)
            self.questions += [
                (provider, consumer, msgspec.msgpack.encode(asked)) for provider, asked in by_provider.items()
            ]
        asked_by_file.clear()

    def write(self, store: LinkStore) -> None:
        store.insert(self.edges, self.unresolved, self.marks, self.flows, self.questions)


decode_questions = msgspec.msgpack.Decoder(list[Question]).decode
