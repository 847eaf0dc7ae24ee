"""Tell a secret from a word, a name in code or a placeholder."""

import re

Span = tuple[int, int]

_PLACEHOLDER = re.compile(
    r"""\$(?:[{(].*|[A-Z_][A-Z\d_]*|[a-z_]+|\d|env:\w+)|%\w+%|%\(?\w*\)?s|\#?\{[\w{. ]*(?:\}.*)?|<[\w -]*>?.?
    |\[REDACTED\].*|[\W_]*|[xX]+|(?:process\.env|os\.environ|import\.meta|ENV\[|op://|vault:|arn:aws:).*
    |(?i:your[_ -][a-z_ -]+|true|false|null|none|nil|undefined)""",
    re.VERBOSE | re.DOTALL,
)
_PATH = re.compile(r"(?:~|\.{1,2})?(?:/[a-z_.][a-z\d_.-]*)+/?|[\w./-]+\.(?:pem|key|json|txt|ya?ml|env|p12|toml)")
_CODE = re.compile(
    r"""[&*@!]?[A-Za-z_]\w*+(?:(?:\??\.|::|->)[A-Za-z_]\w*+)*+!?(?:[(\[<](?:.*[)\]>].*|[A-Za-z_.$=]*))  # get_key(name)
    |[A-Za-z_]++(?:(?:\??\.|::|->)[A-Za-z_]++)+|[A-Za-z_]++[)\]].*|f(?:'.*)?|await  # self.key, or the end of a call""",
    re.VERBOSE,
)
_TERM = re.compile(
    r"(?i)(?:sha|aes|[rhe]s|base|utf|argon|pbkdf|oauth|ed|x|u?int|md|rsa|pkcs|v|ipv|bytes)-?\d+(?:id)?"
    r"|\d+(?:[a-z]{1,5}|bytes?|chars?)?|[a-z]*|[a-z]\d[a-z]?|[a-z]\d\d[a-z]"
)
_SYMBOL_INSIDE = re.compile(r"[!#$%^&*@?~+=]\w|\w[#$%^&*@]")
_HASH = re.compile(r"(?<![A-Za-z0-9])(?:[0-9a-f]{4,}+|[0-9A-F]{4,}+)(?![A-Za-z0-9])")
_CHANGE = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])")
_WORDY = re.compile(r"[a-z]{3,}|(?<![A-Za-z\d])[A-Z]{3,}+(?![a-z\d])")


def is_placeholder(value: str) -> bool:
    """It says where the secret is, or stands in for one."""
    return bool(_PLACEHOLDER.fullmatch(value) or _PATH.fullmatch(value))


def is_code(value: str) -> bool:
    return bool(_CODE.fullmatch(value))


def is_unlike_words(value: str) -> bool:
    """Such as `hunter2` or `p@ss`, and unlike `argon2id`, `15min` or `user-facing`."""
    if len(value) < 6:
        return False
    parts = re.split(r"[\W_]+", value)
    is_numbered = bool(re.fullmatch(r"[A-Za-z_-]{4,}[_-]\d{3,}", value)) and not _TERM.fullmatch(value)
    is_mixed = not all(map(_TERM.fullmatch, parts))
    return is_mixed or is_numbered or bool(_SYMBOL_INSIDE.search(value)) or (value.isalpha() and is_random(value))


def is_random(word: str) -> bool:
    """Random text keeps changing between capitals, small letters and digits. Names, paths and hashes do not."""
    rest = _HASH.sub("", word)
    if len(rest) < max(8, len(word) / 2):
        return False
    changes, wordy = len(_CHANGE.findall(rest)) / len(rest), sum(map(len, _WORDY.findall(rest))) / len(rest)
    return changes > 0.06 and changes > 0.42 * wordy - 0.02
