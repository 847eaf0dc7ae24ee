"""The backbone in torch, frozen, with a trainable LoRA adapter."""

from pathlib import Path

import torch
from safetensors.numpy import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from jevwatch.engine.model import fetch
from jevwatch.engine.model.backbone import WIDTH
from jevwatch.engine.model.tokens import ROLES, Sequence
from training.graph import EPSILON, HEADS

HALF = torch.bfloat16


class Network(nn.Module):
    def __init__(self, outputs: int, rank: int, dropout: float = 0.1) -> None:
        super().__init__()
        base = load_file(fetch.base_file("model.safetensors"))
        self.frozen = {name: torch.tensor(tensor).to(HALF) for name, tensor in fetch.fused(base)}
        self.words = torch.tensor(base["embeddings.word_embeddings.weight"])
        self.positions = torch.tensor(base["embeddings.position_embeddings.weight"])
        self.roles = nn.Parameter(torch.tensor(base["embeddings.token_type_embeddings.weight"][0]).repeat(ROLES, 1))
        self.head = nn.Linear(WIDTH, outputs)
        self.dropout = dropout
        self.lora = nn.ParameterDict()
        for layer in range(fetch.LAYERS):
            for name in fetch.LINEARS:
                wide, narrow = self.frozen[f"{layer}.{name}.weight"].shape
                self.lora[f"{layer}_{name}_a"] = nn.Parameter(torch.randn(narrow, rank) / narrow**0.5)
                self.lora[f"{layer}_{name}_b"] = nn.Parameter(torch.zeros(rank, wide))

    def _linear(self, layer: int, name: str, x: Tensor) -> Tensor:
        a, b = (self.lora[f"{layer}_{name}_{side}"].to(HALF) for side in "ab")
        base = functional.linear(x, self.frozen[f"{layer}.{name}.weight"], self.frozen[f"{layer}.{name}.bias"])
        return base.addmm_(functional.dropout(x @ a, self.dropout, self.training), b)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        return functional.layer_norm(x, [WIDTH], self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"], EPSILON)

    def forward(self, sequences: list[Sequence]) -> tuple[Tensor, Tensor]:
        """Each token's vector, and which tokens are not padding."""
        ids, roles = padded([s.ids for s in sequences]), padded([s.roles for s in sequences])
        real = ids > 0
        rows, length = ids.shape
        words = self.words[ids]
        if self.training:  # Hiding a word now and then keeps the model from resting on single cues.
            words = words * (torch.rand(rows, length, 1) > self.dropout / 2)
        x = self._norm("norm", (words + self.positions[:length] + self.roles[roles]).to(HALF)).flatten(0, 1)
        hidden = (~real * -1e4).to(HALF).repeat_interleave(HEADS, 0)[:, None]
        for layer in range(fetch.LAYERS):
            q, k, v = (
                self._linear(layer, "qkv", x).view(rows, length, 3, HEADS, -1).permute(2, 0, 3, 1, 4).flatten(1, 2)
            )
            # Written out, because torch's fused attention is far slower on a CPU in bfloat16.
            scores = torch.baddbmm(hidden, q, k.transpose(1, 2), alpha=(WIDTH // HEADS) ** -0.5)
            attended = (scores.softmax(-1) @ v).unflatten(0, (rows, HEADS))
            x = self._norm(
                f"{layer}.mix.norm", x + self._linear(layer, "mix", attended.transpose(1, 2).reshape(x.shape))
            )
            wide = functional.gelu(self._linear(layer, "up", x))
            x = self._norm(f"{layer}.down.norm", x + self._linear(layer, "down", wide))
        return x.view(rows, length, WIDTH).float(), real

    def pooled(self, sequences: list[Sequence]) -> Tensor:
        states, real = self(sequences)
        return (states * real[..., None]).sum(1) / real.sum(1, keepdim=True)

    def save(self, path: Path) -> None:
        named = {k.removeprefix("lora.").replace("_", "."): v for k, v in self.state_dict().items()}
        save_file({name: tensor.half().numpy() for name, tensor in named.items()}, path)

    def load(self, path: Path) -> None:
        """All but the head, which belongs to the other task."""
        saved, names = load_file(path), [name for name in self.state_dict() if not name.startswith("head")]
        tensors = {name: torch.tensor(saved[name.removeprefix("lora.").replace("_", ".")]) for name in names}
        self.load_state_dict(tensors, strict=False)


def padded(rows: list[list[int]], fill: int = 0) -> Tensor:
    """Lengths are rounded up, because the matrix library builds a kernel for each new shape."""
    length = -(-max(map(len, rows)) // 8) * 8
    return torch.tensor([row + [fill] * (length - len(row)) for row in rows])
