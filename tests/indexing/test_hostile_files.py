"""A file built to hurt costs only itself, and never makes a used symbol look unused."""

import random
import re
import subprocess
import sys

import pytest
from support.dialects import DIALECTS, SHAPES, fill
from support.repositories import commit, write_files
from support.samples import SAMPLES, read_sample

from codeintel.analysis.implicit import texts
from codeintel.indexing import parser_limits
from codeintel.languages import parsing
from codeintel.linking.values import MAX_MEANINGS

GOOD = {"good.py": "def first(): ...\ndef second():\n    first()\n"}
# Large enough to pass the limit that each meets, which for most is Python's usual one on recursion.
SIZES = dict.fromkeys(SHAPES, 1100) | {
    "long string": 100,
    "many definitions": 100,
    "many namesakes": MAX_MEANINGS + 1,
    "inheritance ring": 5,
}


@pytest.mark.parametrize("language", DIALECTS)
def test_extreme_shapes_are_read_or_reported(make_project, language):
    dialect = DIALECTS[language]
    for shape, definitions in SHAPES.items():
        if shape == "many namesakes" and language not in ("kotlin", "php"):
            continue  # the others are slow to test, and meet the same limit
        project = make_project(
            {f"big.{dialect.extension}": dialect.whole(*definitions(dialect, SIZES[shape]))}
        )
        if skipped := project.index().skipped:
            assert "nested too deeply" in skipped[0].reason, shape
        else:
            assert project.impact("leaf").direct, shape


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_half_typed_code_is_read_and_linked(make_project, sample):
    """A parser fills a gap with a node that has no text, so a name may be empty."""
    rng = random.Random(0)
    files = {
        f"copy{copy}/{file.path}": re.sub(r"\w+", lambda word: word[0] * (rng.random() > 0.1), file.text)
        for copy in range(8)
        for file in read_sample(sample)
    }
    assert not make_project(files).index().skipped


def test_a_name_with_too_many_meanings_is_a_possible_use(make_project):
    php = DIALECTS["php"]
    source = php.whole(*[php.define("same", "1")] * (MAX_MEANINGS + 1), php.define("top", "same(1)"))
    report = make_project({"a.php": source}).impact("a.php::same#2")
    assert (report.direct, len(report.possible)) == ([], 1)


@pytest.mark.parametrize("language", DIALECTS)
def test_files_that_import_and_extend_each_other(make_project, language):
    dialect = DIALECTS[language]
    files = {
        f"{name}.{dialect.extension}": dialect.whole(
            fill(dialect.subclass, name=name, other=other),
            dialect.define(f"in{name}", f"in{other}({dialect.argument})"),
            imports=fill(dialect.imports, other=other),
        )
        for name, other in ("AB", "BA")
    }
    project = make_project(files | GOOD)
    assert project.index().skipped == []
    assert [each.id for each in project.impact("first").affected] == ["good.py::second"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a worker's memory")
def test_a_file_that_would_fill_the_memory_costs_only_itself(make_project):
    """The Java grammar needs memory by the square of the depth, once it is too late to stop it."""
    root = make_project(GOOD).root
    commit(root, files={"Bomb.java": "a<" * 10_000})
    write_files(root, {"Bomb.java": "b<" * 10_000})
    script = (
        "import resource\n"
        "resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))\n"
        "from codeintel import Project\n"
        "print(Project().impact_of_diff().files[0].unanalysed, len(Project().impact('first').affected))\n"
    )
    done = subprocess.run([sys.executable, "-Pc", script], cwd=root, capture_output=True, text=True)
    assert "crashed the parser" in done.stdout, done.stderr
    assert done.stdout.endswith(" 1\n")


@pytest.mark.parametrize(
    ("content", "may_crash_parser"),
    [
        (b"f(g([1]))" * 2000, False),
        (b"(" * 600 + b")" * 600, True),
        (b"a<\n" * 600, True),
        (b" " * 30_000, True),
    ],
    ids=["wide", "deep", "open", "monotonous"],
)
def test_only_odd_files_need_a_worker(content, may_crash_parser):
    assert parser_limits.may_crash_parser(content) == may_crash_parser


def test_a_syntax_error_in_a_huge_definition_is_not_searched_for_ever(make_project, monkeypatch):
    from codeintel.languages.python import repair

    parsed, parse = [], repair.parse
    monkeypatch.setattr(repair, "MAX_BYTES_TRIED", 50_000)
    monkeypatch.setattr(repair, "parse", lambda grammar, data: parsed.append(data) or parse(grammar, data))
    table = "TABLE = [\n" + "    (1, 2),\n" * 1000 + "    ) ),\n]\n"
    project = make_project({"table.py": table + GOOD["good.py"]})
    assert [each.id for each in project.impact("first").affected] == ["table.py::second"]
    assert sum(map(len, parsed)) < 200_000


@pytest.mark.parametrize(
    "content",
    ["leaf()".encode("utf-16"), b"'\0'; leaf()", b"leaf()".ljust(300)],
    ids=["UTF-16", "a zero byte", "too large to search"],
)
def test_what_a_skipped_file_calls_is_not_dead(make_project, monkeypatch, content):
    monkeypatch.setattr(texts, "MAX_TEXT_BYTES", 200)
    files = {"a.js": "function leaf() {}", "b.js": content, "codeintel.toml": "max_file_bytes = 100"}
    found = make_project(files).dead()
    assert (found.dead, [each.name for each in found.uncertain if each.name == "leaf"]) == ([], ["leaf"])


@pytest.mark.parametrize(
    "text", ["[" * 5000, '{"a":' * 50_000, "a = " + "[" * 5000], ids=["list", "JSON", "TOML"]
)
def test_project_files_nested_too_deeply_are_passed_over(make_project, text):
    names = "package.json tsconfig.json composer.json Cargo.toml pyproject.toml setup.cfg go.mod a.csproj"
    files = dict.fromkeys(names.split(), text)
    for dialect in DIALECTS.values():
        files[f"a.{dialect.extension}"] = dialect.whole(
            dialect.define("leaf", "1"), imports=fill(dialect.imports, other="far")
        )
    project = make_project({f"part/{name}": content for name, content in files.items()} | GOOD)
    assert project.index().skipped == []
    assert "good.py::second" in [each.id for each in project.dead().dead]


def test_a_small_file_that_stalls_the_parser_is_given_up(make_project, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_PARSE_SECONDS", 0.1)
    monkeypatch.setattr(parser_limits, "_SAFE_DEPTH", 10_000)  # a worker would not see the shorter time
    (file,) = make_project(GOOD | {"slow.rb": "\n<a" * 1500 + "?)"}).index().skipped
    assert "parsing took over" in file.reason
