"""Questions about the graph: targets, impact, callers, paths and search."""
