"""Recall, through the daemon and the hook relay; and the gate."""
