"""Run every night, as `python -m shop.reports`."""

import os

from shop.prices import format_price, with_tax
from shop.store import Store


def stock_report(store: Store):
    rows = store.db.execute("SELECT name, price, stock FROM items ORDER BY name")
    return [f"{name}: {stock} at {format_price(with_tax(price))}" for name, price, stock in rows]


def main():
    store = Store(os.environ["SHOP_DATABASE"])
    print(*stock_report(store), f"Revenue: {format_price(store.revenue())}", sep="\n")


if __name__ == "__main__":
    main()
