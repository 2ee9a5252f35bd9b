"""The words that every layer shares: facts, ids, globs and settings."""
