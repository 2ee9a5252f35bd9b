"""Scripts without an extension, and notebooks, are code like any other."""

import json

import pytest
from support.repositories import commit, write_files

from codeintel.languages import language_of

JOBS = {"jobs.py": "def migrate(): ...\ndef clean(rows): ...\ndef spare(): ...\n"}
SCRIPT = "#!/usr/bin/env python3\nfrom jobs import migrate\nmigrate()\n"


def notebook(*cells, output="", indent=1, language="python"):
    outputs = [{"output_type": "stream", "text": output.splitlines(keepends=True)}]
    code = [{"cell_type": "code", "outputs": outputs, "source": each.splitlines(True)} for each in cells]
    prose = {"cell_type": "markdown", "source": ["spare()"]}
    metadata = {"kernelspec": {"language": language}}
    return json.dumps({"cells": [prose, *code], "metadata": metadata, "nbformat": 4}, indent=indent)


def users(project, name):
    return [each.id for each in project.impact(name).direct]


@pytest.mark.parametrize(
    ("line", "language"),
    [
        ("#!/usr/bin/python3.12 -u", "python"),
        ("#!/opt/node/bin/python", "python"),
        ("#!/usr/bin/env -S uv run --script", "python"),
        ("#!/usr/bin/env node\r", "typescript"),
        ("#!/usr/bin/env -S deno run --allow-read", "typescript"),
        ("#! /usr/bin/env ruby", "ruby"),
        ("#!/usr/bin/php8.3", "php"),
        ("#!/bin/sh", None),
        ("python", None),
    ],
)
def test_a_script_goes_by_its_first_line(line, language):
    assert language_of("v1.0/run", f"{line}\nexec python x\n".encode()) == language


@pytest.mark.parametrize(
    ("library", "code", "script"),
    [
        ("lib.js", "export function go() {}", "#!/usr/bin/env node\nimport {go} from '../lib.js'\ngo()"),
        ("lib.ts", "export function go() {}", "#!/bin/bun\nimport {go} from '../lib'\nconst a: void = go()"),
        ("lib.rb", "def go; end", "#!/usr/bin/env ruby\nrequire_relative '../lib'\ngo()"),
        ("lib.php", "<?php function go() {}", "#!/usr/bin/env php\n<?php\ngo();"),
    ],
)
def test_a_script_calls_code_of_its_language(make_project, library, code, script):
    project = make_project({library: code, "bin/run": script})
    assert [each.partition("::")[0] for each in users(project, "go")] == ["bin/run"]
    assert project.status().partial == []


def test_a_file_becomes_a_script_and_ceases_to_be_one(make_project):
    project = make_project(JOBS | {"bin/up": "echo\n", "LICENSE": "Free\n"})
    assert project.index().added == ["jobs.py"]
    write_files(project.root, {"bin/up": SCRIPT})
    assert users(project, "migrate") == ["bin/up"]
    write_files(project.root, {"bin/up": "#!/bin/sh\n"})
    assert project.index().removed == ["bin/up"]


def test_a_rename_breaks_scripts_and_notebooks_at_their_own_lines(make_project):
    report = notebook("%matplotlib inline\nfrom jobs import clean", "!ls\nclean([])")
    project = make_project(JOBS | {"bin/up": SCRIPT, "report.ipynb": report})
    commit(project.root)
    write_files(project.root, {"jobs.py": "def upgrade(): ...\ndef tidy(rows): ...\ndef spare(): ...\n"})
    broken = {(row.path, row.line) for row in project.impact_of_diff().broken}
    line = 1 + next(at for at, text in enumerate(report.splitlines()) if "import clean" in text)
    assert {("bin/up", 2), ("report.ipynb", line)} <= broken


@pytest.mark.parametrize("indent", [1, None])
def test_magics_are_passed_over_but_for_the_python_that_they_run(make_project, indent):
    cells = [
        "%%bash\nspare() {",
        "%%time\nfrom jobs import *\nfiles = !ls \\\n  -l\nif files:\n    !echo it's\nclean?",
        "x = ('%s'\n%len(files))\n%timeit -n 3 migrate()",
        "  def tidy():\n      clean([])\n",
    ]
    text = notebook(*cells, output="spare()", indent=indent)
    project = make_project(JOBS | {"a.ipynb": text})
    assert project.status().partial == []
    assert (users(project, "migrate"), users(project, "clean")) == (["a.ipynb"], ["a.ipynb::tidy"])
    assert "def tidy" in text.splitlines()[project.find("tidy").symbols[0].line - 1]
    assert "jobs.py::spare" in [each.id for each in project.dead().dead]


def test_outputs_are_no_change_and_do_not_count_towards_the_size(make_project):
    cell = "from jobs import clean\ndef tidy():\n    clean([])"
    project = make_project(JOBS | {"a.ipynb": notebook(cell), "codeintel.toml": "max_file_bytes = 1000"})
    commit(project.root)
    write_files(project.root, {"a.ipynb": notebook(cell, output="row\n" * 500)})
    assert [file.cosmetic for file in project.impact_of_diff().files] == [True]
    assert users(project, "clean") == ["a.ipynb::tidy"]


def test_a_notebook_that_cannot_be_read_keeps_what_it_names(make_project):
    files = {"r.ipynb": notebook("x <- migrate()", language="R"), "cut.ipynb": notebook("clean([])")[:-40]}
    project = make_project(JOBS | files)
    assert [each.path for each in project.status().skipped] == ["cut.ipynb"]
    assert not {"migrate", "clean"} & {each.name for each in project.dead().dead}
