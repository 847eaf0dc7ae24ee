import pytest


@pytest.fixture
def ids(project):
    """Of the three lines that every branch starts from."""
    texts = {"cache": "Timetables are cached in Valkey.", "tabs": "Indent with tabs.", "map": "Replace the map."}
    ids = {name: project.add("decision", text) for name, text in texts.items()}
    project.commit()
    return ids
