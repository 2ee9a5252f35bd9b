from shop import payments
from shop.prices import with_tax
from shop.store import Store


def cart_total(store: Store, item_ids):
    return with_tax(sum(store.get(item_id)["price"] for item_id in item_ids))


def checkout(store: Store, email, item_ids):
    total = cart_total(store, item_ids)
    order_id = store.add_order(email, total)
    payments.charge(order_id, total)
    return order_id
