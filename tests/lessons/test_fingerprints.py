from support.repositories import write_files

LOCKS = (
    "import os\n\nclass Lock:\n    def acquire(self, path, wait=True):\n        return os.open(path, 0o2)\n"
)


def test_stored_fingerprints_do_not_change(make_project):
    """They are in users' tracked files, where another value would mark every lesson as changed."""
    project = make_project({"locks.py": LOCKS})
    project.add_lesson("Resolve first", applies_to=["Lock.acquire", "Lock", "locks.py"])
    (file,) = (project.root / ".lessons").glob("*.md")
    assert file.read_text(encoding="utf-8").splitlines()[1:4] == [
        "  - applies_to: locks.py::Lock.acquire <!-- code:0d8556b9 -->",
        "  - applies_to: locks.py::Lock <!-- code:08393722 -->",
        "  - applies_to: locks.py <!-- code:7ff356e2 -->",
    ]


def test_review_asks_once_about_a_lesson_with_several_changed_anchors(make_project):
    project = make_project({"locks.py": LOCKS})
    project.add_lesson("Resolve first", applies_to=["Lock.acquire", "locks.py"])
    write_files(project.root, {"locks.py": LOCKS.replace("0o2", "0o4")})
    (item,) = project.review_lessons().items
    assert item.message.startswith("locks.py::Lock.acquire, locks.py have changed")
