"""Train and score the local model. Not part of the wheel."""
