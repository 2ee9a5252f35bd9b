import pytest

from codeintel.analysis.targets import AmbiguousTargetError, UnknownTargetError, resolve

FILES = {
    "src/shop/__init__.py": "",
    "src/shop/store.py": """\
import os

class Store:
    def get(self):
        def inner():
            return 1
        return inner()

    def put(self): ...

def get(): ...
""",
    "src/shop/cart.py": "def checkout(): ...\ndef tools(): ...\n",
    "tools/cart.py": "def café(): ...\n",
    "notes.txt": "not code\n",
}
STORE = "src/shop/store.py"


@pytest.fixture
def named(make_project):
    project = make_project(FILES)

    def named(text):
        with project.graph() as graph:
            found = resolve(graph, project.root, text.format(root=project.root))
        return [symbol.id for symbol in found.symbols]

    return named


def test_every_way_to_name_a_symbol(named):
    for text in (
        f"{STORE}::Store.get",
        "Store.get",
        "Store.get()",
        "Store::get",
        "store.Store.get",
        "shop.store.Store.get",
        "shop.Store.get",
        "store.py::Store::get",
        f"./{STORE}::Store.get",
        f"{STORE}:4",
        f"{STORE}:7:16",
        "src\\shop\\store.py:7",
    ):
        assert named(text) == [f"{STORE}::Store.get"], text
    assert named("café") == ["tools/cart.py::café"]


def test_every_way_to_name_a_file_or_folder(named):
    for text in (STORE, "store.py", "shop/store.py", "shop.store", "{root}/" + STORE):
        assert named(text) == [STORE], text
    for text in ("src/shop", "src/shop/", "shop"):
        assert named(text) == ["src/shop/__init__.py", "src/shop/cart.py", STORE], text


def test_a_path_may_start_at_the_working_directory(named, tmp_path, monkeypatch):
    monkeypatch.chdir(next(tmp_path.rglob("tools")))
    assert named("cart.py") == named(".") == ["tools/cart.py"]


def test_a_full_id_wins_over_a_tail(named):
    assert named(f"{STORE}::get") == [f"{STORE}::get"]


def test_a_range_names_the_innermost_definitions_but_not_the_space_between(named):
    assert named(f"{STORE}:7-9") == [f"{STORE}::Store.get", f"{STORE}::Store.put"]
    assert named(f"{STORE}:1") == [STORE]


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        ("get", [f"{STORE}::Store.get", f"{STORE}::get"]),
        ("cart.py", ["src/shop/cart.py", "tools/cart.py"]),
        ("tools", ["tools/", "src/shop/cart.py::tools"]),
    ],
)
def test_an_ambiguous_target_lists_candidates_that_each_resolve(named, text, candidates):
    with pytest.raises(AmbiguousTargetError) as raised:
        named(text)
    assert raised.value.candidates == candidates
    assert all(named(candidate) for candidate in candidates)


def test_an_unknown_target_suggests_near_names(named):
    for text, nearest in (("chekout", "src/shop/cart.py::checkout"), ("shop/stor.py", STORE)):
        with pytest.raises(UnknownTargetError) as raised:
            named(text)
        assert raised.value.candidates[0] == nearest


def test_bad_targets_say_why(named):
    for text, cause in (
        (" ", "empty"),
        ("notes.txt", "no indexed code"),
        (f"{STORE}:99", "has lines 1-"),
        (f"{STORE}:9-3", "not a range"),
        (f"{STORE}::", "no symbol"),
        ("../elsewhere.py", "no symbol"),
        ("a\0b\udcff", "no symbol"),
        ("x" * 5000, "no symbol"),
    ):
        with pytest.raises(UnknownTargetError, match=cause):
            named(text)
