"""Email addresses, and numbers of cards, accounts, phones and US social security. Names and streets are not found."""

import re
from collections.abc import Iterator

from jevwatch.scrub.values import Span

_EMAIL = re.compile(
    r"(?<![\w.%+-])(?!git@)[\w.%+-]{1,64}+@(?!\dx\.)(?:[A-Za-z0-9-]{1,63}+\.){1,8}(?!service\b)[A-Za-z]{2,24}+\b"
)
_DIGITS = re.compile(r"\d[\d ().-]{8}")
_CARD = re.compile(r"(?<![\w.-])[2-6]\d{3}(?:\d{9,15}|([ -])\d{4}\1\d{4}\1\d{4}|[ -]\d{6}[ -]\d{4,5})(?![\w-]|\.\d)")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?\b", re.ASCII)
_OTHER = re.compile(
    r"(?<![\w.+-])(?:\d{3}-\d\d-\d{4}|\+[1-9](?:[ ().-]{0,2}\d){9,13}"
    r"|\(\d{3}\) ?\d{3}-\d{4}|\d{3}-\d{3}-\d{4})(?![\w-])"
)


def find(text: str) -> Iterator[Span]:
    if "@" in text:
        yield from (match.span() for match in _EMAIL.finditer(text))
    if _DIGITS.search(text):
        yield from (match.span() for match in _CARD.finditer(text) if _is_card(match[0]))
        yield from (match.span() for match in _IBAN.finditer(text) if _is_iban(match[0].replace(" ", "")))
        yield from (match.span() for match in _OTHER.finditer(text))


def _is_card(number: str) -> bool:
    """Sixteen digits count even with a typing mistake in them."""
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    luhn = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return luhn % 10 == 0 or len(digits) == 16


def _is_iban(number: str) -> bool:
    return int("".join(str(int(sign, 36)) for sign in number[4:] + number[:4])) % 97 == 1
