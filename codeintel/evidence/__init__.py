"""What lets a reader check a report without opening the code: each step of a chain, and its line."""
