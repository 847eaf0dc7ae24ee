"""Take secrets, emails and card numbers out of text. Every pattern is bounded or anchored, so time is linear."""

import re

REDACTED = "[REDACTED]"

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?s:.*?)(?:-----END [A-Z ]{1,50}-----|\Z)"
)
_SHAPES = re.compile(
    r"(?<![A-Za-z0-9])(?:"
    r"(?:sk-|gh[pousr]_|github_pat_|xox[a-z]-|xapp-|npm_|hf_|glpat-|[srp]k_(?:live|test)_|whsec_|pypi-|AIza)"
    r"(?=[\w-]{0,200}[\dA-Z])[\w-]{12,}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}"
    r"|eyJ[\w-]{8,2000}\.[\w-]{4,8000}\.[\w-]*"
    r")"
)
_AFTER_A_CUE = re.compile(
    r"(?i)(\b(?:bearer|authorization:\s*(?:basic|token))\s+)(?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{8,}"
    r"|(://)[^\s/:@]{0,200}:[^\s/]{1,200}(?=@)"
)
_NAMED = re.compile(
    r"(?i)((?:password|passwd|passphrase|pwd|secret|token|credential|(?:api|access|secret|private)[ _-]?key)s?"
    r"""["']?[ \t]{0,8}(?:=>|:=|[=:]| is )[ \t]{0,8})("[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"',;]{1,500})"""
)
_EMAIL = re.compile(r"(?<![\w.+-])(?!git@)[\w.+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b")
_CARD = re.compile(r"(?<![\w.-])[2-6]\d{3}(?:[ -]?\d){10,15}(?![\w-])")
_BLOB = re.compile(r"(?<![\w+/-])[A-Za-z0-9+/_-]{40,}={0,2}")


def _named(match: re.Match[str]) -> str:
    value = match[2].strip("\"'`.")
    is_prose = match[1].rstrip().endswith((":", " is")) and value.isalpha() and match[2][0] not in "\"'"
    is_reference = value.startswith(("$", "<", "{", "[", "process.env", "os.environ"))
    return match[0] if is_prose or is_reference else match[1] + REDACTED


def _card(match: re.Match[str]) -> str:
    digits = [int(digit) for digit in reversed(match[0]) if digit.isdigit()]
    luhn = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return REDACTED if luhn % 10 == 0 or len(digits) == 16 else match[0]


def _blob(match: re.Match[str]) -> str:
    """Random text changes case often; paths, names and commit hashes do not."""
    changes = len(re.findall(r"[a-z][A-Z]|[A-Za-z]\d", match[0]))
    is_random = changes > len(match[0]) / 6 and not match[0].islower() and not match[0].isupper()
    return REDACTED if is_random else match[0]


def scrub(text: str) -> str:
    text = _SHAPES.sub(REDACTED, _PRIVATE_KEY.sub(REDACTED, text))
    text = _AFTER_A_CUE.sub(lambda match: (match[1] or match[2]) + REDACTED, text)
    text = _EMAIL.sub(REDACTED, _NAMED.sub(_named, text))
    return _BLOB.sub(_blob, _CARD.sub(_card, text))
