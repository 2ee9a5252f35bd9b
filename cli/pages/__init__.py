"""Pages for a browser. Python hands each its data as JSON; the scripts in assets/ draw it."""
