"""Following a script as a shell would, to list the programs that it may start."""

import os
from collections.abc import Sequence
from typing import Final, NamedTuple

from tree_sitter import Node

from codeintel.features.guard.calls import (
    STREAM,
    UNKNOWN,
    Call,
    Variables,
    program_name,
    shown,
    unknown,
    without_unknowns,
)
from codeintel.features.guard.launchers import Script, started_by
from codeintel.features.guard.printing import ASSIGNMENTS, printed_by
from codeintel.features.guard.syntax import (
    HERE_DOCUMENT,
    HERE_STRING,
    HereDocument,
    Unreadable,
    parse,
    text_of,
)
from codeintel.features.guard.words import Words
from codeintel.model.wording import clip

REDIRECTION: Final = ">"  # the "program" of a call that stands for writing to a file
MAX_QUOTED: Final = 80  # characters
_MAX_CALLS: Final = 5000
_MAX_PARSED: Final = 1_000_000  # characters, with those of the scripts inside it
# These may not run, so what they assign joins the earlier values.
_BRANCHES: Final = {
    "if_statement",
    "elif_clause",
    "else_clause",
    "case_item",
    "do_group",
    "function_definition",
}


class Step(NamedTuple):
    call: Call
    line: int
    is_hidden: bool = False  # the whole command is a value that we lack

    @property
    def quoted(self) -> str:
        """For the start of a message."""
        words = shown(" ".join([self.call.program, *self.call.arguments])).split()
        return "it" if words == ["..."] else f"`{clip(' '.join(words), MAX_QUOTED)}`"


class Shell:
    def __init__(self, variables: Variables) -> None:
        self.steps: list[Step] = []
        self._variables = variables
        self._pushed: list[list[str]] = []  # by pushd
        self._documents: list[HereDocument] = []
        self._parsed = 0
        self._depth = 0
        self._line = 1  # in the outermost script

    def run(self, script: str, stdin: str = "") -> str:
        """Add its steps, and give what it prints."""
        self._parsed += len(script)
        if self._parsed > _MAX_PARSED:
            raise Unreadable(f"it is longer than {_MAX_PARSED:,} characters")
        outer = self._documents
        try:
            root, self._documents = parse(script)
        except Unreadable as error:
            raise Unreadable(str(error), self._line if self._depth else error.line) from None
        self._depth += 1
        printed = self._follow(root, stdin)
        self._depth -= 1
        self._documents = outer
        return printed

    @property
    def _words(self) -> Words:
        return Words(self._variables, self._apart)

    def _apart(self, code: Node | str, stdin: str = "", variables: Variables | None = None) -> str:
        """In a subshell, whose assignments are lost."""
        kept, self._variables = self._variables, dict(variables or self._variables)
        printed = self.run(code, stdin) if isinstance(code, str) else self._each(code.named_children, stdin)
        self._variables = kept
        return printed.rstrip("\n")

    def _each(self, nodes: Sequence[Node], stdin: str) -> str:
        return "\n".join(filter(None, [self._follow(node, stdin) for node in nodes]))

    def _follow(self, node: Node, stdin: str, redirections: Sequence[Node] = ()) -> str:
        """The grammar gives the `redirections` of a list's last command to the whole list."""
        parts = [child for child in node.named_children if child.type != "comment"]
        match node.type:
            case "command":
                return self._command(node, stdin, redirections)
            case "redirected_statement" if node.child_by_field_name("body"):
                return self._follow(parts[0], stdin, [*parts[1:], *redirections])
            case "pipeline":
                for part in parts:
                    kept, self._variables = self._variables, dict(self._variables)
                    stdin = self._follow(part, stdin, redirections if part is parts[-1] else ())
                    self._variables = kept
                return stdin
            case "list" | "negated_command":
                first, before = self._each(parts[:-1], stdin), dict(self._variables)
                last = self._follow(parts[-1], stdin, redirections)
                if any(child.type == "||" for child in node.children):
                    self._join(before)
                return f"{first}\n{last}".strip("\n")
        stdin = self._redirect(redirections, stdin)[0]
        match node.type:
            case "subshell" | "command_substitution" | "process_substitution":
                return self._apart(node, stdin)
            case "variable_assignment":
                self._variables.update(self._assignment(node))
                return ""
            case "for_statement":
                values = self._words.of(node.children_by_field_name("value"))
                self._variables[text_of(parts[0])] = values or [unknown()]
                parts = parts[-1:]
        before = dict(self._variables) if node.type in _BRANCHES else {}
        printed = self._each(parts, stdin)
        self._join(before)
        return "" if node.type == "function_definition" else printed

    def _join(self, before: Variables) -> None:
        for name, values in before.items():
            if values is not self._variables[name]:
                self._variables[name] = list(dict.fromkeys(self._variables[name] + values))

    def _assignment(self, node: Node) -> Variables:
        name, value = text_of(node.children[0]), node.child_by_field_name("value")
        values = (self._words.unsplit(value) if value else []) or [""]
        if node.children[1].type == "+=":
            earlier = self._variables.get(name, [unknown(name)])
            is_array = value and value.type == "array"
            values = earlier + values if is_array else [each + values[0] for each in earlier]
        return {name: values}

    def _redirect(self, redirections: Sequence[Node], stdin: str) -> tuple[str, list[Node]]:
        """The input, and the arguments that were written after a redirection."""
        arguments = []
        for node in redirections:
            targets = node.children_by_field_name("destination")
            arguments += targets[1:]
            target = "\n".join(self._words.unsplit(targets[0])) if targets else ""
            opening = node.children[0].text
            if opening == HERE_DOCUMENT and target.isdecimal() and int(target) < len(self._documents):
                stdin = self._words.of_document(self._documents[int(target)])
            elif opening == HERE_STRING or (opening == b"<" and target.startswith(STREAM)):
                stdin = target.removeprefix(STREAM)
            elif opening == b"<":
                stdin = ""
            else:
                self.steps.append(Step(Call(REDIRECTION, [target], "", dict(self._variables)), self._line))
        return stdin, arguments

    def _command(self, node: Node, stdin: str, redirections: Sequence[Node]) -> str:
        own = node.children_by_field_name("redirect")
        stdin, later = self._redirect([*own, *redirections], stdin)
        assigned: Variables = {}
        for child in node.named_children:
            if child.type == "variable_assignment":
                assigned |= self._assignment(child)
            elif child.type == "subshell":  # as after `time`
                self._follow(child, stdin)
        written = [*node.children_by_field_name("name"), *node.children_by_field_name("argument"), *later]
        words = self._words.of(written)
        if self._depth == 1:
            self._line = node.start_point.row + 1
        if not (words := words[next((at for at, word in enumerate(words) if word), len(words)) :]):
            return ""
        call = Call(program_name(words[0]), words[1:], stdin, self._variables | assigned)
        if UNKNOWN in words[0] and words != [ASSIGNMENTS] and not without_unknowns("".join(words)):
            self.steps.append(Step(Call("", words, "", call.variables), self._line, is_hidden=True))
        return self._call(call)

    def _call(self, call: Call) -> str:
        if len(self.steps) >= _MAX_CALLS:
            raise Unreadable(f"it has more than {_MAX_CALLS:,} commands")
        self.steps.append(Step(call, self._line))
        self._change_state(call)
        printed = [
            self._script(inner, call) if isinstance(inner, Script) else self._call(inner)
            for inner in started_by(call)
        ]
        return printed[-1] if printed else printed_by(call)

    def _script(self, script: Script, call: Call) -> str:
        if call.program == "eval":
            return self.run(script.text, script.stdin)
        return self._apart(script.text, script.stdin, script.variables)

    def _change_state(self, call: Call) -> None:
        variables, here = self._variables, self._variables["PWD"]
        if call.program == "read":
            variables |= {name: call.stdin.split() or [unknown(name)] for name in call.operands}
        elif call.program == "popd":
            variables["PWD"] = self._pushed.pop() if self._pushed else [unknown()]
        elif call.program in ("cd", "pushd"):
            self._pushed += [here] * (call.program == "pushd")
            targets = call.operands or variables["HOME"]
            if targets == ["-"]:
                targets = variables.get("OLDPWD", [unknown("OLDPWD")])
            moved = {_entered(folder, target) for folder in here for target in targets}
            variables |= {"OLDPWD": here, "PWD": sorted(moved) if len(moved) < 100 else [unknown()]}


def _entered(folder: str, target: str) -> str:
    path = target if target.startswith(UNKNOWN) else os.path.join(folder, target)
    return path if path.startswith(UNKNOWN) else os.path.normpath(path)
