"""Kotlin has Java's frameworks and build tools."""

from codeintel.languages.java.conventions import JavaConventions

CONVENTIONS = JavaConventions()
