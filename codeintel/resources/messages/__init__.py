"""Tasks, events and signals: what one piece of code sends and another handles."""
