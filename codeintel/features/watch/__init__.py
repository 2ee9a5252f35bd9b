"""Keeping the index current as files change."""
