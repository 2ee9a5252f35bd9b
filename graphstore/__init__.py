"""The SQLite file that holds the graph. Knows nothing of languages or lessons."""
