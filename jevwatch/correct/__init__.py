"""See why a turn was saved or not, and put it right. The commands and the dashboard both call this."""
