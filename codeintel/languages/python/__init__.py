"""Python: its extractor, and its rules for modules, names and pytest fixtures."""
