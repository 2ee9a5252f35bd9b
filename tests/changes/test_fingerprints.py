import ast
import random
from pathlib import Path

import pytest

import codeintel
from codeintel.indexing.outline import outline


def own(source, path="a.py"):
    return {each.key: each.own_fingerprint for each in outline(path, source.encode())}


def whole(source, key, path="a.py"):
    return next(each.fingerprint for each in outline(path, source.encode()) if each.key == key)


def in_function(body):
    return "def f(a, b):\n" + "".join(f"    {line}\n" for line in body.splitlines())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("return a", '"""Doc."""\n# note\nreturn a  # why'),
        ("return g(a, b)", "return g(\n    a,  # first\n    b,  # second\n)"),
        ("return a + b", "return (\n    a\n    + b\n)"),
        ("return a + b", "return a \\\n    + b"),
        ("return a * b + 1", "return ((a * b)) + 1"),
        ("return a, b", "return (a, b)"),
        ("for x in a: g(x)", "for (x) in a: g(x)"),
        ('"""Old.\n\n>>> f(1, 2)\n3\n"""', '"""New.\n\n  >>> f(1, 2)\n  3\n\nMore."""'),
        ("return a,", "return (a,)"),
        ("for x, y in a: g(x)", "for (x, y) in a:\n    g(x)"),
        ("x = 1; y = 2;", "x = 1\ny = 2"),
        ("return {'k': [a, b]}", 'return {\n    "k": [a, b,],\n}'),
        ("return 'it\\'s'", 'return "it\'s"'),
        ("return u'ab'", 'return ("a"\n    "b")'),
        ("return F'{a}!'", 'return f"{a}!"'),
        ("return 0XFF + 1E5", "return 0xff + 1e5"),
        ("with a as x, b as y: g()", "with (\n    a as x,\n    b as y,\n):\n    g()"),
        ("from m import x, y", "from m import (\n    x,\n    y,\n)"),
        ("class A(): x = 1", "class A:\n    x = 1"),
        ("return a[1, 2]", "return a[\n    1,\n    2,\n]"),
    ],
)
def test_formatting_is_no_change(before, after):
    assert own(in_function(before)) == own(in_function(after))
    assert whole(in_function(before), "f") == whole(in_function(after), "f")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("if a:\n    g()\n    h()", "if a:\n    g()\nh()"),
        ("return (a + b) * 2", "return a + b * 2"),
        ("return (a)", "return (a,)"),
        ("return a[1]", "return a[1,]"),
        ("return g", "return g()"),
        ("return g(a, b)", "return g((a, b))"),
        ("return 'a b'", "return 'a  b'"),
        ("return 'a\\nb'", "return r'a\\nb'"),
        ("return 'a'", "return b'a'"),
        ("return f'{a}'", "return '{a}'"),
        ("return f'{a:>10}'", "return f'{a:>12}'"),
        ("return f'x\\n{a} y'", "return f'x\\n{a}  y'"),
        ("return ['a', 'b']", "return ['a' 'b']"),
        ("return 1", "return 1.0"),
        ("return a.f()", "return a.g()"),
        ('""">>> f(1, 2)\n3"""', '""">>> f(1, 2)\n4"""'),
    ],
)
def test_any_token_or_dedent_is_a_change(before, after):
    assert own(in_function(before))["f"] != own(in_function(after))["f"]


MEMBERS = [
    "X = 1",
    "y: int = 2",
    "def f(self):\n    return 1",
    "@property\ndef g(self): ...",
    "class In:\n    z = 3",
]


@pytest.mark.parametrize("heading", ["", "class A:", "def outer():", "if flag:"])
def test_siblings_come_go_and_move_without_changing_anything_else(heading):
    def source(members):
        body = "\n".join(members)
        return f"{heading}\n" + "".join(f"{'    ' * bool(heading)}{line}\n" for line in body.splitlines())

    members = MEMBERS[2:] if "outer" in heading else MEMBERS
    everything = own(source(members))
    chance = random.Random(1)
    for _ in range(15):
        some = own(source(chance.sample(members, chance.randint(1, len(members)))))
        assert some.items() <= everything.items()


def test_a_definition_changes_with_the_condition_that_it_is_under():
    guarded = "if debug:\n    log()\n    X = 1\n"
    assert own(guarded)["X"] != own("if debug:\n    log()\nX = 1\n")["X"]
    assert own(guarded)["X"] != own(guarded.replace("debug", "not debug"))["X"]
    assert own(guarded)["X"] != own("if debug:\n    log()\nelse:\n    X = 1\n")["X"]
    assert own(guarded)["X"] == own(guarded.replace("log()", "warn()"))["X"]


def test_a_chained_assignment_changes_every_name():
    before, after = own("a = b = 1\n"), own("a = b = 2\n")
    assert [key for key in before if before[key] != after[key]] == ["a", "b"]


def test_a_renamed_or_moved_function_keeps_its_fingerprint():
    original = whole("def walk(n):\n    return n.walk() + walk(n - 1)\n", "walk")
    assert whole("def visit(n):\n  return n.walk() + visit(n - 1)\n", "visit") == original
    assert whole("if x:\n    def visit(n):\n        return n.walk() + visit(n - 1)\n", "visit") == original
    assert whole("def visit(n):\n    return n.walk() + walk(n - 1)\n", "visit") != original
    method = "class A:\n    def {0}(self, n):\n        return self.{0}(n) + len(n)\n"
    assert whole(method.format("len"), "A.len") == whole(method.format("size"), "A.size")


def test_a_change_in_a_line_that_does_not_parse_is_seen():
    assert own("def f():\n    g(1 $ 2)\n    return 1\n") != own("def f():\n    g(1 $ 3)\n    return 1\n")


@pytest.mark.parametrize(
    "name", ["indexing/git.py", "changes/diffs.py", "changes/lines.py", "analysis/risk.py"]
)
def test_real_code_keeps_its_fingerprints_through_another_formatter(name):
    source = (Path(codeintel.__file__).parent / name).read_text()
    before, after = own(source), own(ast.unparse(ast.parse(source)))
    # `unparse` rewrites the inside of f-strings, as no formatter does.
    spans = {
        each.key: source.splitlines()[each.start_line - 1 : each.end_line]
        for each in outline("a.py", source.encode())
    }
    assert [key for key in before if before[key] != after[key] and 'f"' not in "".join(spans[key])] == []
