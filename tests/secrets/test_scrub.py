import pytest
from hypothesis import given
from hypothesis import strategies as st

from jevwatch.scrub import REDACTED, scrub
from tests.secrets.made_up import FORMS, secrets
from training import corpus

SECRETS = list(secrets(each=5))
SETTINGS = ("{}", "Use {} from now on.", "```\n{}\n```", "İstanbul, déjà vu:\r\n{}\r\nthanks")


@pytest.mark.parametrize("form", FORMS)
def test_a_secret_goes_wherever_it_stands(form):
    for secret in (secret for secret in SECRETS if secret.form == form):
        for setting in SETTINGS:
            scrubbed = scrub(setting.format(secret.text))
            assert not any(part in scrubbed for part in secret.parts), scrubbed
            assert scrubbed.endswith(setting.rpartition("}")[2])
            assert scrub(scrubbed) == scrubbed


@pytest.mark.parametrize(
    "text",
    [
        "primary_key: id",
        "token_ttl: 3600",
        "token-service:3000",
        "max_tokens=4096",
        "monkey=banana",
        "The password is required.",
        "Passwords: argon2id only",
        "password: bcrypt with cost 12",
        "Auth: tokens live in httpOnly cookies",
        "JWT_SECRET is read from the environment",
        "API key: stored in Vault",
        "DB_PASSWORD=${DB_PASSWORD}",
        "api_key = os.environ['API_KEY']",
        "token = await getToken()",
        "whoami(token=token).name",
        "password: <your password>",
        "postgres://app:$PGPASSWORD@db/shop",
        "Pass `force=True`, and pin python3.11",
        "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "Order 550e8400-e29b-41d4-a716-446655440000 at 1767225600000",
        "git@github.com:acme/shop.git",
        "http://localhost:3000/@vite/client serves logo@2x.png with vite@5.4.1",
        "hf_hub_download is sk-learn-compatible",
        "src/components/UserProfileCard2/useAuthV2Provider.tsx",
        "Never commit a file that starts with -----BEGIN PRIVATE KEY----- to the repository.",
    ],
)
def test_talk_about_secrets_stays_readable(text):
    assert scrub(text) == text


def test_only_the_value_goes():
    assert scrub("Run PGPASSWORD=" + "hunter2 psql, then rest.") == f"Run PGPASSWORD={REDACTED} psql, then rest."


def test_under_one_ordinary_line_in_a_hundred_is_altered():
    texts = (corpus.unmarked(text) for turn in corpus.turns() for text in (turn.user, turn.reply))
    rows = {row for text in texts for row in text.split("\n") if row.strip()}
    altered = [row for row in rows if scrub(row) != row]
    print(f"{len(altered)} of {len(rows)} lines altered")
    assert len(rows) > 5000
    assert len(altered) < len(rows) / 100


@given(st.lists(st.sampled_from(["password", "key", "=", ": ", '"', "\\", "\n", " is ", "İ", "٣", "a1", "@", "://"])))
def test_any_text_can_be_scrubbed(pieces):
    text = "".join(pieces)
    assert scrub(text) == text or REDACTED in scrub(text)
