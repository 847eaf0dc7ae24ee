"""`python -m jevwatch`."""

from jevwatch.cli import main

main()
