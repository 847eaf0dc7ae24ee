"""Whether the user has reviewed our hooks in Codex, which skips them without a word until then. We only read this."""

import hashlib
import json
import re
import tomllib
from pathlib import Path
from typing import Any

from jevwatch.assist.wiring import targets
from jevwatch.assist.wiring.keys import Keys, at
from jevwatch.assist.wiring.settings_file import opened
from jevwatch.errors import JevwatchError
from jevwatch.memory.project import Checkout
from jevwatch_adapters.homes import codex_home

REVIEW_STEPS = (
    'Codex skips hooks until you review them once: start `codex` here, trust the folder, and accept ours at "Hooks '
    'need review".'
)


def _is_trusted(config: Any, file: Path, data: Any, keys: Keys) -> bool:
    _, name, group, _, handler = keys
    event = re.sub("(?<=.)([A-Z])", r"_\1", str(name)).lower()
    identity = at(data, keys[:3]) | {"event_name": event, "hooks": [{"async": False} | at(data, keys)]}
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    state = ("hooks", "state", f"{file}:{event}:{group}:{handler}")
    is_same = at(config, (*state, "trusted_hash")) == f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()}"
    return bool(is_same) and at(config, (*state, "enabled")) is not False


def is_reviewed(checkout: Checkout) -> bool:
    target = next(target for target in targets.in_use(checkout, ["codex"]) if target.part == targets.HOOKS)
    path = codex_home() / "config.toml"
    try:
        with opened(target) as file:
            config, data = tomllib.loads(path.read_bytes().decode("utf-8-sig")), file.data
            places = [entry.find(data) for entry in target.entries]
            return all(keys and _is_trusted(config, target.path, data, keys) for keys in places)
    except JevwatchError:
        return False
