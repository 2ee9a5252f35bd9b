"""The code that runs for a route or a message, and the places that register it."""
