from shop.prices import format_price, with_tax


def test_tax_is_added():
    assert with_tax(1000) == 1200


def test_a_price_has_two_decimals():
    assert format_price(1205) == "$12.05"
