"""What linking produces, and how it is stored. Cheap to import, for the process that only writes."""

from codeintel_graphstore.links import FlowRow, LinkStore, MarkRow, QuestionsRow


class Rows:
    def __init__(self) -> None:
        # The two large tables are flat, which halves the cost of sending and inserting them.
        self.edges: list[int] = []
        self.unresolved: list[int | str] = []
        self.marks: list[MarkRow] = []
        self.flows: list[FlowRow] = []
        self.questions: list[QuestionsRow] = []
        # By file, the uses that the second pass must link.
        self.pending: dict[int, list[int]] = {}

    def write(self, store: LinkStore) -> None:
        store.insert(self.edges, self.unresolved, self.marks, self.flows, self.questions)
