"""The code that the description of Rails refers to."""
