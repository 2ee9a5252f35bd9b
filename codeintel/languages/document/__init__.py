"""Templates, SQL and configuration: files that define no symbols, which only frameworks' rules read."""
