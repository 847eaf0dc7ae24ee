"""Finds logs and reads turns from them, once (`scan`) or as they grow (`tailer`). Knows no client's format."""
