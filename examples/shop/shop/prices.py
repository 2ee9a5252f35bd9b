TAX_PERCENT = 20


def with_tax(cents):
    return cents + cents * TAX_PERCENT // 100


def format_price(cents):
    return f"${cents // 100}.{cents % 100:02}"


def sale_price(cents, percent):
    return _round_to_99(cents - cents * percent // 100)


def _round_to_99(cents):
    return cents // 100 * 100 + 99
