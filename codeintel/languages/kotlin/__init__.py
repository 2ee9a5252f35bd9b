"""Kotlin, on the packages and classes that it shares with Java."""
