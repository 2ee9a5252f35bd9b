import os

from flask import Flask

from shop import api, pages
from shop.prices import format_price
from shop.store import Store


def create_app():
    app = Flask(__name__)
    app.extensions["store"] = Store(os.environ.get("SHOP_DATABASE", ":memory:"))
    app.add_template_filter(format_price, "price")
    app.register_blueprint(pages.blueprint)
    app.register_blueprint(api.blueprint, url_prefix="/api")
    return app
