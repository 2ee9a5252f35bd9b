from shop.cart import cart_total, checkout


def test_total_includes_tax(store):
    assert cart_total(store, [1, 2]) == 3600


def test_checkout_records_the_order(store):
    checkout(store, "buyer@example.com", [2])
    assert store.revenue() == 600
