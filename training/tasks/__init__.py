"""One module for each adapter: its examples and its loss."""
