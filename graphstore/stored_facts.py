"""Reading a file's facts as the linker stores them."""

import sqlite3


def facts_of_file(connection: sqlite3.Connection, file_id: int) -> bytes | None:
    row = connection.execute("SELECT data FROM facts WHERE file = ?", (file_id,)).fetchone()
    return row[0] if row else None


def facts_of_content(connection: sqlite3.Connection, path: str, digest: bytes) -> bytes | None:
    """None unless the file was indexed with just this content."""
    row = connection.execute("SELECT id FROM files WHERE path = ? AND digest = ?", (path, digest)).fetchone()
    return facts_of_file(connection, row[0]) if row else None
