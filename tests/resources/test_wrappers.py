"""The wrappers that users describe in their settings."""

import pytest

from codeintel.model.settings import Settings, SettingsError

CODE = """
# file: app/kit.py
import requests
from library import encode

def api_get(path): return requests.get(encode(path))
def serve(path, handler): ...
# file: app/server.py
from app.kit import serve
from platform_ import bus, define, make_table

def show(): ...
def wipe(): ...
serve("/items/{id}", show)
serve("/wipe", handler=wipe)
TIMEOUT = define("mail.timeout", 1)
make_table("orders")

@bus.listen("paid")
def thank(): ...
# file: app/pages/home.jinja
Hello
# file: app/use.py
from app import kit
from platform_ import bus, option, page, rows, run, secret

def load(): return kit.api_get("/items/1")
def other(client): return client.api_get("/wipe")
def pay(): bus.tell(topic="paid")
def wait(): return option("timeout")
def token(): return secret("TOKEN")
def orders(): return rows("orders")
def total(): return run(text="SELECT total FROM orders")
def home(): return page("home")
# file: tests/test_use.py
from app import use

def test_load(): use.load()
"""

SETTINGS = """
wrappers = [
    {call = "app.kit.api_get", uses = "route", method = "get", prefix = "/api"},
    {call = "serve", provides = "route", prefix = "/api"},
    {call = "bus.listen", provides = "message"},
    {call = "platform_.bus.tell", uses = "message", argument = "topic"},
    {call = "define", provides = "setting"},
    {call = "option", uses = "setting", prefix = "mail."},
    {call = "secret", uses = "env", prefix = "APP_"},
    {call = "make_table", provides = "table"},
    {call = "run", uses = "sql", argument = "text"},
    {call = "rows", uses = "table"},
    {call = "page", uses = "template", prefix = "pages/"},
]
"""


def test_each_kind_is_linked_once_the_settings_describe_it(app):
    shop = app(CODE)
    assert not shop.resources("route")
    settings = shop.project.root / "codeintel.toml"
    settings.write_text(SETTINGS)
    used = {
        "load": "route:ANY /api/items/{id}",
        "pay": "message:paid",
        "wait": "setting:mail.timeout",
        "token": "env:APP_TOKEN",
        "home": "app/pages/home.jinja",
    }
    for user, resource in used.items():
        assert shop.users(resource) == {f"app/use.py::{user}"}
    assert shop.users("table:orders") == {"app/use.py::orders", "app/use.py::total"}
    assert "app/use.py::pay" in shop.affected("thank")
    assert not shop.users("route:ANY /api/wipe")
    assert (shop.tests("show"), shop.tests("wipe")) == ({"test_load"}, set())
    settings.unlink()
    assert not shop.resources("route")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('uses = "env"', "`call` must name a function"),
        ('call = "get("\nuses = "env"', "`call` must name a function"),
        ('call = "get"', "`get` needs either `uses` or `provides`"),
        ('call = "get"\nuses = "routes"', "`wrappers.uses` must be one of 'route', "),
        ('call = "get"\nuses = "env"\nargument = -1', "needs a position from 0"),
        ('call = "get"\nuses = "env"\nmethod = "GET"', "which only a route has"),
        ('call = "get"\nuses = "route"\nmethod = "FETCH"', "needs one of GET, "),
        ('call = "get"\nuses = "route"\nhandler = 1', "provides no route or message"),
        ('call = "get"\nuse = "route"', "did you mean `wrappers.uses`"),
    ],
)
def test_a_bad_entry_is_named(entry, message):
    with pytest.raises(SettingsError, match=message):
        Settings.from_text(f"[[wrappers]]\n{entry}")
