from tests.clients.real import ENABLE, START_DAEMON, until


def test_a_rule_typed_into_the_client_appears_in_the_file(real_client):
    real_client.drive(
        ENABLE, *START_DAEMON, {"say": "Never commit .env files to this repository."}, until("grep -q env JEVMEM.md")
    )
    assert "Never commit .env files" in real_client.project.file.read_text()
