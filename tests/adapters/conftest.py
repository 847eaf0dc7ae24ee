from tests.ingest.conftest import world

__all__ = ["world"]
