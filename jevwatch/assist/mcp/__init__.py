"""The MCP server. It reads and writes the file itself, so it works with or without the daemon."""
