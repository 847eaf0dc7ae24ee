"""Secrets that can be told by their look alone."""

import re
from collections.abc import Iterator

from jevwatch.scrub.values import Span, is_placeholder, is_random

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
    r"(?:(?:[^-]++|-(?!----))*+-----END [A-Z\d ]{1,50}-----|(?:(?:\s|\\[rn])*+[A-Za-z\d+/=]{16,}+)++)"
)
_WORD = re.compile(r"[A-Za-z0-9+/_.:$=-]{12,}")
"""All the other shapes lie within such a run, of which prose has few."""
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
_SURE = re.compile(
    _START
    + r"""(?:
    (?:gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt|sa|c)[_-]|xox[a-z][.-]|xapp-|sk-ant-|sk-proj-|[sr]k_(?:live|test)_
      |whsec_|AIza|GOCSPX-|ya29\.|shp(?:at|ss|ca|pa)_|do[opr]_v1_|dckr_pat_|lin_api_|sntry[su]_|sq0(?:atp|csp)-|PMAK-
      |ATATT|AGE-SECRET-KEY-|tskey-|sb_secret_|hv[sb]\.|dp\.(?:pt|st)\.|pscale_(?:pw|tkn)_)[\w-]{8,}+(?:\.[\w-]{8,}+)*+
    |SG\.[\w-]{16,}+\.[\w-]{16,}+
    |(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}+
    |(?:SK|dapi)[0-9a-f]{32,}+|[0-9a-f]{32}-us\d\d?
    |(?<![\w-]-)(?<!_)eyJ[\w-]{8,}+(?:\.[\w-]*+){1,3}\.[\w-]++
    |(?:bot)?\d{8,10}:AA[\w-]{30,}+
    |\$(?:2[aby]|argon2(?:id|i|d)|[56y])\$[\w./$=+]{20,}+
    )""",
    re.VERBOSE | re.ASCII,
)
_LIKELY = re.compile(
    _START + r"(?:sk[_-]|rk_|hf_|npm_|pypi-|gsk_|xai-|pplx-|r8_|sbp_|ntn_|secret_|nfp_|figd_|key-)([\w-]{10,}+)",
    re.ASCII,
)
_UNBROKEN = re.compile(r"[A-Za-z0-9]{8,}")
_BLOB = re.compile(r"[A-Za-z0-9+/_-]{24,}+={0,2}")
_LONG_PART = re.compile(r"[A-Za-z0-9]{24,}")
_IN_URL = re.compile(
    r"://(?:(?P<login>[^\s/:@]{0,100}+:(?!\d{1,5}(?:/|\s))(?P<password>[^\s\"'`]{1,200}))@(?=[\w\[$<{-])"
    r"|(?P<token>[\w.~%-]{20,200}+)@"
    r"|(?:hooks\.slack\.com/[a-z]{1,20}|discord(?:app)?\.com/api/webhooks)/(?P<hook>[\w/-]{16,}+))"
)


def find(text: str) -> Iterator[Span]:
    yield from (key.span() for key in _PRIVATE_KEY.finditer(text))
    for url in _IN_URL.finditer(text):
        if not url["login"] or not is_placeholder(url["password"]):
            yield url.span(url.lastgroup or 0)
    for word in _WORD.finditer(text):
        yield from _within(text, *word.span())


def _within(text: str, start: int, end: int) -> Iterator[Span]:
    yield from (token.span() for token in _SURE.finditer(text, start, end))
    for token in _LIKELY.finditer(text, start, end):
        # These prefixes also begin names, such as hf_hub_download.
        if any(len(run) >= 20 or not run.isalpha() or is_random(run) for run in _UNBROKEN.findall(token[1])):
            yield token.span()
    for blob in _BLOB.finditer(text, start, end):
        if is_random(blob[0]) and (len(blob[0]) >= 32 or blob[0].isalnum()):
            yield blob.span()
        else:
            yield from (part.span() for part in _LONG_PART.finditer(text, *blob.span()) if is_random(part[0]))
