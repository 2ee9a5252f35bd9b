"""The one evaluator: answers questions about definitions, and remembers who asked.

An answer never depends on the order of the questions, which is what lets workers link files
independently and an update equal a fresh index. Cycles are therefore not detected: each question
spends one unit of fuel, and the answer is "unknown" where the fuel runs out.
"""

from collections import defaultdict
from collections.abc import Callable

from codeintel import languages
from codeintel.facts import Definition, Hidden, Op
from codeintel.languages.language import Language
from codeintel.linking import arguments, expressions, hierarchy, members
from codeintel.linking import questions as ask
from codeintel.linking.frame import Frame, atom_of
from codeintel.linking.questions import FIRST_ABSOLUTE, Question
from codeintel.linking.values import INSTANCE, UNKNOWN_VALUE, VARIABLE, Value, narrow
from codeintel.linking.world import World, library_unit
from graphstore.model import SLOT_BITS

# How many definitions one evaluation may pass through: re-exports, fields and returned values.
FUEL = 12


class Evaluator:
    def __init__(self, world: World, *, knows_flows: bool) -> None:
        self.world = world
        self.symbols = world.symbols
        self.knows_flows = knows_flows
        self.consults: dict[int, set[Question]] = defaultdict(set)
        self.consulted: set[Question] = set()
        self._answers: dict[Question, tuple[Value, int]] = {}  # with the fuel that each needs
        self._starved: dict[tuple[Question, int], Value] = {}  # by the fuel that each had
        self._fuel = self._lowest = FUEL

    # Expressions

    def enter(self, file: int) -> Frame:
        """Start evaluating on behalf of a file."""
        self.consulted = self.consults[file]
        self._fuel = self._lowest = FUEL
        return Frame(self.world.units[file])

    def denote(self, frame: Frame, index: int) -> Value:
        """What an expression names; a variable stands for itself."""
        found = frame.memo.get(index)
        if found is None:
            expression = frame.expressions[index]
            found = frame.memo[index] = expressions.RULES[expression[0]](self, frame, expression)
        return found

    def value(self, frame: Frame, index: int) -> Value:
        """What an expression holds; variables are read."""
        found = frame.memo.get(index)
        if found is None:
            found = self.denote(frame, index)
        for atom in found:
            if atom[0] == VARIABLE:
                return members.read(self, found)
        return found

    # Questions

    def own_member(self, holder: int, name: str) -> Value:
        question = (ask.OWN_MEMBER, holder, name)
        own = self.symbols[holder].members
        if own is None or name not in own:
            self.consulted.add(question)
            return ()
        return self.ask(question)

    def module_member(self, module: int, name: str) -> Value:
        return self.ask((ask.MODULE_MEMBER, module, name))

    def lookup(self, class_: int, name: str) -> Value:
        return self.ask((ask.LOOKUP, class_, name))

    def result(self, node: int) -> Value:
        return self.ask((ask.RESULT, node, ""))

    def parameter_types(self, function: int) -> tuple[Value, ...]:
        return self.ask((ask.PARAMETERS, function, ""))[0][2] or ()

    def ancestry(self, class_: int) -> Value:
        """The class and its ancestors in lookup order, as instances with their type arguments."""
        return self.ask((ask.ANCESTRY, class_, ""))

    def parts(self, class_: int) -> Value:
        """The other definitions that make up one class with this one."""
        return self.ask((ask.PARTS, class_, "")) if self.symbols[class_].shares else ()

    def provided(self, key: str) -> Value:
        return self.ask((ask.PROVIDED, 0, key))

    def module(self, language: Language, folder: str, specifier: str) -> Value:
        return self.ask((ask.IMPORT, 0, f"{language.name}\0{folder}\0{specifier}"))

    def derived(self, node: int, topic: str) -> Value:
        return self.ask((ask.DERIVED, node, topic))

    def flows(self, node: int, slot: str) -> Value:
        return self.ask((ask.FLOWS, node, slot))

    def library(self, language: Language, name: str) -> Value:
        return self.own_member(library_unit(language.name).module, name)

    def ask(self, question: Question) -> Value:
        self.consulted.add(question)
        known = self._answers.get(question)
        if known is not None:
            left = self._fuel - known[1]
            if left >= 0:
                if left < self._lowest:
                    self._lowest = left
                return known[0]
        if question[0] >= FIRST_ABSOLUTE:
            return self._answer_absolute(question)
        return self._answer(question)

    def every_answer(self, question: Question) -> list[Value]:
        """The answer at each amount of fuel that makes a difference, to compare two worlds by."""
        self.consulted = set()
        answers = []
        for fuel in range(1, FUEL + 1):
            self._fuel = self._lowest = fuel
            answers.append(self.ask(question))
            if self._lowest >= 0:
                break
        return answers

    def _answer(self, question: Question) -> Value:
        fuel = self._fuel
        answer = self._starved.get((question, fuel)) if fuel else UNKNOWN_VALUE
        if answer is not None:
            self._lowest = -1
            return answer
        consulted, lowest = self.consulted, self._lowest
        self.consulted = self.consults[question[1] >> SLOT_BITS]
        self._fuel = self._lowest = fuel - 1
        answer = _TOPICS[question[0]](self, self.symbols[question[1]], question[2])
        if self._lowest < 0:
            self._starved[question, fuel] = answer
        else:
            self._answers[question] = (answer, fuel - self._lowest)
        self.consulted, self._fuel, self._lowest = consulted, fuel, min(lowest, self._lowest)
        return answer

    def _answer_absolute(self, question: Question) -> Value:
        topic, node, text = question
        if topic == ask.PROVIDED:
            found = sorted(self.world.providers(text), key=self.world.order)
            answer = tuple([atom_of(self.symbols[provider]) for provider in found])
        elif topic == ask.IMPORT:
            language, folder, specifier = text.split("\0", 2)
            answer = languages.load(language).find_module(self.world.layout, folder, specifier)
        elif topic == ask.FLOWS:
            answer = arguments.in_order(self, self.world.flows(node, text)) if self.knows_flows else ()
        else:
            state = self.consulted, self._fuel, self._lowest
            self.consulted, self._fuel = self.consults[node >> SLOT_BITS], FUEL
            # Only a class that names its bases through itself comes back here.
            self._answers[question] = (((INSTANCE, node, ()),) if topic == ask.ANCESTRY else (), 0)
            answer = _TOPICS[topic](self, self.symbols[node], text)
            self.consulted, self._fuel, self._lowest = state
        self._answers[question] = (answer, 0)
        return answer

    def frame_of(self, symbol: Definition) -> Frame:
        return Frame(self.world.units[symbol.id >> SLOT_BITS])


def _own_member(evaluator: Evaluator, holder: Definition, name: str) -> Value:
    index = holder.members.get(name) if holder.members else None
    if index is None:
        return ()
    unit = evaluator.world.unit_of(holder.id)
    expression = unit.expressions[index]
    if expression[0] == Op.DEFINITION:
        return (atom_of(unit.definitions[expression[1]]),)
    return evaluator.denote(Frame(unit), index)


def _module_member(evaluator: Evaluator, module: Definition, name: str) -> Value:
    unit = evaluator.world.unit_of(module.id)
    return unit.language.module_member(evaluator, unit, name)


def _result(evaluator: Evaluator, symbol: Definition, _: str) -> Value:
    if symbol.kind == Hidden.PART and not symbol.value:
        return ()
    return narrow(evaluator.value(evaluator.frame_of(symbol), symbol.value))


def _wrapped(evaluator: Evaluator, function: Definition, _: str) -> Value:
    return narrow(evaluator.value(evaluator.frame_of(function), function.wrapped))


def _parameters(evaluator: Evaluator, function: Definition, _: str) -> Value:
    frame = evaluator.frame_of(function)
    return ((INSTANCE, 0, tuple([evaluator.value(frame, p[2]) for p in function.parameters])),)


def _derived(evaluator: Evaluator, symbol: Definition, topic: str) -> Value:
    unit = evaluator.world.unit_of(symbol.id)
    return unit.language.derive(evaluator, unit, symbol, topic)


_TOPICS: dict[int, Callable[[Evaluator, Definition, str], Value]] = {
    ask.OWN_MEMBER: _own_member,
    ask.MODULE_MEMBER: _module_member,
    ask.LOOKUP: members.lookup,
    ask.STRAY_MEMBER: members.stray_member,
    ask.RESULT: _result,
    ask.WRAPPED: _wrapped,
    ask.PARAMETERS: _parameters,
    ask.ARGUMENTS: arguments.passed,
    ask.DERIVED: _derived,
    ask.BASES: hierarchy.bases,
    ask.ANCESTRY: hierarchy.ancestry,
    ask.PARTS: hierarchy.parts,
}
