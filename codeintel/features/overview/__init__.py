"""The repository as a whole: its hotspots, its packages, and its graph for other tools."""
