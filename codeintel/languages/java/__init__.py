"""Java, and what Kotlin shares with it."""
