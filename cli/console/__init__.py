"""What every command shares: its options, its project and the terminal."""
