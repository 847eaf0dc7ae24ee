"""Say it once, and your coding agents remember it."""
