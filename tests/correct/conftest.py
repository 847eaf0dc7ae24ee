from functools import partial

import pytest

from tests.correct import support


@pytest.fixture
def engine():
    return support.DoubtingEngine()


@pytest.fixture
def take(project, decide_all):
    return partial(support.take, project, decide_all)
