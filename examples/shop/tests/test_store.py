def test_an_item_is_found(store):
    assert store.get(1)["name"] == "Teapot"


def test_a_new_shop_has_no_revenue(store):
    assert store.revenue() == 0
