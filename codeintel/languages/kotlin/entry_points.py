"""Kotlin has Java's frameworks and build tools."""

from codeintel.languages.java.entry_points import JavaConventions


class KotlinConventions(JavaConventions):
    pure_calls = "*Of *OfNotNull empty* lazy Regex toRegex trimIndent trimMargin"


CONVENTIONS = KotlinConventions()
