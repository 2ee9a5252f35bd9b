"""A document holds no tests."""

RUNNERS = ()
