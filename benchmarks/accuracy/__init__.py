"""Scores against what compilers and traced test runs show. README.md has the rules."""
