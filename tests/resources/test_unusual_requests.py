"""Tests that get to a handler in ways that no description of a client names."""

import pytest

DJANGO = """
# file: manage.py
# file: shop/urls.py
from django.urls import path
from shop import views

urlpatterns = [
    path("a/", views.A.as_view()),
    path("b/", views.b),
    path("b/<x>/", views.named),
    path("b/1/c/", views.c),
]
# file: shop/views.py
from django.views import View

class A(View):
    def get(self, request): ...

def b(request): ...
def c(request): ...
def named(request, x): ...
# file: shop/test_views.py
import urllib.request
from django.test import TestCase
from django.urls import resolve
from shop import urls, views

class Tests(TestCase):
    def test_plain(self):
        self.client.get("/a/")

    def test_other(self):
        self.client.get("/b/")

    def test_odd(self):
        ODD
"""
WAYS = [
    'getattr(self.client, "get")(self.where())',
    'resolve("/a/").func(None)',
    "[each.callback(None) for each in urls.urlpatterns]",
    'self.client.get("https://shop.acme.com/a/")',
    'urllib.request.urlopen(self.live_server_url + "/a/")',
    "self.visitor.get(self.item_url)",
    "self.visitor.post(self.where())",
    "views.A.as_view()(None)",
]


@pytest.mark.parametrize("way", WAYS)
def test_a_test_is_selected_however_it_gets_to_a_view(app, way):
    assert app(DJANGO.replace("ODD", way)).tests("A.get") == {"Tests.test_plain", "Tests.test_odd"}


def test_a_lookup_by_key_is_no_request(app):
    assert app(DJANGO.replace("ODD", "self.seen.get(self.key)")).tests("A.get") == {"Tests.test_plain"}


@pytest.mark.parametrize(
    "cases",
    ['"tail", ["x", "1/c"]', '"code, tail", [(1, "x"), pytest.param(2, "1/c", id="deep")]'],
)
def test_a_parametrised_path_stands_for_each_of_its_values(app, cases):
    test = (
        f'@pytest.mark.parametrize({cases})\ndef test_each(client, code, tail): client.get(f"/b/{{tail}}/")'
    )
    shop = app(DJANGO.replace("ODD", "pass") + f"# file: shop/test_each.py\nimport pytest\n{test}\n")
    assert shop.tests("views.c") == shop.tests("views.named") == {"test_each"}
    assert shop.tests("A.get") == {"Tests.test_plain"}


def test_fastapi_follows_redirects_and_lists_its_routes(app):
    api = app("""
# file: main.py
from fastapi import FastAPI
from fastapi.responses import RedirectResponse
app = FastAPI()

@app.get("/old")
def old(): return RedirectResponse("/new")
@app.get("/new")
def new(): ...
@app.get("/other")
def other(): ...
# file: test_main.py
from main import app
def test_old(client): client.get("/old")
def test_other(client): client.get("/other")
def test_schema(): app.openapi()
def test_routes(): assert app.routes
""")
    assert api.tests("main.new") == {"test_old", "test_schema", "test_routes"}


def test_express_guards_with_a_wildcard_and_requests_by_a_computed_method(app):
    start = 'const request = require("supertest");\nconst app = require("./app");\n'
    api = app(f"""
# file: users.js
const router = require("express").Router();
function list(req, res) {{}}
router.get("/", list);
module.exports = router;
# file: app.js
const app = require("express")();
function audit(req, res, next) {{ next(); }}
app.all("/api/*", audit);
app.use("/api/users", require("./users"));
app.get("/other", (req, res) => res.end());
module.exports = app;
# file: list.test.js
{start}test("a", () => request(app).get("/api/users"));
# file: other.test.js
{start}test("a", () => request(app).get("/other"));
# file: table.test.js
{start}test.each(cases)("a", (method, where) => request(app)[method](where));
""")
    assert api.tests("audit") == api.tests("list") == {"list.test.js", "table.test.js"}
