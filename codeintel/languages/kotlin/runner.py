"""Kotlin's tests run as Java's do."""

from codeintel.languages.java.runner import RUNNERS

__all__ = ["RUNNERS"]
