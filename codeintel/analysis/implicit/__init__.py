"""Implicit uses: the ways in which code may be used that no edge of the graph shows.

Impact reports, test selection, dead code and the gate all ask `rules.implicit_uses`, and differ in the
strength that they follow. A symbol is safe to delete only if no rule finds a use of it.
"""
