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
