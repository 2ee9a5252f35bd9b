"""An index that comes from a CI cache is checked before it is used."""

import shutil

from codeintel import Project


def test_a_copy_of_an_application_s_index_is_used_as_it_is(app, tmp_path_factory):
    shop = app("""
        # file: urls.py
        from django.urls import path
        import views
        urlpatterns = [path("items/", views.items)]

        # file: views.py
        def items(request): ...
    """)
    assert shop.resources("route") == {"ANY /items/"}
    copy = shutil.copytree(shop.project.root, tmp_path_factory.mktemp("cache") / "shop")
    assert not Project(copy).index().rebuilt
