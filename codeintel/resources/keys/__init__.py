"""Environment variables and the keys of a framework's configuration."""
