"""Where the model's files are, and getting them there."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import platformdirs

from jevwatch.errors import EngineDownError

REPO = "intfloat/e5-small-v2"
REVISION = "ffb93f3bd4047442299a41ebb6fa998a38507c52"
SHA256 = {
    "model.safetensors": "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
    "tokenizer.json": "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
}
SHIPPED = Path(__file__).parent / "weights"


def backbone_dir() -> Path:
    """Rename the folder whenever the graph or the packing changes."""
    return platformdirs.user_cache_path("jevwatch") / "e5-small-v2-int8-1"


def is_ready() -> bool:
    return backbone_dir().is_dir()


def ensure(source: str = "", is_stopping: Callable[[], bool] = lambda: False) -> None:
    """Wait for the backbone. `source` is a folder that holds the base model, or empty for Hugging Face."""
    if is_ready():
        return
    # A child process does the work, so that its 300 MB never count against the daemon.
    command = [sys.executable, "-P", "-m", "jevwatch.engine.model.fetch", source]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as child:
        try:
            while child.poll() is None and not is_stopping():
                time.sleep(0.05)
        finally:
            child.kill()
        reason = child.communicate()[0].strip()
    if not is_ready():
        raise EngineDownError(reason or "The download of the base model was cut short.")
