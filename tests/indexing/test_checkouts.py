"""Tracked code counts wherever it is: outside a sparse checkout, behind a link, or in a submodule."""

import os
import shutil

import pytest
from support.repositories import commit, git, write_files

from codeintel import Project

LIBRARY = {"lib/util.py": "def price(): ...\ndef shown(): ...\ndef spare(): ...\n"}
CALLER = "from lib.util import price\nprice()\n"
APP = {"app/main.py": CALLER, "app/page.html": "{{ util.shown }}"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links")


def users(project, name):
    return sorted(each.path for each in project.impact(name).direct)


def dead(project):
    return sorted(each.name for each in project.dead().dead)


def fresh_export(project):
    project.index(full=True)
    return project.export()


def test_code_and_templates_outside_a_sparse_checkout_are_read_from_git(make_project):
    project = make_project(LIBRARY | APP | {"app/run": f"#!/bin/python\n{CALLER}", "app/NOTES": "x"})
    commit(project.root)
    whole = project.export()
    git(project.root, "sparse-checkout", "set", "lib")
    assert project.index().parsed == 0
    assert fresh_export(project) == whole
    assert (users(project, "price"), dead(project)) == (["app/main.py", "app/run"], ["spare"])
    write_files(project.root, {"lib/util.py": "def price(unit): ...\n"})
    assert not project.check("HEAD").passed


def test_a_switch_of_branch_is_seen_outside_a_sparse_checkout(make_project):
    project = make_project(LIBRARY | APP)
    commit(project.root)
    git(project.root, "branch", "before")
    commit(project.root, files={"app/page.html": "{{ util.spare }}"})
    git(project.root, "branch", "between")
    commit(project.root, files={"app/main.py": "import lib.util\nprint(1)\n"})
    git(project.root, "sparse-checkout", "set", "lib")
    assert dead(project) == ["price", "shown"]
    for branch, expected in (("between", ["shown"]), ("before", ["spare"])):
        git(project.root, "switch", "-q", branch)
        assert dead(project) == expected


@pytest.mark.parametrize("lacking", APP)
def test_nothing_is_safe_that_a_file_lacking_in_a_partial_clone_could_use(make_project, tmp_path, lacking):
    origin = make_project(LIBRARY | {lacking: APP[lacking], "main.py": "import lib.util\nprint(1)\n"}).root
    commit(origin)
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", "--sparse", origin.as_uri(), "partial")
    project = Project(tmp_path / "partial")
    git(project.root, "sparse-checkout", "set", "lib")
    assert dead(project) == []
    assert project.impact("spare").risk.level == "unknown"
    git(project.root, "show", f"HEAD:{lacking}")  # which fetches it
    assert "spare" in dead(project)


@posix_only
@pytest.mark.parametrize(
    ("files", "link", "target"),
    [
        (
            {"common/u.py": "def go(): ...", "svc/m.py": "from shared.u import go\ngo()"},
            "svc/shared",
            "../common",
        ),
        (
            {"common/u.py": "def go(): ...", "svc/m.py": "from v import go\ngo()"},
            "svc/v.py",
            "../common/u.py",
        ),
        ({"u.py": "def go(): ...", "svc/m.py": "from top.u import go\ngo()"}, "svc/top", ".."),
        (
            {"c/u.ts": "export function go() {}", "svc/m.ts": "import {go} from './s/u'\ngo()"},
            "svc/s",
            "../c",
        ),
        (
            {"c/u.h": "static int go(void) {}", "svc/m.c": '#include "s/u.h"\nint main() { go(); }'},
            "svc/s",
            "../c",
        ),
        (
            {
                "go.mod": "module x.io/m",
                "c/u.go": "package c\nfunc Go() {}",
                "svc/m.go": 'package main\nimport c "x.io/m/svc/s"\nfunc main() { c.Go() }',
            },
            "svc/s",
            "../c",
        ),
    ],
)
def test_imports_follow_links(make_project, files, link, target):
    project = make_project(files)
    commit(project.root)
    name = "Go" if "go.mod" in files else "go"
    project.index()
    (project.root / link).symlink_to(target)
    assert [path[:5] for path in users(project, name)] == ["svc/m"]
    assert project.status().left_out == []
    (project.root / link).unlink()
    (project.root / link).symlink_to("elsewhere")
    assert project.export() == fresh_export(project)


@posix_only
def test_a_file_that_appears_behind_two_links_is_found(make_project):
    project = make_project({"a/m.py": "from b.c.u import go\ngo()\n", "real_b/x.py": "", "real_c/x.py": ""})
    (project.root / "a/b").symlink_to("../real_b")
    (project.root / "real_b/c").symlink_to("../real_c")
    project.index()
    write_files(project.root, {"real_c/u.py": "def go(): ...\n"})
    assert users(project, "go") == ["a/m.py"]


@pytest.fixture
def with_submodule(make_project):
    plugin = make_project({"hook.py": "from lib.util import price\ndef theirs():\n    price()\n"}).root
    commit(plugin)
    project = make_project(LIBRARY | {"main.py": "from lib.util import shown\nshown()\n"})
    commit(project.root)
    git(project.root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(plugin), "plugin")
    commit(project.root)
    return project


def test_a_submodule_has_callers_and_nothing_for_us_to_delete(with_submodule):
    project = with_submodule
    assert (users(project, "price"), dead(project), project.dead().uncertain) == (
        ["plugin/hook.py"],
        ["spare"],
        [],
    )
    assert "left out" not in project.dead().scope
    assert "is part of a submodule" in str(project.impact("theirs"))
    write_files(project.root, {"plugin/more/new.py": "from lib.util import spare\nspare()\n"})
    assert dead(project) == []
    assert project.index().parsed == 0


def test_a_submodule_that_is_not_checked_out_is_said_to_be_unread(with_submodule):
    project = with_submodule
    project.index()
    git(project.root, "submodule", "deinit", "-q", "-f", "plugin")
    assert [each.path for each in project.status().left_out if "not read" in each.reason] == ["plugin"]
    assert "left out: plugin" in project.dead().scope
    assert any("not searched: plugin" in reason for reason in project.impact("price").risk.reasons)
    git(project.root, "submodule", "update", "-q", "--init")
    assert users(project, "price") == ["plugin/hook.py"]


def test_a_file_or_folder_renamed_only_in_case_stays(make_project):
    project = make_project(LIBRARY | {"App/Main.py": CALLER})
    commit(project.root)
    git(project.root, "config", "core.ignorecase", "true")
    shutil.move(project.root / "App/Main.py", project.root / "App/main.py")
    os.rename(project.root / "App", project.root / "app")
    assert users(project, "price") == ["app/main.py"]


def test_a_range_of_lines_outside_a_sparse_checkout_is_a_target(make_project):
    project = make_project(APP | {"lib/util.py": "def price(): ...\n\n\ndef shown(): ...\n"})
    commit(project.root)
    git(project.root, "sparse-checkout", "set", "app")
    targets = project.impact("lib/util.py:1-4").targets
    assert [each.id for each in targets] == ["lib/util.py::price", "lib/util.py::shown"]
