import random
import subprocess
import sys
import time
from fnmatch import fnmatchcase

import pytest

from codeintel import CodeIntelError
from codeintel.model import globs
from codeintel_knowledge.anchors import clean_anchor
from codeintel_knowledge.model import KnowledgeError

pytestmark = pytest.mark.filterwarnings("error::FutureWarning")


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("*.py", "app/db.py::Store", "app/db.pyi"),
        ("app/*.py", "app/db.py", "src/app/db.py"),
        ("app/**/*.py", "app/a/b/db.py", "lib/db.py"),
        ("app/*/", "app/db.py", "lib/db.py"),
        ("docs/*", "docs/", "src/"),
        ("./", "db.py", None),
        ("db.py::Store.*", "db.py::Store.get#2", "db.py::Store"),
        ("*.py::Store", "db.py::Store.get", "db.py"),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", "app/x/page.tsx"),
        ("app/[id]/page.tsx", "app/i/page.tsx", "app/id/page.tsx"),
        ("app/[[]id]/*", "app/[id]/page.tsx", "app/i/page.tsx"),
        ("app/[[...slug]]/*", "app/[[...slug]]/page.tsx", "app/s/page.tsx"),
        ("[post-id]/[a-c].ts", "[post-id]/b.ts", "p/b.ts"),
        ("!draft*", "!draft.md", "draft.md"),
        ("#draft*", "#draft.md", "draft.md"),
        ("a* ", "ab ", "ab"),
        ("a*\\", "ab\\", "ab"),
        ("a[*", "a[b", "ab"),
    ],
)
def test_what_a_glob_covers(pattern, inside, outside):
    assert globs.covers(pattern, inside)
    assert outside is None or not globs.covers(pattern, outside)


def by_parts(pattern, path):
    """The meaning of a glob in a stored lesson, worked out one folder at a time."""

    def starts(wanted, parts):
        if not wanted:
            return True
        if wanted[0] == "**":
            return any(starts(wanted[1:], parts[skip:]) for skip in range(len(parts)))
        return bool(parts) and fnmatchcase(parts[0], wanted[0]) and starts(wanted[1:], parts[1:])

    wanted = pattern.split("/")
    return starts(["**", *wanted] if len(wanted) == 1 else wanted, path.split("/"))


def test_random_globs_keep_their_meaning():
    chance = random.Random(0)
    letters = ["a", "a", "b", "!", "#", " ", "-", "x.y", "é"]

    def name(pieces):
        return "".join(chance.choices(pieces, k=chance.randint(1, 2)))

    matched = 0
    for _ in range(1000):
        parts = [name([*letters, *"****?", "[ab]", "[a-c]"]) for _ in range(chance.randint(1, 3))]
        pattern = "/".join(parts)
        for _ in range(10):
            path = "/".join(name(letters) for _ in range(chance.randint(1, 4)))
            assert globs.covers(pattern, path) == by_parts(pattern, path), (pattern, path)
            matched += by_parts(pattern, path)
    assert 500 < matched < 9500


def test_a_list_of_paths_reads_as_gitignore():
    matches = globs.paths("build/", "*.min.js", "!keep.min.js")
    assert list(filter(matches, ["a/build/x", "build", "a.min.js", "keep.min.js"])) == [
        "a/build/x",
        "a.min.js",
    ]
    assert not globs.paths()("a")


def test_names_match_whole_and_tails_at_a_dot():
    assert list(filter(globs.names("on_*"), ["on_a.b", "A.on_a"])) == ["on_a.b"]
    assert list(filter(globs.tails(["on_*"]), ["A.on_a", "upon_a"])) == ["A.on_a"]


@pytest.mark.parametrize(("pattern", "folder"), [("a/b/*.py::f", "a/b/"), ("a/*/c", "a/"), ("*.py", "./")])
def test_the_folder_that_holds_every_match(pattern, folder):
    assert globs.literal_folder(pattern) == folder


@pytest.mark.parametrize("pattern", ["a\\", "*a" * 30 + "b"])
def test_a_bad_pattern_is_named_in_the_error(pattern):
    with pytest.raises(CodeIntelError) as raised:
        globs.paths(pattern)
    assert f"`{pattern}`" in str(raised.value)


def test_lessons_allow_as_many_stars_as_are_matched():
    most = "*a" * 8
    assert globs.covers(clean_anchor(most), "a" * 8)
    with pytest.raises(KnowledgeError):
        clean_anchor(most + "*")
    with pytest.raises(globs.GlobError):
        globs.paths(most + "*")


def test_a_lesson_with_too_many_stars_costs_only_itself(make_project):
    lessons = (
        f"- [pitfall] **Bad**\n  - applies_to: `{'*a' * 30}`\n- [pitfall] **Good**\n  - applies_to: `*.py`\n"
    )
    found = make_project({"a.py": "x = 1\n", ".lessons/a.md": lessons}).lessons_for("a.py")
    assert [lesson.title for lesson in found.lessons] == ["Good"]
    (warning,) = found.warnings
    assert warning.startswith(".lessons/a.md:2: the glob")


@pytest.mark.parametrize("anchor", ["app/", "app/a.py::f", "app/*.py"])
def test_a_warm_query_never_imports_pathspec(make_project, anchor):
    project = make_project({"app/a.py": "def f(): ...\n"})
    project.add_lesson("Mind this", applies_to=[anchor])
    time.sleep(0.05)  # no answer is cached that rests on a folder changed within the clock's last tick
    assert project.impact("f").lessons
    code = "import sys, codeintel; codeintel.Project(sys.argv[1]).impact('f'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, project.root], text=True).split()
    assert "pathspec" not in loaded
