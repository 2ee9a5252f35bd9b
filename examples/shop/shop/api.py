from flask import Blueprint, request

from shop.cart import cart_total, checkout
from shop.store import current_store

blueprint = Blueprint("api", __name__)


@blueprint.post("/quote")
def quote():
    return {"total": cart_total(current_store(), request.json["items"])}


@blueprint.post("/orders")
def place_order():
    order_id = checkout(current_store(), request.json["email"], request.json["items"])
    return {"id": order_id}, 201
