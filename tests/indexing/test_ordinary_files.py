"""However a file was saved, and whatever its names, it gives the graph of the clean one."""

import codecs
import re

import pytest
from support.dialects import DIALECTS
from support.graphs import Linked
from support.samples import SAMPLES, read_sample

from codeintel.indexing.outline import outline
from codeintel.languages import language_of

_NO_FORM_FEEDS = (".go", ".php")  # they are syntax errors there


def _form_feeds(path, text):
    return text if path.endswith(_NO_FORM_FEEDS) else text.replace(b"\n\n", b"\n\f\n") + b"\f\n"


WAYS_TO_SAVE = {
    "CRLF": lambda _, text: text.replace(b"\n", b"\r\n"),
    "mixed line ends": lambda _, text: text.replace(b"\n", b"\r\n", 2),
    "CR": lambda path, text: text.replace(b"\n", b"\r") if language_of(path) else text,
    "BOM": lambda _, text: codecs.BOM_UTF8 + text,
    "tabs": lambda _, text: re.sub(rb"(?m)^ +", lambda run: b"\t" * (len(run[0]) // 2), text),
    "trailing spaces": lambda _, text: re.sub(rb"(?<!\\)\n", b" \t\n", text),
    "form feeds": lambda path, text: _form_feeds(path, text) if language_of(path) else text,
    "no final newline": lambda _, text: text.rstrip(b"\n"),
}


def _meaning(make_project, files):
    project = make_project(files)
    linked = Linked(project)
    with project.graph() as graph:
        states = sorted(graph._connection.execute("SELECT path, state FROM files"))
    fingerprints = {
        (path, each.key): each.fingerprint
        for path, text in files.items()
        if language_of(path) and not path.endswith(".vue")  # whose markup counts by its layout
        for each in outline(path, text)
    }
    return states, linked.flags, sorted(linked.edges), linked.unresolved, fingerprints


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_the_way_of_saving_changes_nothing(make_project, sample, way):
    clean = {file.path: file.text.encode() for file in read_sample(sample)}
    saved = {path: WAYS_TO_SAVE[way](path, text) for path, text in clean.items()}
    assert _meaning(make_project, saved) == _meaning(make_project, clean)


@pytest.mark.parametrize("language", DIALECTS)
def test_names_and_paths_need_not_be_ascii(make_project, language):
    dialect = DIALECTS[language]
    path = f"données d'été/名前.{dialect.extension}"
    source = dialect.whole(
        dialect.define("größe", '"🙂"'), dialect.define("合計", f"größe({dialect.argument})")
    )
    (caller,) = make_project({path: source}).impact("größe").affected
    assert caller.id.startswith(f"{path}::")
    assert caller.id.endswith("合計")


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
@pytest.mark.parametrize("language", DIALECTS)
def test_another_encoding_is_read_or_reported(make_project, language, encoding):
    dialect = DIALECTS[language]
    source = dialect.whole(dialect.define("leaf", '"é"'), dialect.define("top", f"leaf({dialect.argument})"))
    project = make_project({f"a.{dialect.extension}": source.encode(encoding)})
    if skipped := project.index().skipped:
        assert "UTF-8" in skipped[0].reason
    else:
        assert [each.id[-3:] for each in project.impact("leaf").affected] == ["top"]


# The extension, the file with a place to fill, then new syntax for that place and its plain equivalent.
NEW_SYNTAX = [
    ("py", "def leaf(): ...\ndef top%s():\n    leaf()\n", "[T = int]", "[T]"),
    (
        "py",
        "def leaf(): ...\nclass Top%s:\n    def run(self): leaf()\n",
        "[*T = *tuple[int], **P = ...]",
        "[*T, **P]",
    ),
    ("py", "%sfrom other import far\ndef top():\n    far()\n", "lazy ", ""),
    ("py", "%simport other\ndef top():\n    other.far()\n", "lazy ", ""),
    ("py", "import other\ndef top():\n    (other.\n%sfar())\ndef after(): top()\n", "", "     "),
    ("py", "def leaf(): ...\ndef top():\n    return [%sleaf() for _ in ()]\n", "*", ""),
    ("py", "def leaf(): ...\ndef top():\n    return {%sleaf() for _ in ()}\n", "**", ""),
    (
        "py",
        "import other\ndef two(a, b, c): ...\ndef top():\n    two(1, *%s)\n",
        "other.far()",
        "(other.far())",
    ),
    ("py", "import other\ndef top():\n    return %sother.far(), 1\n", "*", ""),
    ("py", "def top():\n    try: ...\n    except %s: top()\n", "OSError, KeyError", "(OSError, KeyError)"),
    ("ts", "export class Box<%sT> { get(): T { return this.get(); } }\n", "in out ", ""),
    (
        "ts",
        "export interface Box<%sT> { get(): T }\nexport function top(b: Box<1>) { b.get(); }\n",
        "out ",
        "",
    ),
    ("ts", "export %s* from './other';\nexport function top() { top(); }\n", "type ", ""),
    ("ts", "export %s* as all from './other';\nexport function top() { top(); }\n", "type ", ""),
    ("ts", "export function top(it: import('./other').Far%s) { it.go(); }\n", "<string>", ""),
    (
        "ts",
        "function leaf<T>() {}\nexport function top() { leaf<%s>(); }\n",
        "typeof import('./other')",
        "object",
    ),
    ("ts", "import %s* as other from './other';\nexport function top() { other.far(); }\n", "defer ", ""),
    (
        "ts",
        "export const top: {\n  <A>(a: A): A%s\n  <B>(b: B, c: B): B\n} = () => top(1);\n",
        "",
        ";",
    ),
    ("java", "%s\nclass A { void leaf() {} void top() { leaf(); } }\n", "import module java.base;", ""),
    ("rs", 'unsafe extern "C" { pub %sfn leaf(); }\nfn top() { leaf(); }\n', "safe ", ""),
    ("rs", 'unsafe extern "C" { pub %sstatic LEAF: i32; }\nfn top() -> i32 { LEAF }\n', "safe ", ""),
    ("c", "%s leaf(void) { return 0; }\nint top(void) { return leaf(); }\n", "EXPORT int CALL", "int"),
    ("cpp", "%s leaf() { return 0; }\nint top() { return leaf(); }\n", "EXPORT int CALL", "int"),
    ("cpp", "%s\nint top() { return top(); }\n", "module;\nexport module shop;\nimport std;", "\n\n"),
    ("cpp", "int leaf() { return 0; }\n%sint top() { return leaf(); }\n", "export ", ""),
    ("cpp", "int leaf() { return 0; }\n%snamespace shop { int top() { return leaf(); } }\n", "export ", ""),
    (
        "cpp",
        "struct A { void leaf() {}\n void top(%s) { self.leaf(); } };\nvoid run(A a) { a.leaf(); }\n",
        "this A& self",
        "A& self",
    ),
    ("cpp", "%s\nint top() { return far(); }\n", "import shop;", ""),
    ("kt", "class A { fun leaf() = 1%s }\nfun top(a: A) = a.leaf()\n", "", ";"),
]
OTHERS = {
    "other.cpp": "export module shop;\nexport int far() { return 0; }\n",
    "other.py": "def far(): ...\n",
    "other.ts": "export function far() {}\nexport class Far<T = 1> { go() {} }\n",
}


@pytest.mark.parametrize(("extension", "template", "new", "plain"), NEW_SYNTAX)
def test_syntax_newer_than_the_grammar(make_project, extension, template, new, plain):
    def graph(text):
        project = make_project(OTHERS | {f"new.{extension}": template % text})
        linked = Linked(project)
        return project.status().partial, set(linked.flags), sorted(linked.edges), linked.marks("MISFIT")

    assert graph(new) == graph(plain)


def test_a_line_left_unfinished_at_a_dot_spares_the_next_definition(make_project):
    source = "class A:\n    def one(self):\n        self.\n    def two(self):\n        self.one()\n"
    assert [each.id for each in make_project({"a.py": source}).impact("one").affected] == ["a.py::A.two"]


def test_an_id_is_found_whatever_its_path_holds(make_project):
    with make_project({"a::b.py": "def run(): ...\n", "a.py": ""}).graph() as graph:
        assert graph.by_id("a::b.py::run").name == "run"
        assert graph.by_id("a::b.py").kind == "module"
        assert graph.by_id("a.py::run") is None
