import pytest

from shop.app import create_app
from shop.store import Store


@pytest.fixture
def store():
    store = Store(":memory:")
    store.add_item("Teapot", 2500, 3)
    store.add_item("Cup", 500, 12)
    return store


@pytest.fixture
def client(store):
    app = create_app()
    app.extensions["store"] = store
    return app.test_client()
