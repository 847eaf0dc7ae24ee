"""What is stored about a log between runs."""

from dataclasses import asdict, dataclass
from json import dumps, loads  # Not orjson, which refuses paths that are not valid UTF-8.

from jevwatch.ingest.files import Stamp
from jevwatch.ingest.reader import Checkpoint

_VERSION = 1


@dataclass(frozen=True, slots=True)
class Position:
    path: str
    offset: int
    """Everything before this has been handed over, apart from an open turn."""
    tail: str
    """A hash of the bytes just before `offset`, which shows whether the log was rewritten."""
    stamp: Stamp | None
    """The file when it was read to its end. None while there is more to read."""
    open_turn: bool
    checkpoint: Checkpoint

    def encode(self) -> bytes:
        return dumps({"version": _VERSION, **asdict(self), "stamp": self.stamp}, separators=(",", ":")).encode()

    @classmethod
    def decode(cls, data: bytes) -> "Position | None":
        """None for a position that this version cannot use. Its log is then reread, which is always safe."""
        try:
            fields = loads(data)
            if fields["version"] != _VERSION:
                return None
            return cls(
                path=str(fields["path"]),
                offset=int(fields["offset"]),
                tail=fields["tail"],
                stamp=Stamp(*fields["stamp"]) if fields["stamp"] else None,
                open_turn=fields["open_turn"],
                checkpoint=Checkpoint(**fields["checkpoint"]),
            )
        except (ValueError, KeyError, TypeError):
            return None
