"""Memory files together with what we know about their lines."""

from jevwatch.notebook.book import Notebook

__all__ = ["Notebook"]
