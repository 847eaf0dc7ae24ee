"""The libraries under the model report to nobody."""

import os
import subprocess

from tests.support import JEVWATCH


def test_running_the_model_leaves_no_device_id_and_no_events_to_upload(scratch_home, model_cache, monkeypatch):
    cache = scratch_home / ".cache"
    cache.mkdir()
    (cache / "jevwatch").symlink_to(model_cache / "jevwatch")
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    turn = b'{"user": "We use Postgres.", "assistant": "Noted."}'
    subprocess.run([*JEVWATCH, "decide", "--json"], input=turn, check=True, capture_output=True)
    assert os.listdir(cache) == ["jevwatch"]
