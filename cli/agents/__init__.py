"""What coding agents use: the MCP server, and the hook that runs around their edits and commands."""
