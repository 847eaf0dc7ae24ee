"""Where the model's files are, and getting them there."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import platformdirs

from jevwatch.errors import EngineDownError

REPO = "sentence-transformers/all-MiniLM-L12-v2"
REVISION = "a50ef00143b4d5391434df20ae11632588ac25be"
SHA256 = {
    "model.safetensors": "d2d541e5f101695ae495eacd867a8d025ecfe8f9674fb23aa6cf93cdb60a5542",
    "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
}
SHIPPED = Path(__file__).parent / "weights"


def backbone_dir() -> Path:
    """Rename the folder whenever the graph or the packing changes."""
    return platformdirs.user_cache_path("jevwatch") / "minilm-l12-int8-1"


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
