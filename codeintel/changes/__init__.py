"""What a diff changes, what that breaks, and what history says should change with it."""
