"""Turns the facts of many files into edges, with one evaluator for all languages."""
