"""Score the product through its own commands and hooks."""
