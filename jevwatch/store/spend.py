"""What the remote engines have used, by local day. Every process counts here, so the caps hold across them."""

from contextlib import closing
from datetime import datetime
from typing import NamedTuple

from jevwatch.store.db import Db, connect, transaction


class Spend(NamedTuple):
    calls: int
    tokens_in: int
    tokens_out: int
    usd: float
    """As the service reported it, or else estimated from tokens."""
    refused: int
    """Turns that a service would not take, and that the local engine decided."""

    def __str__(self) -> str:
        refused = f", {self.refused} refused turn(s) handled locally" if self.refused else ""
        return f"{self.calls} call(s), {self.tokens_in + self.tokens_out:,} tokens, about ${self.usd:.4f}{refused}"


_SUMS = ", ".join(f"coalesce(sum({column}), 0)" for column in Spend._fields)


def _day() -> str:
    return datetime.now().astimezone().date().isoformat()


def total(db: Db, since: str = "") -> Spend:
    """Of all engines and projects. `since` is a date or a timestamp, of which the day counts."""
    return Spend(*db.execute(f"SELECT {_SUMS} FROM spend WHERE day >= ?", (since[:10],)).fetchone())


def today(db: Db) -> Spend:
    return Spend(*db.execute(f"SELECT {_SUMS} FROM spend WHERE day = ?", (_day(),)).fetchone())


def _add(db: Db, spend: Spend) -> None:
    db.execute(
        "INSERT INTO spend VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (day) DO UPDATE SET "
        + ", ".join(f"{column} = max(0, {column} + excluded.{column})" for column in Spend._fields),
        (_day(), *spend),
    )


class StoredMeter:
    """Always on the real database, in a dry run too: the money is real. Safe to share between threads."""

    def reserve(self, usd: float, most_calls: float, most_usd: float) -> bool:
        with closing(connect()) as db, transaction(db):
            used = today(db)
            if fits := used.calls + 1 <= most_calls and used.usd + usd <= most_usd:
                _add(db, Spend(1, 0, 0, usd, 0))
        return fits

    def add(self, *, tokens_in: int = 0, tokens_out: int = 0, usd: float = 0, refused: int = 0) -> None:
        with closing(connect()) as db:
            _add(db, Spend(0, tokens_in, tokens_out, usd, refused))
