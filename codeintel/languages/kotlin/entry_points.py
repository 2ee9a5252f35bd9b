"""Kotlin has Java's frameworks and build tools."""

from codeintel.languages.java.entry_points import Java


class Kotlin(Java):
    pure_calls = "*Of *OfNotNull empty* lazy Regex toRegex trimIndent trimMargin"


CONVENTIONS = Kotlin()
