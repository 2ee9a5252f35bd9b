"""Python: packages that setuptools installs under another name than their folder's."""

import pytest

MANIFESTS = {
    "pyproject.toml": """
        # file: pyproject.toml
        [tool.setuptools]
        package-dir = { shop = "code", "shop.tax" = "extras/vat", "acme.pay" = "./pay/", "" = "python" }""",
    "setup.cfg": """
        # file: setup.cfg
        [options]
        package_dir =
            shop = code
            shop.tax = extras/vat
            acme.pay = ./pay/
            = python""",
}


@pytest.mark.parametrize("manifest", MANIFESTS)
def test_imports_follow_package_dir(link, manifest):
    link(f"""{MANIFESTS[manifest]}
        # file: code/__init__.py
        # file: code/prices.py
        from .tax import rate
        def price():
            rate()  # calls: rate
        # file: extras/vat/__init__.py
        def rate(): ...
        # file: pay/cards.py
        def charge(): ...
        # file: python/loose.py
        def helper(): ...
        # file: app/main.py
        import acme.pay.cards
        import shop.tax
        from loose import helper
        from shop import prices
        from shop.prices import price
        from shopping.prices import price as foreign
        def main():
            price()  # calls: price
            prices.price()  # calls: price
            shop.tax.rate()  # calls: rate
            acme.pay.cards.charge()  # calls: charge
            helper()  # calls: helper
            foreign()  # calls: nothing
    """)


def test_a_project_may_be_its_own_package_and_does_not_hide_a_nearer_one(link):
    link("""
        # file: one/pyproject.toml
        [tool.setuptools.package-dir]
        shop = "."
        # file: one/__init__.py
        def first(): ...
        # file: one/main.py
        import shop
        def main():
            shop.first()  # calls: first
        # file: two/pyproject.toml
        tool.setuptools.package-dir = { broken
        # file: two/src/shop/__init__.py
        def second(): ...
        # file: two/run.py
        import shop
        def run():
            shop.second()  # calls: second
    """)


@pytest.mark.parametrize(
    ("manifest", "text"),
    [
        ("pytest.ini", "[pytest]\npythonpath = . code"),
        ("pytest.toml", '[pytest]\npythonpath = ["code"]'),
        ("setup.cfg", "[tool:pytest]\npythonpath =\n  code"),
        ("setup.py", 'setup(package_dir={"": "code"})'),
        ("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = "code"'),
        ("pyproject.toml", '[tool.setuptools.packages.find]\nwhere = ["code"]'),
        ("pyproject.toml", '[tool.hatch.build.targets.wheel]\npackages = ["code/shop"]'),
        ("pyproject.toml", '[tool.hatch.build]\nsources = ["code"]'),
        ("pyproject.toml", '[tool.poetry]\npackages = [{ include = "shop", from = "code" }]'),
        ("pyproject.toml", '[tool.uv.build-backend]\nmodule-root = "code"'),
    ],
)
def test_tools_name_the_folder_that_holds_packages(make_project, manifest, text):
    project = make_project(
        {
            manifest: "",
            "code/shop/prices.py": "def price(): ...\n",
            "other/shop/prices.py": "def price(): ...\n",
            "app/main.py": "from shop.prices import price\ndef main(): price()\n",
        }
    )
    assert not project.impact("code/shop/prices.py::price").affected
    (project.root / manifest).write_text(f"{text}\n")
    assert "app/main.py::main" in {each.id for each in project.impact("code/shop/prices.py::price").affected}


@pytest.mark.parametrize(
    "addition",
    [
        'sys.path.insert(0, "shop")',
        'sys.path.append(os.path.abspath(os.path.join(os.path.dirname(__file__), "..", "shop")))',
        'sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "shop"))',
        'ROOT = Path(__file__).parents[1]; sys.path[:0] = [f"{ROOT}/shop"]',
        'sys.path += [os.path.dirname(__file__) + "/../shop"]',
        'sys.path = [os.path.join(settings.BASE_DIR, "shop")] + sys.path',
        'site.addsitedir("../shop")',
    ],
)
def test_imports_follow_what_a_file_adds_to_sys_path(link, addition):
    link(f"""
        # file: shop/__init__.py
        # file: shop/db.py
        def query(): ...
        # file: depot/__init__.py
        # file: depot/db.py
        def query(): ...
        # file: jobs/nightly.py
        import site, sys
        {addition}
        from db import query
        query()  # calls: shop/db.py::query
    """)


def test_a_folder_that_another_file_adds_counts_until_it_is_taken_away(make_project):
    project = make_project("""
# file: shop/__init__.py
# file: shop/db.py
def query(): ...
# file: tests/conftest.py
import sys
sys.path.insert(0, "shop")
# file: tests/test_db.py
import db
def test_query(): db.query()
""")
    assert [each.id for each in project.impact("query").tests] == ["tests/test_db.py::test_query"]
    assert project.impact("query").affected
    (project.root / "tests/conftest.py").write_text('# sys.path.insert(0, "shop")\n')
    assert not project.impact("query").affected
