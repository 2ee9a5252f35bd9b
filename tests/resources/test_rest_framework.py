"""What Django REST framework runs for a route."""

import pytest
from support.repositories import edit

API = """
# file: manage.py
# file: shop/serializers.py
from rest_framework import serializers

class Price(serializers.Field):
    def to_representation(self, value): ...
    def to_internal_value(self, data): ...

class OrderSerializer(serializers.ModelSerializer):
    total = Price()
    def create(self, data): ...
    def update(self, order, data): ...
    def validate_total(self, value): ...

class NoteSerializer(serializers.Serializer):
    def create(self, data): ...
# file: shop/urls.py
from django.urls import path
from rest_framework import generics, routers, viewsets
from rest_framework.decorators import action
from shop.serializers import NoteSerializer, OrderSerializer

class Orders(viewsets.ModelViewSet):
    serializer_class = OrderSerializer
    def perform_destroy(self, order): ...
    @action(detail=False)
    def recent(self, request): return self.list(request)
    @action(detail=False, methods=["post"])
    def ping(self, request): ...

class Notes(generics.CreateAPIView):
    def get_serializer_class(self): return NoteSerializer

def load(request): NoteSerializer(data=request.POST).save()

router = routers.SimpleRouter(trailing_slash=False)
router.register("orders", Orders, basename="order")
urlpatterns = [path("notes", Notes.as_view()), path("load", load), *router.urls]
# file: shop/test_api.py
from django.test import TestCase

class Tests(TestCase):
    def test_order(self): self.client.post("/orders")
    def test_note(self): self.client.post("/notes")
    def test_load(self): self.client.post("/load")
    def test_model(self): self.model.objects.create()
"""
WRITING = {"POST /orders", "PUT /orders/{pk}", "PATCH /orders/{pk}"}


@pytest.mark.parametrize(
    ("hook", "routes"),
    [
        ("OrderSerializer.create", {"POST /orders"}),
        ("OrderSerializer.update", WRITING - {"POST /orders"}),
        ("OrderSerializer.validate_total", WRITING),
        ("Price.to_internal_value", WRITING),
        ("Price.to_representation", {*WRITING, "GET /orders", "GET /orders/{pk}", "GET /orders/recent"}),
        ("Orders.perform_destroy", {"DELETE /orders/{pk}"}),
        ("NoteSerializer.create", {"ANY /notes"}),
    ],
)
def test_a_route_runs_the_hooks_of_its_action(app, hook, routes):
    assert app(API).users(hook) == {f"route:{each}" for each in routes}


def test_a_hook_selects_the_tests_of_whatever_has_its_class_and_not_of_its_namesakes(app):
    api = app(API)
    assert api.tests("OrderSerializer.create") == {"Tests.test_order"}
    assert api.tests("NoteSerializer.create") == {"Tests.test_note", "Tests.test_load"}


def test_the_routes_of_a_moved_view_set_are_each_renamed(app):
    project = app(API).project
    edit(project, "shop/urls.py", '"orders"', '"sales"')
    changes = [each for each in project.impact_of_diff().changes if each.kind == "route"]
    assert {each.change for each in changes} == {"renamed"}
    assert all(each.id == each.old_id.replace("orders", "sales") for each in changes)
