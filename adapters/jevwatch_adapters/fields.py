"""Reading fields that may be missing or of the wrong type."""

from datetime import UTC, datetime
from hashlib import blake2b

from jevwatch_adapters.protocol import Record


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def mapping(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def choice(value: object) -> str:
    """An answer as text, whether one option was picked or several."""
    return ", ".join(map(string, value)) if isinstance(value, list) else string(value)


def between(text: str, tag: str) -> str:
    """What the first `<tag>` in the text encloses."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def timestamp(value: object) -> str:
    """An ISO 8601 time in the form of `Turn.ts`, or "". One without a zone is taken as UTC."""
    text = string(value)
    try:
        moment = datetime.fromisoformat(text)
        if len(text) == 24 and text[4::3][:6] == "--T::." and text[-1] == "Z":
            return text
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return ""
    return moment.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"


def digest(*parts: object) -> str:
    """An id made from content, which gives none of it away."""
    return blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=16).hexdigest()
