"""A linear model over a turn's words and word pairs. It errs unlike the marker, so the two do better together."""

import re
import zlib
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from jevwatch.engine.model import files
from jevwatch.engine.model.backbone import Floats

BUCKETS = 1 << 17
_WORD = re.compile(r"[a-z']+|\?")


def buckets(side: str, text: str) -> NDArray[np.intp]:
    words = _WORD.findall(text[:3000].lower())
    cues = {*words, *map(" ".join, pairwise(words))}
    return np.array(sorted({zlib.crc32(f"{side} {cue}".encode()) % BUCKETS for cue in cues}), np.intp)


def weighted(user: str, reply: str, rarity: Floats) -> tuple[NDArray[np.intp], Floats]:
    """The turn's buckets and their TF-IDF values, with each side scaled to length one."""
    sides = [buckets("user", user), buckets("reply", reply)]
    values = [rarity[side] / max(1e-6, float(np.linalg.norm(rarity[side]))) for side in sides]
    return np.concatenate(sides), np.concatenate(values)


@cache
def _tables() -> dict[str, Floats]:
    return {name: table.astype(np.float32) for name, table in load_file(files.SHIPPED / "cues.safetensors").items()}


def logits(user: str, reply: str) -> Floats:
    """That the previous reply, the typed text and the reply hold a fact."""
    tables = _tables()
    rows, values = weighted(user, reply, tables["rarity"])
    found: Floats = (tables["weights"][rows] * values[:, None]).sum(axis=0) + tables["bias"]
    return found
