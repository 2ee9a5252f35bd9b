"""Random edits to a generated program, whose true changes, dependents and failures are known."""

import ast
import random
from dataclasses import dataclass, replace

import pytest
from support.repositories import commit, git, write_files

from codeintel.changes.diffs import FileChange
from codeintel.changes.lines import changed_lines, kept_lines
from codeintel.changes.symbols import compare
from codeintel.serialize import to_json

MODULES = ("a", "b", "c")


@dataclass(frozen=True)
class Function:
    module: str
    name: str
    calls: tuple  # (module, name, number of arguments)
    arity: int = 1
    constant: int = 0

    @property
    def id(self):
        return f"{self.module}.py::{self.name}"


def generate(chance):
    functions = {}
    for number in range(10):
        callees = chance.sample(list(functions.values()), min(len(functions), chance.randint(0, 2)))
        functions[number] = Function(
            chance.choice(MODULES), f"f{number}", tuple((f.module, f.name, 1) for f in callees)
        )
    return functions


def spell(functions, chance):
    """In a random order and style, neither of which is a change."""
    files = {
        f"{module}.py": "".join(f"import {other}\n" for other in MODULES if other != module)
        for module in MODULES
    }
    for number, function in chance.sample(list(functions.items()), len(functions)):
        indent, quote, gap = (
            " " * chance.choice((2, 4)),
            chance.choice("'\""),
            chance.choice(("", "  # note")),
        )
        lines = [f"def {function.name}({', '.join('xyz'[: function.arity])}):{gap}"]
        for module, name, arity in function.calls:
            callee = name if module == function.module else f"{module}.{name}"
            lines.append(f"{indent}{callee}({'1, ' * arity}){gap}")
        words = ", ".join(f"{quote}w{number}{n}{quote}" for n in range(9))
        lines.append(f"{indent}return [{words}, {function.constant}]")
        files[f"{function.module}.py"] += "\n" * chance.randint(0, 2) + "\n".join(lines) + "\n"
    return files


def mutate(functions, chance):
    """The new program, and what happened to each changed function, by its number."""
    edited, fates = dict(functions), {}
    for number in chance.sample(list(functions), 3):
        old = functions[number]
        fates[number], edited[number] = chance.choice(
            [
                ("deleted", None),
                ("changed", replace(old, constant=1)),
                ("changed", replace(old, arity=2)),
                ("renamed", replace(old, name=f"g{number}")),
                ("moved", replace(old, module=chance.choice([m for m in MODULES if m != old.module]))),
            ]
        )
    return {number: function for number, function in edited.items() if function}, fates


@pytest.mark.parametrize("seed", range(15))
def test_the_report_is_the_truth(repository, seed):
    chance = random.Random(seed)
    before = generate(chance)
    after, fates = mutate(before, chance)
    project = repository(spell(before, chance))
    write_files(project.root, spell(after, chance))
    report = project.impact_of_diff()

    assert {c.old_id: c.change for c in report.changes} == {before[n].id: fate for n, fate in fates.items()}
    callable_now = {(f.module, f.name, f.arity) for f in after.values()}
    assert {row.id for row in report.broken} == {f.id for f in after.values() if set(f.calls) - callable_now}
    touched = set(fates)
    for number, function in after.items():  # a function calls only earlier ones
        if {(before[n].module, before[n].name, 1) for n in touched} & set(function.calls):
            touched.add(number)
    assert {row.id for row in report.affected} == {after[n].id for n in touched - fates.keys()}

    assert project.impact_of_diff() == report, "a kept answer is the same"
    git(project.root, "add", "-A")
    write_files(project.root, spell(generate(chance), chance))
    assert to_json(replace(project.impact_of_diff(staged=True), side=report.side)) == to_json(report)
    git(project.root, "restore", ".")
    commit(project.root)
    assert project.impact_of_diff("HEAD~1").broken == report.broken


@pytest.mark.parametrize("seed", range(4))
def test_mangled_files_are_ordinary_input(seed):
    chance = random.Random(seed)
    original = "".join(spell(generate(chance), chance).values()).encode()
    for _ in range(40):
        mangled = bytearray(original)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(mangled))
            mangled[at : at + chance.choice((0, 1, 30))] = chance.choice(
                (b"", b"(", b"\n", b"\r", b'"""', b"\xff", b"class K:")
            )
        for old, new in ((original, bytes(mangled)), (bytes(mangled), original)):
            changes = compare([FileChange("m.py", "m.py", old, new)])
            if changes.files[0].cosmetic:
                assert ast.dump(ast.parse(old)) == ast.dump(ast.parse(new))
            old_lines, new_lines = old.splitlines(), new.splitlines()
            assert all(
                old_lines[a - 1].strip() == new_lines[b - 1].strip() for a, b in kept_lines(old, new).items()
            )
            assert all(1 <= first <= last <= len(new_lines) for first, last in changed_lines(old, new)[1])
