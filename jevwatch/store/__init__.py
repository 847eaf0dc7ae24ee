"""SQLite: the queue, decisions and what we know about each line. All SQL lives here."""
