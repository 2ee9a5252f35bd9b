"""Django's and Jinja's templates in the graph, and the tests that they select."""

import pytest

DJANGO = """
# file: manage.py
# file: shop/urls.py
from django.urls import path
from shop import views

urlpatterns = [
    path("cart/", views.cart, name="cart"),
    path("about/", views.about, name="about"),
    path("books/", views.Books.as_view()),
]
# file: shop/models.py
from django.db import models

class Cart(models.Model):
    def total(self): ...
    def remind(self):
        from shop.mail import reminder
        reminder()

class Book(models.Model):
    def total(self): ...
    def blurb(self): ...
    def rating(self): ...
# file: shop/mail.py
from django.template.loader import render_to_string as render

def compose(name): return render(f"mail/{name}-subject.txt")
def welcome(): return compose("welcome")
def reminder(): return compose("reminder")
def any_icon(icon): return render(f"icons/{icon.kind}.svg")
# file: shop/views.py
from django.shortcuts import render
from django.views.generic import ListView
from shop.models import Book, Cart

def cart(request): return render(request, "shop/cart.html", {"held": Cart()})
def about(request): return render(request, template_name="about.html")
def nag(): Cart().remind()

class Books(ListView):
    model = Book
# file: shop/templatetags/money.py
from django import template

register = template.Library()

@register.filter("euros")
def to_euros(value): ...

@register.inclusion_tag("shop/badge.html")
def badge(): ...

def shout(value): ...
register.filter("loud", shout)
# file: blog/templatetags/prices.py
from django import template

register = template.Library()

@register.filter
def euros(value): ...
# file: shop/templates/base.html
<a href="{% url 'about' %}">{% block main %}{% endblock %}
# file: shop/templates/about.html
Our total, in euros, has a rating.
# file: shop/templates/admin/about.html
{% include "admin/help.html" %}
# file: shop/templates/admin/help.html
# file: shop/templates/shop/cart.html
{% extends "base.html" %}{% load money %}{% include "./row.html" %}{% badge %}{{ "a"|loud }}
# file: shop/templates/shop/row.html
{% load money %}{{ held.total|euros }} {{ stranger.blurb }}
# file: shop/templates/shop/badge.html
{% include "admin/help.html" %}
# file: shop/templates/shop/book_list.html
{% for each in object_list %}{{ each.total }}{% endfor %}
# file: shop/templates/mail/welcome-subject.txt
# file: shop/templates/mail/reminder-subject.txt
# file: shop/templates/icons/new.svg
# file: shop/test_shop.py
from django.test import TestCase
from shop import mail, views
from shop.models import Cart

class ShopTests(TestCase):
    def test_cart(self): self.client.get("/cart/")
    def test_about(self): self.client.get("/about/")
    def test_books(self): self.client.get("/books/")
    def test_welcome(self): mail.welcome()
    def test_reminder(self): views.nag()
    def test_new_cart(self): Cart()
    def test_inline(self): Template("{% load money %}{{ 1|euros }}")
"""
T = "shop/templates/"


def names(tests):
    return {each.removeprefix("ShopTests.test_") for each in tests}


def test_code_depends_on_the_templates_that_it_renders(app):
    shop = app(DJANGO)
    assert shop.users(T + "about.html") == {"shop/views.py::about"}
    assert shop.users(T + "admin/about.html") == set()
    assert shop.users(T + "shop/book_list.html") == {"shop/views.py::Books"}
    assert shop.users(T + "shop/badge.html") == {"shop/templatetags/money.py::badge"}
    assert shop.users(T + "mail/welcome-subject.txt") == {"shop/mail.py::welcome"}
    assert shop.users(T + "icons/new.svg") == {"shop/mail.py::any_icon"}


def test_a_template_depends_on_what_it_uses_and_not_on_namesakes(app):
    shop = app(DJANGO)
    assert shop.used_by(T + "shop/cart.html") == {
        *(T + "base.html", T + "shop/row.html", "shop/templatetags/money.py"),
        *("shop/templatetags/money.py::badge", "shop/templatetags/money.py::shout"),
    }
    assert shop.users("to_euros") == {T + "shop/row.html", "shop/test_shop.py::ShopTests.test_inline"}
    assert shop.users("Cart.total") == {T + "shop/row.html"}
    assert shop.users("blog/templatetags/prices.py::euros") == set()
    assert shop.users("Book.total") == {T + "shop/book_list.html"}
    assert [each.id for each in shop.project.impact("Book.blurb").possible] == [T + "shop/row.html"]
    assert T + "base.html" in shop.affected("shop/views.py::about")


@pytest.mark.parametrize(
    ("target", "tests"),
    [
        (T + "base.html", {"cart"}),
        (T + "shop/book_list.html", {"books"}),
        (T + "mail/reminder-subject.txt", {"reminder"}),
        ("to_euros", {"cart", "inline"}),
    ],
)
def test_a_rendered_template_selects_the_tests_of_its_renderers(app, target, tests):
    assert names(app(DJANGO).tests(target)) == tests


@pytest.mark.parametrize("template", ["admin/about.html", "admin/help.html"])
def test_a_template_that_a_library_may_render_selects_every_test(app, template):
    assert len(app(DJANGO).tests(T + template)) == 7


FLASK = """
# file: web.py
from flask import Flask, render_template

app = Flask(__name__)

class Shelf:
    def size(self): ...

def title_case(text): ...
def year(): ...
def only_in_text(): ...
def in_no_template(): ...

app.jinja_env.filters["titled"] = title_case
app.jinja_env.globals.update(now=year)

@app.template_test("odd_one")
def is_odd(value): ...

def shelf(): return render_template("shelf.html", it=Shelf())
def plain(): return render_template("plain.html")
def broken(): return render_template("broken.html")
def chosen(page): return render_template(page.template)
# file: templates/shelf.html
{% import "macros.html" as m %}{{ it.size()|titled }}{% if now() is odd_one %}{% endif %}
# file: templates/macros.html
# file: templates/plain.html
{{ things|map(attribute="only_in_text") }}
# file: templates/broken.html
{{ ) }}
# file: test_web.py
import web

def test_shelf(): web.shelf()
def test_plain(): web.plain()
def test_broken(): web.broken()
def test_chosen(page): web.chosen(page)
def test_nothing(): ...
"""


def test_jinja_finds_what_an_environment_is_given(app):
    assert app(FLASK).used_by("templates/shelf.html") == {
        "templates/macros.html",
        *(f"web.py::{name}" for name in ("Shelf.size", "title_case", "year", "is_odd")),
    }


def test_a_computed_name_and_an_unreadable_template_may_lead_to_any_template(app):
    assert app(FLASK).tests("templates/macros.html") == {"test_shelf", "test_chosen", "test_broken"}


def test_a_name_in_a_template_selects_that_templates_tests(app):
    web = app(FLASK)
    assert {"test_plain"} <= web.tests("only_in_text") <= {"test_plain", "test_chosen", "test_broken"}
    assert web.tests("in_no_template") == set()
    dead = {each.name for each in web.project.dead().dead}
    assert "in_no_template" in dead
    assert "only_in_text" not in dead


def test_starlette_takes_the_request_first_or_not_at_all(app):
    api = app(
        {
            "api.py": """
from fastapi.templating import Jinja2Templates

pages = Jinja2Templates(directory="views")

def new(request): return pages.TemplateResponse(request, "a.html")
def old(request): return pages.TemplateResponse("b.html", {"request": request})
""",
            "views/a.html": "",
            "views/b.html": "",
        }
    )
    assert (api.users("views/a.html"), api.users("views/b.html")) == ({"api.py::new"}, {"api.py::old"})


@pytest.mark.parametrize(
    ("path", "old", "new", "broken"),
    [
        ("shop/templatetags/money.py", '"loud"', '"noisy"', {T + "shop/cart.html"}),
        (
            "shop/models.py",
            "total(self): ...\n    def remind",
            "sum(self): ...\n    def remind",
            {T + "shop/row.html"},
        ),
        ("shop/urls.py", 'name="about"', 'name="us"', {T + "base.html"}),
    ],
)
def test_taking_away_what_a_template_uses_breaks_it(app, path, old, new, broken):
    assert app(DJANGO).broken_by(path, old, new) == broken


def test_deleting_a_template_breaks_its_users_though_a_namesake_stays(app):
    shop = app(DJANGO)
    (shop.project.root / T / "about.html").unlink()
    assert {each.id for each in shop.project.impact_of_diff().broken} == {"shop/views.py::about"}


def test_a_template_full_of_unclosed_tags_is_left_unread(app):
    web = app(FLASK.replace("{{ ) }}", "<a " * 100_000))
    assert "test_broken" in web.tests("templates/macros.html")
