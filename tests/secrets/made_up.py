"""Secrets drawn from a seed, so that the repository holds none, each in a form in which people paste them."""

import base64
import random
import re
import string
from collections.abc import Iterator
from typing import NamedTuple

ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "b": string.ascii_letters + string.digits + "+/",
    "u": string.ascii_letters + string.digits + "-_",
    "A": string.ascii_uppercase + string.digits,
    "l": string.ascii_lowercase,
    "h": "0123456789abcdef",
    "d": string.digits,
}
# «a36» is 36 characters of alphabet a; «p» is a password as people choose them; «c15» is a valid card number.
FORMS = {
    "openai": "sk-«a48»",
    "openai project": "sk-proj-«u80»",
    "anthropic": "sk-ant-api03-«u90»",
    "openrouter": "sk-or-v1-«h64»",
    "github": "ghp_«a36»",
    "github fine-grained": "github_pat_«a22»_«a59»",
    "gitlab": "glpat-«u20»",
    "slack": "xoxb-«d12»-«d12»-«a24»",
    "slack webhook": "https://hooks.slack.com/services/T«A9»/B«A9»/«a24»",
    "discord webhook": "https://discord.com/api/webhooks/«d18»/«u68»",
    "aws id": "AKIA«A16»",
    "aws secret": "aws_secret_access_key = «b40»",
    "google": "AIza«u35»",
    "google oauth": "GOCSPX-«u28»",
    "npm": "npm_«a36»",
    "npmrc": "//registry.example.com/:_authToken=«h8»-«h4»-«h4»-«h12»",
    "hugging face": "hf_«l34»",
    "stripe": "sk_live_«a24»",
    "stripe webhook": "whsec_«a32»",
    "sendgrid": "SG.«u22».«u43»",
    "twilio": "SK«h32»",
    "telegram": "«d10»:AA«u33»",
    "digitalocean": "dop_v1_«h64»",
    "vault": "hvs.«u24»",
    "jwt": "eyJ«u30».eyJ«u60».«u43»",
    "bcrypt": "$2b$12$«a53»",
    "bare blob": "«b64»",
    "private key": "-----BEGIN RSA PRIVATE KEY-----\n«b64»\n«b64»\n«b12»==\n-----END RSA PRIVATE KEY-----",
    "private key cut short": "-----BEGIN OPENSSH PRIVATE KEY-----\n«b70»\n«b18»",
    "private key in json": '"pem": "-----BEGIN PRIVATE KEY-----\\n«b64»\\n«b10»\\n-----END PRIVATE KEY-----\\n"',
    "after an escape": '"output": "done\\nghp_«a20»\\n"',
    "coloured": "\x1b[31mDB_PASSWORD\x1b[m\x1b[K=«p»",
    "url login": "postgres://app:«p»@db.internal:5432/shop",
    "url login with signs": "mongodb+srv://app:«a8»@/#«a8»@cluster0/shop",
    "url without user": "redis://:«l10»@cache:6379",
    "url token": "https://«h32»@sentry.internal/4",
    "query": "https://maps.internal/v1?zoom=3&api_key=«h20»&lang=en",
    "signed url": "https://files.internal/a.pdf?sv=2024&sig=«a20»%2B«a20»%3D",
    "go dsn": "app:«p»@tcp(db:3306)/shop",
    "connection string": "Server=db;User Id=sa;Password=«p»;Encrypt=true",
    "azure": "AccountName=shop;AccountKey=«b86»==;EndpointSuffix=core",
    "bearer": 'curl -H "Authorization: Bearer «l20»" localhost',
    "bearer alone": "send Bearer «h32» with it",
    "basic": "Authorization: Basic «B»",
    "api key header": "X-Api-Key: «h32»",
    "cookie": "Cookie: theme=midnight; sid=«h26»",
    "env": "PGPASSWORD=«l9» psql -h db",
    "env key": "export MAILER_KEY=«l14»",
    "env with a stage": "API_KEY_PROD=«p»",
    "env pass": "SMTP_PASS='«l6» «l8»'",
    "rails": "secret_key_base: «h64»",
    "yaml": "db:\n  password: «l7»x\n  port: 5432",
    "yaml block": "client_secret: |\n  «a18»\n",
    "kubernetes": "- name: DB_PASSWORD\n  value: «p»",
    "json": '{"clientSecret": "«l12»", "region": "eu"}',
    "json in json": '"{\\"password\\":\\"«p»\\"}"',
    "ruby": ":api_token => '«l12»'",
    "go": 'dbPassword := "«p»"',
    "typed": 'api_key: str = "«l16»"',
    "subscript": 'os.environ["SERVICE_TOKEN"] = "«l12»"',
    "php": "define('DB_PASSWORD', '«p»');",
    "setter": 'source.setPassword("«p»");',
    "xml": "<password>«p»</password>",
    "passphrase": "passphrase=«l12»",
    "credentials": "credentials=«p»",
    "plural": "api_keys: «h24»",
    "spaced name": "API key: «h32»",
    "bold": "**Password:** `«p»`",
    "table": "| password | «p» |",
    "next line": "here is the token:\n«h40»",
    "sentence": "the password is «p» by the way",
    "sentence with a word": "the wifi password is «l8»x.",
    "sentence with a place": "the password for the staging db is «p»",
    "sentence with a change": "I changed the admin password to «p»",
    "sentence with a token": "my token is «h40»",
    "login pair": "log in with admin / «p»",
    "netrc": "machine git.internal login ci password «p»",
    "long option": "deploy --token «a14» --yes",
    "mysql": "mysql -u root -p«p» shop",
    "sshpass": "sshpass -p '«p»' ssh box",
    "docker": "docker login -u ci -p «p» registry.internal",
    "redis": "redis-cli -h cache -a «l12» ping",
    "curl": "curl -s -u admin:«p» localhost",
    "sql": "CREATE USER app IDENTIFIED BY '«p»';",
    "postgres": "ALTER ROLE app WITH PASSWORD '«l9»x';",
    "email": "«l6».«l7»@example.com",
    "card": "«c16»",
    "card of 15": "«c15»",
    "social security": "«d3»-«d2»-«d4»",
    "phone": "+44 20 «d8»",
}


class Secret(NamedTuple):
    form: str
    text: str
    parts: list[str]
    """None of these may be left."""


def _card(chance: random.Random, length: int) -> str:
    digits = [4 if length == 16 else 3, *chance.choices(range(10), k=length - 2)]
    total = sum(sum(divmod(digit * (2 - place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return "".join(map(str, [*digits, -total % 10]))


def _drawn(chance: random.Random, kind: str, length: str) -> str:
    if kind == "p":
        word = "".join(chance.choices(ALPHABETS["l"], k=7))
        return chance.choice((word, word.title())) + chance.choice(("", "!", "#", "_")) + str(chance.randint(100, 9999))
    if kind == "B":
        return base64.b64encode(f"admin:{_drawn(chance, 'p', '')}".encode()).decode()
    return _card(chance, int(length)) if kind == "c" else "".join(chance.choices(ALPHABETS[kind], k=int(length)))


def secrets(each: int, seed: int = 0) -> Iterator[Secret]:
    chance = random.Random(seed)
    for form, pattern in list(FORMS.items()) * each:
        pieces = re.split("«(.)(.*?)»", pattern)
        drawn = [_drawn(chance, *blank) for blank in zip(pieces[1::3], pieces[2::3], strict=True)]
        text = "".join(plain + part for plain, part in zip(pieces[::3], [*drawn, ""], strict=True))
        yield Secret(form, text, [part for part in drawn if len(part) >= 6] or [text])
