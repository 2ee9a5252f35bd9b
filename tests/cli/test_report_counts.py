"""On random repositories, the counts that a report prints agree with its JSON and with each other."""

import json
import random
import re

import pytest
from support.repositories import edit, write_files

from codeintel_cli.launch import run

# The label of each list, and the noun that counts what is left out of it.
NOUNS = {
    "Broken": "broken site",
    "Not updated": "caller",
    "Untested": "untested change",
    "Used by": "direct dependent",
    "Also used by": "direct dependent",
    "Used in tests by": "test dependent",
    "Not analysed": "unanalysed file",
    "Lessons": "lesson",
    "Tests with a call chain": "test",
}


def sources(chance):
    """Functions that call earlier ones, over product and test files; and the same after some edits."""
    files = {f"data{n}.bin": "" for n in range(4)} | {"core.py": "__all__ = ['f0']\n"}
    homes = {}
    for n in range(chance.randint(8, 40)):
        is_test = n > 4 and chance.random() < 0.3
        home = "core" if n < 3 else f"{'test_' * is_test}part{chance.randrange(3)}"
        called = chance.sample(sorted(homes), min(len(homes), chance.randint(1, 3))) + ["f0"] * (n % 2)
        body = "".join(f"    from {homes[each]} import {each}\n    {each}(1)\n" for each in called)
        name = f"{'test_' * is_test}f{n}"
        files[f"{home}.py"] = files.get(f"{home}.py", "") + f"def {name}(x):\n{body}    print({n})\n"
        homes |= {} if is_test else {name: home}
    notes = (f"- [pitfall] **Note {n}**\n  - applies_to: core.py::f0\n" for n in range(chance.randrange(6)))
    files[".lessons/notes.md"] = "".join(notes)
    edited = {f"data{n}.bin": "new" for n in range(chance.randrange(5))}
    edited["core.py"] = files["core.py"].replace("print(0)", "print(-1)") + "def _fresh(): ...\n"
    if chance.random() < 0.5:
        edited["core.py"] = edited["core.py"].replace("def f1(x)", "def f1(x, y)")
    return files, edited


def expected(report):
    summary, direct = report["summary"], report["direct"]
    in_tests = sum(each["in_test_file"] for each in direct)
    exports = sum(each["id"].endswith("__all__") for each in direct)
    assert summary["direct_in_tests"] == in_tests
    assert summary["direct_outside_tests"] == len(direct) - in_tests - exports
    assert summary["outside_tests"] == sum(summary["by_depth"]) >= summary["direct_outside_tests"]
    assert summary["in_tests"] == sum(each["path"].startswith("test_") for each in report["affected"])
    assert summary["outside_tests"] + summary["in_tests"] == len(report["affected"])
    left = len(report.get("not_updated", []))
    return {
        "Broken": len(report["broken"]),
        "Not updated": left,
        "Untested": len(report.get("untested", [])),
        "Also used by" if "changes" in report else "Used by": summary["direct_outside_tests"] - left,
        "Used in tests by": in_tests,
        "Not analysed": sum(bool(each["unanalysed"]) for each in report.get("files", [])),
        "Lessons": len(report["lessons"]),
        "Tests with a call chain": len(report["tests"]),
    }


def lists_in(text):
    """Each list's printed total and its number of rows, in either report and either format."""
    found, label = {}, None
    for line in text.partition("<details>")[0].replace("*", "").splitlines():
        if start := re.match(
            r"(?:\| |### )?(?!Where)([A-Z][a-z ]+?)(?:: ([\d,]+)| \(([\d,]+)\)|:|  | \||$)", line
        ):
            label = start[1]
            found[label] = [int((start[2] or start[3] or "0").replace(",", "")), 0]
        if label and re.search(r"\.(py|bin):\d|pitfall(\]|&#93;)", line):
            found[label][1] += 1
    return {label: pair for label, pair in found.items() if label in NOUNS}


@pytest.mark.parametrize("seed", range(8))
def test_counts_agree_under_any_limit(repository, capsys, seed):
    chance = random.Random(seed)
    files, edited = sources(chance)
    root = repository(files).root
    write_files(root, edited)

    def output(*words):
        assert run(["-C", str(root), "impact", *words]) == 0
        return capsys.readouterr().out

    for subject in ("f0", "--diff"):
        report = json.loads(output(subject, "--format", "json"))
        totals, summary = expected(report), report["summary"]
        limit = ["--limit", str(chance.randint(1, 6))]
        assert json.loads(output(subject, *limit, "--format", "json"))["summary"] == summary
        for size in ([], ["--long"], limit, ["--budget", str(chance.randint(200, 900))]):
            for format in ("text", "markdown"):
                text = output(subject, *size, "--format", format)
                lists = lists_in(text)
                assert lists or size[0] == "--budget"
                left_out = "".join(re.findall(r"Not shown(?: above)?: ([^.<]*)", text))
                for label, (total, rows) in lists.items():
                    assert total == totals[label], (label, text)
                    counted = re.search(rf"(\d+) {NOUNS[label]}s?(,|$)", left_out)
                    assert rows + (int(counted[1]) if counted else 0) == total, (label, text)
                for label in ("Broken", "Not updated", "Untested", "Not analysed", "Lessons"):
                    is_told = label in lists or f"{totals[label]} {NOUNS[label]}" in left_out
                    assert is_told == bool(totals[label]), (label, text)
                outside = summary["direct_outside_tests"]
                assert f"{summary['outside_tests']} outside tests ({outside} direct)" in text
                assert (f" {summary['in_tests']} in test files" in text) == bool(summary["in_tests"])
                assert all(int(each) == outside for each in re.findall(r"(\d+) direct dependents? out", text))
                assert size or format != "text" or len(text.splitlines()) <= 12


def test_a_diff_s_verdict_counts_the_symbols_that_it_does_not_name(repository, capsys):
    project = repository({"a.py": "def one(): return 1\n", "test_a.py": "def test_one(): assert 1\n"})
    for path, named in (("a.py", "1 symbol in 1 file (one)"), ("test_a.py", "2 files (one and 1 more)")):
        edit(project, path, "1", "2")
        assert run(["-C", str(project.root), "impact", "--diff"]) == 0
        assert capsys.readouterr().out.splitlines()[0].endswith(named)


def test_callers_counts_the_rows_of_a_caller_with_several_uses(make_project, capsys):
    source = "class A:\n  def __init__(self):\n    self.n = 1\n    print(self.n)\ndef two(a: A): print(a.n)\n"
    project = make_project({"a.py": source})
    for limit, counted in (("1", "with 2 uses in the 1 shown"), ("2", "with 3 uses")):
        assert run(["-C", str(project.root), "callers", "A.n", "--limit", limit]) == 0
        verdict, _, second, *_ = capsys.readouterr().out.splitlines()
        assert verdict == f"2 callers of a.py::A.n, {counted}"
        assert "__init__  reads" in second


def test_a_long_command_is_replaced_by_one_that_asks_the_same(make_project, capsys):
    test = "from a import f\ndef test_it():\n    f()\n"
    tests = {f"test_with_a_rather_long_name_{n}.py": test for n in range(10)}
    project = make_project({"a.py": "def f(): ...\n", "test_other.py": "def test_it(): ...\n"} | tests)
    assert run(["-C", str(project.root), "tests", "f", "--direct", "--top", "9"]) == 0
    assert "$(codeintel tests f --direct --top 9 --format args)" in capsys.readouterr().out
