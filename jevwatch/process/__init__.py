"""The daemon as a process: its lock, its log and its heap."""
