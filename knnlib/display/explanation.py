"""What `explain` returns. Chapters 6 and 11."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from knnlib.display import Displayed, Table, as_text


@dataclass(frozen=True, repr=False)
class Explanation(Displayed):
    """One prediction's working. Every list but the first two has an entry for each neighbour.

    `values` are in the units given to `fit`, `distances` are measured after scaling, and `weights`
    are shares of the whole vote.
    """

    features: list[Any]
    query: list[Any]
    rows: list[Any]
    values: list[list[Any]]
    labels: list[Any]
    distances: list[float]
    weights: list[float]
    prediction: Any
    is_vote: bool

    @property
    def tally(self) -> dict[Any, float]:
        """Each label's share of the vote, the winner first."""
        totals: dict[Any, float] = {}
        for label, weight in zip(self.labels, self.weights, strict=True):
            totals[label] = totals.get(label, 0) + weight
        return dict(sorted(totals.items(), key=lambda item: (item[0] != self.prediction, -item[1])))

    def _parts(self) -> Iterator[str | Table]:
        k = len(self.rows)
        if self.is_vote:
            tally = ", ".join(f"{as_text(c)} {share:.1%}" for c, share in self.tally.items())
            yield f"Prediction: {as_text(self.prediction)}. The vote (k={k}): {tally}."
        else:
            yield f"Prediction: {self.prediction:.6g}, the labels' weighted mean (k={k})."
        form = ".3f" if 0.1 <= max(self.distances) < 1e5 else ".3g"
        neighbours = zip(
            self.rows, self.labels, self.distances, self.weights, self.values, strict=True
        )
        yield Table(
            ["row", "label", "distance", "weight", *self.features],
            [
                ["query", "", "", "", *self.query],
                *(
                    [row, label, format(d, form), f"{w:.1%}", *v]
                    for row, label, d, w, v in neighbours
                ),
            ],
        )
