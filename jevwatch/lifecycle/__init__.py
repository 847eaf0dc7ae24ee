"""Begin and end the use of jevwatch, in one project or on this machine."""
