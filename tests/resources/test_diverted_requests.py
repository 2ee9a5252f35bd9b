"""A request that loses its route in a diff, and still fits another."""

import pytest
from support.repositories import edit

from codeintel import Project

SERVER = """
from flask import Flask
app = Flask(__name__)

@app.get("/api/tags")
def tags(): return []
@app.get("/tags")
def page(): return ""
@app.get("/users/me")
def me(): return 1
@app.get("/users/<name>")
def user(name): return name
@app.get("/items/<key>")
def item(key): return 2
@app.get("/items/new")
def new_item(): return 3
def root(): return 4
def other(): return 5
def set_up():
    app.add_url_rule("/users/root", view_func=root)
"""
CLIENT = """
import os, requests
def tags(): requests.get(os.environ["URL"] + "/api/tags")
def me(): requests.get(os.environ["URL"] + "/users/me")
def root(): requests.get(os.environ["URL"] + "/users/root")
def item(key): requests.get(os.environ["URL"] + f"/items/{key}")
"""


@pytest.fixture
def site(app):
    return app({"app.py": SERVER, "client.py": CLIENT})


@pytest.mark.parametrize(
    ("old", "new", "client"),
    [
        ("/api/tags", "/api/labels", "tags"),
        ('@app.get("/api/tags")\n', "", "tags"),
        ("/api/tags", "/tags", "tags"),
        ("/users/me", "/users/self", "me"),
        ('@app.get("/users/me")\n', "", "me"),
        ("/items/<key>", "/things/<key>", "item"),
        ('app.add_url_rule("/users/root", view_func=root)', "pass", "root"),
    ],
)
def test_a_weaker_match_does_not_save_a_request(site, old, new, client):
    assert site.broken_by("app.py", old, new) == {f"client.py::{client}"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"/api/tags"', '"/v1/api/tags"'),  # the client's base may hold the prefix
        ('"/api/tags"', '"/api/<kind>"'),
        ('"/tags"', '"/labels"'),
        (
            '@app.get("/users/me")\ndef me(): return 1\n'
            '@app.get("/users/<name>")\ndef user(name): return name',
            '@app.get("/users/<name>")\ndef user(name): return 1 if name == "me" else name',
        ),
        ('.get("/items/<key>")\n', '.get("/items/a")\ndef a(): ...\n@app.get("/items/b")\n'),
    ],
)
def test_a_request_that_may_well_be_served_is_not_broken(site, old, new):
    assert not site.broken_by("app.py", old, new)


def test_a_view_may_leave_a_method_to_its_base(app):
    urls = """
from django.urls import path
from django.views.generic import ListView
class Tags(ListView):
    model = None
    def get(self, request): ...
urlpatterns = [path("api/tags", Tags.as_view())]
"""
    site = app({"urls.py": urls, "client.py": CLIENT})
    assert not site.broken_by("urls.py", "    def get(self, request): ...\n", "")


def test_the_gate_fails_for_a_client_in_another_repository(repository):
    ours, theirs = repository({"app.py": SERVER}), repository({"client.py": CLIENT})
    project = Project(ours.root, repositories=[theirs.root])
    edit(project, "app.py", "/api/tags", "/api/labels")
    assert [(row.id, row.reason) for row in project.impact_of_diff().broken] == [
        ("client.py::tags", "requests `GET /api/tags`, which is now `GET /api/labels`")
    ]
    assert not project.check(diff="HEAD").passed
