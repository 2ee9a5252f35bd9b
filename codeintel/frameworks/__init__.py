"""What is known of each framework, as data."""
