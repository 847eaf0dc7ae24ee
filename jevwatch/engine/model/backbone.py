"""Run the int8 backbone under one task's adapter."""

import os
import threading
from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from jevwatch.engine.model import files
from jevwatch.engine.model.tokens import Sequence, Tokens
from jevwatch.errors import NotNowError

WIDTH = 384
Floats = NDArray[np.float32]


class Backbone:
    """Safe to share between threads. Each call uses one core, and its result depends on its own input alone."""

    def __init__(self) -> None:
        if not files.is_ready():
            raise NotNowError("The base model has not been downloaded yet.")
        import onnxruntime

        folder = files.backbone_dir()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # Patterns are kept for each input length, and lengths vary.
        self._session = onnxruntime.InferenceSession(folder / "graph.onnx", options, ["CPUExecutionProvider"])
        # Rows are read as needed: mapping the table would add 23 MB to the daemon.
        self._words = os.open(folder / "words.bin", os.O_RDONLY)
        self._positions = np.load(folder / "positions.npy")
        self.tokens = Tokens(folder / "tokenizer.json")

    def states(self, task: str, sequence: Sequence) -> Floats:
        """One vector for each token."""
        own, lora = _adapter(task)
        rows = b"".join([os.pread(self._words, 2 * WIDTH, 2 * WIDTH * token) for token in sequence.ids])
        words = np.frombuffer(rows, np.float16).reshape(-1, WIDTH)
        embedded = words + self._positions[: len(words)] + own["roles"][sequence.roles]
        states: Floats = self._session.run(None, {"embedded": embedded[None], **lora})[0][0]
        return states

    def head(self, task: str, states: Floats) -> Floats:
        """The task's logits for those vectors."""
        own, _ = _adapter(task)
        logits: Floats = np.einsum("...w,ow->...o", states, own["head.weight"]) + own["head.bias"]
        return logits

    def logits(self, task: str, sequence: Sequence) -> Floats:
        """The task's logits for a sequence as a whole."""
        return self.head(task, self.states(task, sequence).mean(axis=0))


@cache
def _adapter(task: str) -> tuple[dict[str, Floats], dict[str, Floats]]:
    tensors = {k: v.astype(np.float32) for k, v in load_file(files.SHIPPED / f"{task}.safetensors").items()}
    return {name: tensors.pop(name) for name in ("roles", "head.weight", "head.bias")}, tensors


_loading = threading.Lock()
_load = cache(Backbone)


def shared() -> Backbone:
    """The process's one backbone."""
    with _loading:
        return _load()


def sigmoid(logit: float) -> float:
    return float(0.5 + 0.5 * np.tanh(logit / 2))


def softmax(logits: Floats) -> list[float]:
    powers = np.exp(logits - logits.max())
    return [float(share) for share in powers / powers.sum()]
