"""Boost."""

from codeintel.frameworks.description import Framework

FRAMEWORK = Framework("Boost", inert_bases="noncopyable")
