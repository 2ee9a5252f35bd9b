"""A small web application: routes, a template, a client in another language and tests."""

SHOP = """
# file: shop/app.py
import os
from flask import Flask, render_template, url_for

app = Flask(__name__)
BASE = "/api"

@app.get(BASE + "/items/<int:item>")
def item(item):
    return {"id": item, "currency": os.environ["CURRENCY"]}

@app.get("/about")
def about():
    return render_template("about.html")

def health():
    return url_for("about")

def wire():
    app.add_url_rule("/health", view_func=health)
# file: shop/templates/about.html
<p>About</p>
<a href="{{ url_for('item', item=1) }}">Our first item</a>
# file: shop/templates/unseen.html
<p>Rendered by a library</p>
# file: web/items.js
export function load(id) { return fetch(`/api/items/${id}`) }
export function typo() { return fetch("/api/itmes") }
# file: tests/test_shop.py
from shop.app import app

def test_item():
    app.test_client().get("/api/items/1")

def test_about():
    app.test_client().get("/about")

def test_health():
    app.test_client().get("/health")
# file: README.md
Try `curl http://localhost/api/items/7`.
# file: docs/setup.md
Set CURRENCY. /old/api/items/7 has gone, and so has /api/items/7/reviews.
# file: tests/test_sums.py
def test_sum():
    assert 1 + 1 == 2
"""
ITEM = "route:GET /api/items/{item}"
