"""The same small programs in every language, at any size."""

from typing import NamedTuple


class Dialect(NamedTuple):
    """Templates, in which `$name`, `$body` and `$other` are filled in."""

    extension: str
    function: str  # takes one value and returns `$body`
    subclass: str  # inherits from `$other`, and calls a method `gone` that nothing defines
    imports: str
    file: str = "$body"
    argument: str = "x"
    block: str = "if (x) {|}"
    procedure: str = ""  # whose `$body` is statements
    dot: str = "."

    def define(self, name, body):
        return fill(self.function, name=name, body=body)

    def whole(self, *parts, imports=""):
        return fill(self.file, body="".join(parts), other=imports)


def fill(template, **values):
    for key, value in values.items():
        template = template.replace(f"${key}", value)
    return template


_SCRIPT = Dialect(
    "ts",
    "export function $name(x) { return $body; }\n",
    "export class $name extends $other { run() { this.gone(); } }\n",
    "export * from './$other';\nimport { $other } from './$other';\n",
    "$other$body",
    procedure="export function $name(x) { $body }\n",
)
_C = Dialect(
    "c",
    "int $name(int x) { return $body; }\n",
    "typedef $other $name;\nint run$name($name it) { return it.gone(); }\n",
    '#include "$other.c"\n',
    "$other$body",
    procedure="void $name(int x) { $body }\n",
)
DIALECTS = {
    "python": Dialect(
        "py",
        "def $name(x):\n    return $body\n",
        "class $name($other):\n    def run(self):\n        self.gone()\n",
        "from $other import *\n",
        "$other$body",
        block="(lambda: |)",
        procedure="def $name(x):\n    $body\n",
    ),
    "typescript": _SCRIPT,
    "javascript": _SCRIPT._replace(extension="js"),
    "go": Dialect(
        "go",
        "func $name(x int) int { return $body }\n",
        "type $name struct{ *$other }\nfunc (it $name) Run() { it.gone() }\n",
        'import . "$other"\n',
        "package p\n$other$body",
        block="if x > 0 {|}",
        procedure="func $name(x int) { $body }\n",
    ),
    "java": Dialect(
        "java",
        "static int $name(int x) { return $body; }\n",
        "static class $name extends $other { void run() { gone(); } }\n",
        "import static p.Holder.*;\n",
        "package p;\n$otherclass Holder {\n$body}\n",
        procedure="static void $name(int x) { $body }\n",
    ),
    "kotlin": Dialect(
        "kt",
        "fun $name(x: Int): Int = $body\n",
        "open class $name : $other() {\n  fun run() { gone() }\n}\n",
        "import p.*\n",
        "package p\n$other$body",
        procedure="fun $name(x: Int) { $body }\n",
    ),
    "csharp": Dialect(
        "cs",
        "static int $name(int x) { return $body; }\n",
        "class $name : $other { void Run() { gone(); } }\n",
        "using static Holder;\n",
        "$otherpartial class Holder {\n$body}\n",
        procedure="static void $name(int x) { $body }\n",
    ),
    "rust": Dialect(
        "rs",
        "fn $name(x: i32) -> i32 { $body }\n",
        "pub trait $name: $other { fn run(&self) { self.gone() } }\n",
        "mod $other;\npub use crate::$other::*;\n",
        "$other$body",
        block="if x > 0 {|}",
        procedure="fn $name(x: i32) { $body }\n",
    ),
    "c": _C,
    "cpp": _C._replace(
        extension="cpp",
        subclass="struct $name : $other { void run() { gone(); } };\n",
        imports='#include "$other.cpp"\n',
    ),
    "ruby": Dialect(
        "rb",
        "def $name(x)\n  $body\nend\n",
        "class $name < $other\n  include $other\n  def run\n    gone\n  end\nend\n",
        "require_relative '$other'\n",
        "$other$body",
        block="if x then | end",
        procedure="def $name(x)\n  $body\nend\n",
    ),
    "php": Dialect(
        "php",
        "function $name($x) { return $body; }\n",
        "class $name extends $other { function run() { $this->gone(); } }\n",
        "require '$other.php';\n",
        "<?php\n$other$body",
        argument="$x",
        block="if ($x) {|}",
        procedure="function $name($x) { $body }\n",
        dot="->",
    ),
}


def _in_one_function(expression):
    return lambda d, n: [d.define("leaf", d.argument), d.define("big", expression(d, n))]


def _nested_blocks(d, n):
    opening, closing = d.block.split("|")
    call = f"leaf({d.argument})" + ";" * d.block.endswith("}")
    return [
        d.define("leaf", d.argument),
        fill(d.procedure, name="big", body=opening * n + call + closing * n),
    ]


# Each gives the definitions of one file, in which something calls `leaf`.
SHAPES = {
    "nested calls": _in_one_function(lambda d, n: "leaf(" * n + d.argument + ")" * n),
    "nested brackets": _in_one_function(lambda d, n: "(" * n + f"leaf({d.argument})" + ")" * n),
    "nested blocks": _nested_blocks,
    "method chain": _in_one_function(lambda d, n: f"leaf({d.argument})" + f"{d.dot}next()" * n),
    "long sum": _in_one_function(lambda d, n: " + ".join([f"leaf({d.argument})"] * n)),
    "many arguments": _in_one_function(lambda d, n: f"leaf({', '.join([d.argument] * n)})"),
    "long string": _in_one_function(lambda d, n: f'leaf("{"a b " * 25 * n}")'),
    "call chain": lambda d, n: [
        d.define("leaf", d.argument),
        *(d.define(f"f{at}", f"{f'f{at - 1}' if at else 'leaf'}({d.argument})") for at in range(n)),
    ],
    "many definitions": lambda d, n: [
        d.define("leaf", d.argument),
        *(d.define(f"f{at}", f"leaf({d.argument})") for at in range(n)),
    ],
    "many namesakes": lambda d, n: [
        d.define("leaf", d.argument),
        *[d.define("same", f"same(leaf({d.argument}))")] * n,
    ],
    "inheritance ring": lambda d, n: [
        d.define("leaf", d.argument),
        d.define("big", f"leaf({d.argument})"),
        *(fill(d.subclass, name=f"C{at}", other=f"C{(at + 1) % n}") for at in range(n)),
    ],
}
