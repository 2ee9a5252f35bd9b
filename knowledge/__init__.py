"""Lessons: their format, decay, lineage and search. Knows nothing of syntax trees; anchors are strings."""
