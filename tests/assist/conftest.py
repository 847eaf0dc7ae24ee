import pytest

from jevwatch.assist import server


@pytest.fixture
def served(project):
    """The project, with the daemon's socket server answering its hooks."""
    with server.listening():
        yield project
