"""One line of the table."""

from typing import NamedTuple

HEADER = "| Row | Input | Measured | Against | Baseline | Ratio | Target | |\n|---|---|--:|---|--:|--:|---|---|"


class Result(NamedTuple):
    what: str
    input: str
    value: float
    against: str
    baseline: float | None
    """None if it could not be measured, and `against` says why."""
    at_most: float | None = None
    """The target for the ratio."""
    unit: str = "s"

    def __str__(self) -> str:
        cells = [self.what, self.input, self._shown(self.value), self.against]
        if self.baseline is not None:
            cells += [self._shown(self.baseline), f"{self.value / self.baseline:.2f}x"]
            if self.at_most is not None:
                cells += [f"≤ {self.at_most:g}x", "met" if self.value <= self.at_most * self.baseline else "**missed**"]
        return "| " + " | ".join(cells + [""] * (8 - len(cells))) + " |"

    def _shown(self, value: float) -> str:
        if self.unit == "s":
            return f"{value:.2f} s" if value >= 1 else f"{1000 * value:.1f} ms"
        return f"{value:.3g} {self.unit}"
