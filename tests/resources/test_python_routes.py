"""Routes and requests in Python's frameworks, and the tests that they select."""

DJANGO = """
# file: manage.py
# file: site_/urls.py
from django.contrib.auth.decorators import login_required
from django.urls import include, path, re_path
from rest_framework.routers import SimpleRouter
from shop import views

router = SimpleRouter(trailing_slash=False)
router.register("carts", views.Carts, basename="cart")
urlpatterns = [
    path("shop/", include("shop.urls", namespace="store")),
    re_path(r"^old/(?P<year>[0-9]{4})/(?:all/)?$", login_required(views.archive)),
]
urlpatterns += router.urls
for version in ("v1", "v2"):
    urlpatterns.append(path(f"{version}/ping", views.ping))
# file: shop/urls.py
from django.urls import path
from shop import views

app_name = "shop"
urlpatterns = [
    path("<int:pk>/", views.item, name="item"),
    path("sale/", views.Sale.as_view(), name="sale"),
]
# file: shop/views.py
from django.urls import reverse
from django.views import View
from rest_framework.decorators import action
from rest_framework.viewsets import ReadOnlyModelViewSet

def archive(request, year): ...
def ping(request): return sale_link()
def item(request, pk): ...
def sale_link(): return reverse("store:sale")

class Sale(View):
    def get(self, request): ...
    def post(self, request): ...

class Carts(ReadOnlyModelViewSet):
    lookup_field = "code"

    @action(detail=True, methods=["post"])
    def check_out(self, request, code): ...
# file: shop/test_views.py
from django.test import TestCase
from django.urls import reverse

class Base(TestCase):
    def fetch(self, url):
        return self.client.get(url)

class Tests(Base):
    def setUp(self):
        self.url = "/shop/%d/" % 3

    def test_item(self): self.client.get(self.url)
    def test_sale(self): self.fetch("/shop/sale/?page=2")
    def test_offer(self): self.client.post("/shop/sale/")
    def test_ping(self): self.fetch("/v2/ping")
    def test_computed(self): self.client.get(self.random_page())
    def test_by_hand(self): self.browse("/old/2020/")
    def test_nothing(self): ...
"""

FASTAPI = """
# file: api/settings.py
class Settings:
    PREFIX: str = "/api"

settings = Settings()
# file: api/users.py
from fastapi import APIRouter, Depends

def signed_in(): ...
router = APIRouter(prefix="/users", dependencies=[Depends(signed_in)])

@router.get("/me")
def me(): ...

@router.get("/{name}")
def one(name): ...
# file: api/main.py
from fastapi import FastAPI
from api import users
from api.settings import settings

def create():
    app = FastAPI()
    app.include_router(users.router, prefix=settings.PREFIX)

    @app.get("/health")
    def health(): ...

    return app
# file: tools/report.py
import requests

def call(method, path): return requests.request(method, "http://localhost:8000/api" + path)
def mine(): return call("GET", "/users/me")
def theirs(name): return call("GET", f"/users/{name}")
def elsewhere(): return requests.get("https://github.com/api/users/me")
"""
TESTS = """
# file: tests/test_api.py
from fastapi.testclient import TestClient
from api.main import create

def test_me(): TestClient(create()).get("/api/users/me")
def test_other(): TestClient(create()).get("/api/users/ada")
def test_health(): TestClient(create()).get("/health")
"""


def test_django_lists_are_mounted_however_they_are_put_together(app):
    assert app(DJANGO).resources("route") == {
        *("ANY /shop/{pk}/", "GET /shop/sale/", "POST /shop/sale/", "ANY /v1/ping", "ANY /v2/ping"),
        *("ANY /old/{year}/", "ANY /old/{year}/all/"),
        *("GET /carts", "GET /carts/{code}", "POST /carts/{code}/check_out"),
    }


def test_a_handler_selects_the_tests_that_request_it_and_those_that_may(app):
    shop = app(DJANGO)
    assert shop.tests("item") == {"Tests.test_item", "Tests.test_computed"}
    assert shop.tests("Sale.get") == {"Tests.test_sale", "Tests.test_computed"}
    assert shop.tests("archive") == {"Tests.test_by_hand", "Tests.test_computed"}


def test_a_link_is_affected_but_passes_on_only_a_change_to_the_route_itself(app):
    shop = app(DJANGO)
    assert "shop/views.py::sale_link" in shop.affected("Sale.post")
    assert "shop/views.py::ping" not in shop.affected("Sale.post")
    assert "Tests.test_ping" in shop.tests("route:POST /shop/sale/")


def test_a_request_belongs_to_the_caller_that_gives_the_path(app):
    api = app(FASTAPI)
    assert api.users("route:GET /api/users/me") == {"tools/report.py::mine"}
    assert api.users("GET /api/users/:id") == {"tools/report.py::theirs"}


def test_starting_the_application_does_not_select_a_test(app):
    api = app(FASTAPI + TESTS)
    assert api.tests("one") == {"test_other"}
    assert api.tests("create.health") == {"test_health"}
    assert {"test_me", "test_other"} <= api.tests("signed_in")


def test_where_no_request_is_understood_whatever_starts_the_application_is_selected(app):
    tests = "# file: tests/test_api.py\nfrom api.main import create\ndef test_all(): crawl(create())\n"
    assert app(FASTAPI + tests).tests("one") == {"test_all"}


def test_flask_takes_prefixes_names_and_classes(app):
    site = app("""
        # file: site.py
        from flask import Blueprint, Flask, url_for
        from flask.views import MethodView

        blog = Blueprint("blog", __name__, url_prefix="/unused")

        @blog.route("/<path:slug>", methods=("GET", "PUT"))
        def post(slug): ...

        class Feed(MethodView):
            def get(self): return url_for("blog.post", slug="a")

        app = Flask(__name__)
        app.register_blueprint(blog, url_prefix="/posts")
        app.add_url_rule("/feed", view_func=Feed.as_view("feed"))
    """)
    assert site.resources("route") == {"GET /posts/{slug...}", "PUT /posts/{slug...}", "GET /feed"}
    assert site.users("GET /posts/2020/hello") == {"site.py::Feed.get"}
    assert "site.py::Feed.get" in site.used_by("/feed")


def test_a_name_that_no_route_is_seen_to_have_may_be_any_route_s(app):
    shop = app(DJANGO + '    def test_named(self): self.client.get(reverse("other:item"))\n')
    assert "Tests.test_named" in shop.tests("item")


def test_a_table_of_urls_selects_only_the_tests_that_use_each(app):
    api = app(
        FASTAPI
        + '''
# file: tests/urls.py
ME = "/api/users/me"
"""`/api/users/me`"""
UNUSED = "/api/users/me"
# file: tests/test_api.py
from tests import urls

def test_me(client): client.get(urls.ME)
def test_health(client): client.get("/health")
'''
    )
    assert api.tests("users.me") == {"test_me"}


def test_the_views_that_an_admin_adds_lie_under_its_site(app):
    site = app("""
# file: shop/admin.py
from django.contrib import admin
from django.db import models
from django.urls import path, reverse

def tasks(request): ...
def export(request): ...
def link(): return reverse("admin:tasks")
class Order(models.Model): ...

class Site(admin.AdminSite):
    def get_urls(self):
        own = [path("tasks/", self.admin_view(tasks), name="tasks")]
        return own + super().get_urls()

class OrderAdmin(admin.ModelAdmin):
    def get_urls(self):
        return [path("export/", export), *super().get_urls()]

staff = Site()
staff.register(Order, OrderAdmin)
# file: shop/urls.py
from django.urls import path
from shop.admin import staff
urlpatterns = [path("staff/", staff.urls)]
""")
    assert site.resources("route") == {"ANY /staff/", "ANY /staff/tasks/", "ANY /staff/{app}/order/export/"}
    assert site.users("route:ANY /staff/tasks/") == {"shop/admin.py::link"}


def test_a_final_slash_tells_a_route_below_a_clients_base_from_a_page(app):
    site = app("""
# file: urls.py
from django.urls import path
def page(request): ...
def tags(request): ...
urlpatterns = [
    path("tags", page),
    path("api/tags/", tags),
]
# file: api.js
export function tags() { return fetch(`${document.body.dataset.baseUrl}tags/?limit=9`); }
export function page() { return fetch(`${document.body.dataset.baseUrl}tags`); }
""")
    assert site.users("route:ANY /api/tags/") == {"api.js::tags"}
    assert site.broken_by("urls.py", "api/tags/", "api/labels/") == {"api.js::tags"}
    assert site.broken_by("urls.py", '"tags"', '"labels"') == {"api.js::page"}
