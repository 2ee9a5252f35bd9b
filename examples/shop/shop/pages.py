from flask import Blueprint, abort, render_template

from shop.prices import with_tax
from shop.store import current_store

blueprint = Blueprint("pages", __name__)


@blueprint.get("/items/<int:item_id>")
def show_item(item_id):
    item = current_store().get(item_id) or abort(404)
    return render_template("item.html", item=item, cents=with_tax(item["price"]))
