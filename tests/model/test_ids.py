import pytest

from codeintel.model import ids


@pytest.mark.parametrize(
    ("symbol_id", "key", "name", "holder"),
    [
        ("a.b/c.py", "", "", "a.b/c.py"),
        ("a.b/c.py::f", "f", "f", "a.b/c.py"),
        ("a.b/c.py::A.get#2", "A.get#2", "get", "a.b/c.py::A"),
        ("a.b/c.py::A.#secret", "A.#secret", "#secret", "a.b/c.py::A"),
        ("a.b/c.py::A.#secret#2", "A.#secret#2", "#secret", "a.b/c.py::A"),
    ],
)
def test_the_parts_of_an_id(symbol_id, key, name, holder):
    assert ids.split(symbol_id) == (ids.path_of(symbol_id), ids.key_of(symbol_id)) == ("a.b/c.py", key)
    assert ids.join("a.b/c.py", key) == symbol_id
    assert (ids.name_of(symbol_id), ids.holder_of(symbol_id)) == (name, holder)
    assert ids.short(symbol_id) == (key or symbol_id)


def test_holders_run_outward_and_stop_before_the_file():
    assert ids.with_holders("a.py::A.f.g#2") == ["a.py::A.f.g#2", "a.py::A.f", "a.py::A"]
    assert ids.with_holders("a.py") == []


def test_a_longer_name_is_not_within_a_shorter_one():
    candidates = ["a.py", "a.py::A", "a.py::A#2", "a.py::A.f", "a.py::AB", "a.py.orig", "b.py::A"]
    assert [each for each in candidates if ids.is_within(each, "a.py::A")] == candidates[1:4]
    assert [each for each in candidates if ids.is_within(each, "a.py")] == candidates[:5]
