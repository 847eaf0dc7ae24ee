import shutil

import pytest

from tests.clients.real import NAMES, RealClient, obstacle


@pytest.fixture
def client_named(scratch_home):
    """Makes clients that share one HOME, and skips the test where they cannot run."""

    def client(name):
        if reason := obstacle(name):
            pytest.skip(reason)
        return RealClient(name, scratch_home)

    yield client
    shutil.rmtree(scratch_home / ".codex/packages", ignore_errors=True)  # Codex's TUI copies 400 MB there.


@pytest.fixture(params=NAMES)
def real_client(request, client_named):
    """Each client in turn."""
    return client_named(request.param)
