"""Give the memory back: recall, the guard, the gate for planted lines, hooks and MCP."""
