"""The programs that rebuild the truth files."""
