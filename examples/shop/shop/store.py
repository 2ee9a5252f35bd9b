import sqlite3
from pathlib import Path

from flask import current_app

MIGRATIONS = Path(__file__).parents[1] / "migrations"


class Store:
    def __init__(self, path):
        self.db = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
        self.db.row_factory = sqlite3.Row
        (applied,) = self.db.execute("PRAGMA user_version").fetchone()
        for number, file in enumerate(sorted(MIGRATIONS.glob("*.sql"))[applied:], applied + 1):
            self.db.executescript(f"{file.read_text()}; PRAGMA user_version = {number}")

    def get(self, item_id):
        return self.db.execute("SELECT id, name, price FROM items WHERE id = ?", [item_id]).fetchone()

    def add_item(self, name, price, stock):
        self.db.execute("INSERT INTO items (name, price, stock) VALUES (?, ?, ?)", [name, price, stock])

    def add_order(self, email, total):
        return self.db.execute("INSERT INTO orders (email, total) VALUES (?, ?)", [email, total]).lastrowid

    def revenue(self):
        return self.db.execute("SELECT coalesce(sum(total), 0) FROM orders").fetchone()[0]


def current_store() -> Store:
    return current_app.extensions["store"]
