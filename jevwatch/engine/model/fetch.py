"""Download the base model, check it and quantise it. Run as a program; the reason for a failure goes to stdout."""

import hashlib
import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from safetensors.numpy import load_file

from jevwatch.engine.model import files
from jevwatch.errors import JevwatchError

LAYERS = 12
LINEARS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
}
NORMS = {"mix": "attention.output.LayerNorm", "down": "output.LayerNorm"}
# Seven bits: with eight, the integer products overflow on x86 processors that lack VNNI.
LARGEST_WEIGHT = 63

Tensor = NDArray[Any]


def base_file(name: str, source: str = "") -> Path:
    """One checked file of the base model, from the folder `source` or from Hugging Face."""
    if source:
        path = Path(source).expanduser() / name
        if _is_intact(path):
            return path
    else:
        from huggingface_hub import hf_hub_download

        for again in (False, True):
            path = Path(hf_hub_download(files.REPO, name, revision=files.REVISION, force_download=again))
            if _is_intact(path):
                return path
    raise JevwatchError(f"{path} is not the expected file of {files.REPO}: its SHA-256 differs")


def _is_intact(path: Path) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == files.SHA256[path.name]


def fused(base: Mapping[str, Tensor]) -> Iterator[tuple[str, Tensor]]:
    """The encoder's tensors under our names, with query, key and value as one matrix."""
    for part in ("weight", "bias"):
        yield f"norm.{part}", base[f"embeddings.LayerNorm.{part}"]
        for layer in range(LAYERS):
            for name, sources in LINEARS.items():
                pieces = [base[f"encoder.layer.{layer}.{source}.{part}"] for source in sources]
                yield f"{layer}.{name}.{part}", np.concatenate(pieces)
            for name, source in NORMS.items():
                yield f"{layer}.{name}.norm.{part}", base[f"encoder.layer.{layer}.{source}.{part}"]


def packed(base: Mapping[str, Tensor]) -> Iterator[tuple[str, Tensor]]:
    """The tensors in the order and form in which the shipped graph expects them in backbone.bin."""
    for name, tensor in fused(base):
        if tensor.ndim == 1:
            yield name, tensor
        else:
            scale = np.abs(tensor).max(axis=1) / LARGEST_WEIGHT
            yield name, np.ascontiguousarray(np.round(tensor.T / scale).astype(np.int8))
            yield f"{name}.scale", scale


def prepare(source: str) -> None:
    target = files.backbone_dir()
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if target.is_dir():
            return
        print(f"Getting the base model {files.REPO} (134 MB, once)...", file=sys.stderr)
        draft = target.with_suffix(".part")
        draft.mkdir(exist_ok=True)
        shutil.copyfile(base_file("tokenizer.json", source), draft / "tokenizer.json")
        shutil.copyfile(files.SHIPPED / "graph.onnx", draft / "graph.onnx")
        base = load_file(base_file("model.safetensors", source))
        with (draft / "backbone.bin").open("wb") as out:
            out.writelines(tensor.tobytes() for _, tensor in packed(base))
        base["embeddings.word_embeddings.weight"].astype(np.float16).tofile(draft / "words.bin")
        np.save(draft / "positions.npy", base["embeddings.position_embeddings.weight"])
        draft.rename(target)  # The folder exists only when it is whole.


if __name__ == "__main__":
    try:
        prepare(sys.argv[1])
    except Exception as error:
        print(
            f"Could not get the base model {files.REPO}: {error}\n"
            f"Without a network, put its {' and '.join(files.SHA256)} "
            "in a folder and run `jevwatch config set model_dir FOLDER`."
        )
        sys.exit(1)
