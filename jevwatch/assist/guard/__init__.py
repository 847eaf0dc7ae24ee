"""Check an agent's shell commands and edits against the project's rules, before they run."""
