"""What coding agents use: the MCP server and the pre-edit hook."""
