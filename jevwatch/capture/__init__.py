"""From turns to lines: take turns into the queue, decide them, and write what is saved."""
