"""Questions that come back to themselves, as the bases of `interface Stream extends Stream.Variance` do.

Those that depend on each other form a group, found as in Tarjan's algorithm. Each of them is answered as
if all in its group had no answer, so it does not matter which was asked first. What was worked out from
those blanks is forgotten when the group is complete.
"""

from typing import Final

from codeintel.linking.questions import Question
from codeintel.linking.values import Value

NONE: Final = 1 << 30


class Cycles:
    def __init__(self) -> None:
        self.open: dict[Question, int] = {}  # being answered, or waiting for its group; with its position
        self.earliest = NONE  # the first position of those whose blank the current answer rests on
        self._waiting: dict[Question, Value] = {}
        self._interim: dict[tuple[Question, int], tuple[Value, int, int]] = {}

    def recall(self, question: Question, fuel: int) -> tuple[Value, int] | None:
        """A blank, or an answer that rests on one, with the fuel that it needs."""
        position = self.open.get(question)
        known = self._interim.get((question, fuel)) if position is None else ((), 0, position)
        if known is None:
            return None
        answer, needed, earliest = known
        self.earliest = min(self.earliest, earliest)
        return answer, needed

    def hold(self, question: Question, fuel: int, answer: Value, needed: int) -> None:
        self._interim[question, fuel] = answer, needed, self.earliest

    def begin(self, question: Question) -> None:
        self.open[question] = len(self.open)

    def end(self, question: Question, answer: Value) -> dict[Question, Value]:
        """The answers of the group that this one completes; none if it has to wait."""
        position = self.open[question]
        self._waiting[question] = answer
        if self.earliest < position:
            return {}
        if self.earliest == position:
            self._interim = {key: known for key, known in self._interim.items() if known[2] < position}
        self.earliest = NONE
        group = [self.open.popitem()[0] for _ in range(len(self.open) - position)]
        return {each: self._waiting.pop(each) for each in group}
