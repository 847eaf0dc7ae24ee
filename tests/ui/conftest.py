from tests.correct.conftest import engine, take  # noqa: F401
