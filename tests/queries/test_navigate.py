import pytest

SHOP = """\
class Store:
    def __init__(self): ...
    def get(self): ...

class Cache(Store):
    def get(self):
        return decode()

def decode(): ...

def fetch(store: Store):
    store.get()
    store.get()

def main():
    fetch(Store())

DEFAULT = Store()

class Shelf:
    def get(self): ...

def blind(thing):
    thing.get()
"""


@pytest.fixture
def shop(make_project):
    return make_project({"shop.py": SHOP, "tests/test_store.py": "def test_get(): ...\n"})


def sites(rows):
    return {row.id.partition("::")[2]: [(site.kind, site.line) for site in row.sites] for row in rows}


def test_callers_come_with_their_sites_and_possible_ones_apart(shop):
    result = shop.callers("Store.get")
    assert sites(result.callers) == {"Cache.get": [("overrides", 6)], "fetch": [("calls", 12), ("calls", 13)]}
    assert [(use.id, use.line) for use in result.possible] == [("shop.py::blind", 24)]


def test_a_constructor_is_called_where_its_class_is_and_an_initialiser_is_shown_once(shop):
    assert sites(shop.callers("Store.__init__").callers) == {
        "main": [("calls", 16)],
        "DEFAULT": [("calls", 18)],
    }


def test_callees_list_what_is_unresolved(shop):
    assert sites(shop.callees("main").callees)["fetch"] == [("calls", 16)]
    assert [use.name for use in shop.callees("blind").unresolved] == ["get"]


def test_a_path_runs_through_an_override(shop):
    steps = shop.path("main", "decode").steps
    assert [(step.id.partition("::")[2], step.site and step.site.line) for step in steps] == [
        ("main", 16),
        ("fetch", 12),
        ("Cache.get", 7),
        ("decode", None),
    ]


def test_no_path_tells_of_one_the_other_way(shop):
    chain = shop.path("decode", "main")
    assert (chain.steps, chain.reverse_exists) == ([], True)


def test_find_ranks_exact_names_before_partial_ones(shop):
    def found(text, **options):
        return [match.qualname or match.path for match in shop.find(text, **options).symbols]

    assert found("GET") == ["Cache.get", "Shelf.get", "Store.get", "test_get"]
    assert found("shelf.get") == found("shop.py::Shelf.get") == ["Shelf.get"]
    assert found("store") == ["Store", "tests/test_store.py"]
    assert found("de*", kind="function") == ["decode"]
    assert shop.find("get", limit=1).omitted == 3
    assert shop.find("decdoe").suggestions == ["shop.py::decode"]


def test_export_gives_possible_edges_only_on_request(shop):
    def guesses(graph):
        return {(edge.source, edge.target) for edge in graph.edges if edge.confidence == "possible"}

    assert guesses(shop.export()) == set()
    assert guesses(shop.export(possible=True)) >= {
        ("shop.py::blind", f"shop.py::{owner}.get") for owner in ("Store", "Cache", "Shelf")
    }
