"""What the findings of routes and messages say about their handlers."""

# Source that names or holds a handler: its owner, its first and last line, and whether it is a function.
Span = tuple[int, int, int, bool]
