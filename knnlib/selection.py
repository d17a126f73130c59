"""Choosing k by cross-validation, with one search for all the values of k. Chapter 5."""

import math
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from knnlib.display import Displayed, Table
from knnlib.display.progress import Advance, progress
from knnlib.estimators import KNN, KNNClassifier
from knnlib.inputs.arrays import Floats, Indices
from knnlib.inputs.labels import Labels, encode
from knnlib.inputs.limits import check_memory
from knnlib.inputs.options import check_k
from knnlib.metrics import error_rate, rmse
from knnlib.neighbours import Neighbors
from knnlib.search.blocks import blocks
from knnlib.splitting import Fold, checked_folds, make_folds

Loss = Callable[[Any, Any], float]


@dataclass(frozen=True, repr=False, eq=False)
class KChoice(Displayed):
    """The chosen `k`, and the cross-validated `losses` of all the `ks` that were tried."""

    k: int
    ks: Indices
    losses: Floats
    loss_name: str

    def plot(self, title: str | None = None, **options: Any) -> Any:
        """The loss against k, as a matplotlib figure."""
        from knnlib.teaching import plots

        return plots.curves(
            self.ks,
            {self.loss_name: self.losses},
            title=title or f"Cross-validation chooses k={self.k}",
            xlabel="k (number of neighbours)",
            ylabel=self.loss_name,
            mark_x={f"k={self.k}": self.k},
            **options,
        )

    def _parts(self) -> Iterator[str | Table]:
        yield (
            f"k={self.k} has the lowest cross-validated {self.loss_name}, {self.losses.min():.4g}, "
            f"of {len(self.ks)} values from {self.ks[0]} to {self.ks[-1]}."
        )


def choose_k(
    model: KNN,
    X: Any,
    y: Any,
    *,
    ks: Iterable[int] | None = None,
    folds: int | str | Iterable[Any] = 5,
    loss: Loss | None = None,
    seed: int = 0,
    scale_once: bool = False,
) -> KChoice:
    """The k at which `model`, with its other options as they are, does best. See chapter 5.

    - `ks`: by default 1 to the larger of 20 and the square root of the number of rows, within what
      a fold holds. Of equal losses, the largest k wins.
    - `folds`: a number (shuffled by `seed`, and stratified for a classifier), "loo" for
      leave-one-out, or (train, test) pairs of row numbers.
    - `loss`: a function of (y_true, y_pred), applied to all the folds' predictions together. By
      default it is the error rate, or RMSE for a regressor.
    - `scale_once`: under "loo", learn the scaling and filling once, from all rows. That is much
      faster, and lets each row have a small say in its own scaling.

    `model` itself is left as it is.

    >>> X, y = [[0], [1], [2], [7], [8], [9]], list("aaabbb")
    >>> choose_k(KNNClassifier(), X, y, folds="loo").losses.tolist()
    [0.0, 0.0, 0.0, 0.0, 1.0]
    """
    if not isinstance(model, KNN):
        raise TypeError(f"model must be a KNNClassifier() or a KNNRegressor(), not {model!r}.")
    if loss is not None and not callable(loss):
        raise TypeError(f"loss must be a function of (y_true, y_pred), but it is {loss!r}.")
    trial = Trial(model, X, y)
    pairs = None
    if not (isinstance(folds, str) and folds == "loo"):
        if scale_once:
            raise ValueError("scale_once=True is for folds='loo' only.")
        if isinstance(folds, Iterable) and not isinstance(folds, str):
            pairs = checked_folds(folds, len(trial.y))
        else:
            pairs = make_folds(trial.y, folds, stratify=trial.votes, seed=seed)  # type: ignore[arg-type]
    present = trial.weights > 0
    room = min(present[train].sum() for train, _ in pairs) if pairs else present.sum() - 1
    if ks is None:
        ks = range(1, max(1, min(max(20, math.isqrt(len(trial.y))), room)) + 1)
    if not isinstance(ks, Iterable):
        raise TypeError(f"ks must be a list or a range of the values to try, but it is {ks!r}.")
    ks = sorted({check_k(k, int(room), "Each k, to fit in a fold,") for k in ks})
    if not ks:
        raise ValueError("ks is empty: give at least one k to try.")
    with progress(len(trial.y) if pairs is None else len(pairs), "Choosing k") as advance:
        if pairs is None:
            return trial.choose(ks, *trial.leave_one_out(ks, scale_once, advance), loss)
        return trial.choose(ks, *trial.predict(pairs, ks, advance), loss)


class Trial:
    """A model and its data, read once, to be fitted to many subsets of the rows.

    Classes are held as their positions in `classes`, which keeps the predictions small.
    """

    def __init__(self, model: KNN, X: Any, y: Any) -> None:
        self.model = model._unfitted()
        self.votes = isinstance(model, KNNClassifier)
        self.rows, self.y = self.model._read(X, y)
        self.weights = self.model._row_weights(self.y, None)
        if model.scale is None:  # while the message can still give the caller's row number
            self.model._metric.check(self.rows, "X")
        if self.votes:
            self.classes, codes = encode(self.y)
            self.y = codes.astype(np.min_scalar_type(len(self.classes)))

    def fitted(self, train: Indices, k: int) -> KNN:
        model = copy(self.model)
        model._learn(self.rows[train], self.y[train], self.weights[train], k)
        return model

    def predict(
        self, pairs: Iterable[Fold], ks: list[int], advance: Advance
    ) -> tuple[Indices, Labels]:
        """The rows that were tested, and for each k their predictions."""
        check_memory(len(ks), len(self.y), 2 * self.y.itemsize)
        tested, answers = [], []
        for train, test in pairs:
            model = self.fitted(train, ks[-1])
            for block in blocks(len(test), 2**21 // ks[-1]):
                found = model._search(self.rows[test[block]], ks[-1])
                answers.append(model._decode(model._answers(found, ks)))
            tested.append(test)
            advance(1)
        return np.concatenate(tested), np.hstack(answers)

    def leave_one_out(self, ks: list[int], once: bool, advance: Advance) -> tuple[Indices, Labels]:
        """As `predict`, but with one search for all rows if the folds can share their scaling."""
        everyone = np.arange(len(self.y))
        if not once and (self.model.scale or np.isnan(self.rows).any()):
            pairs = ((np.delete(everyone, row), everyone[row : row + 1]) for row in everyone)
            return self.predict(pairs, ks, advance)
        check_memory(len(ks), len(self.y), self.y.itemsize)
        model = self.fitted(everyone, ks[-1] + 1)
        answers = np.empty((len(ks), len(self.y)), self.y.dtype)
        # Under balanced weights, leaving a row out makes its classmates' votes heavier.
        balanced = getattr(model, "class_weight", None) == "balanced"
        weights = model._weights
        for group in [self.y == c for c in np.unique(self.y)] if balanced else [everyone >= 0]:
            if balanced:
                model._weights = weights * np.where(group, group.sum() / max(group.sum() - 1, 1), 1)
            for block in blocks(group.sum(), 2**18 // ks[-1]):
                test = everyone[group][block]
                distances, indices = model._search(self.rows[test], ks[-1] + 1)
                # Among duplicates a row may not be its own first neighbour, or be listed at all.
                others = model._rows[indices] != test[:, None]
                others[others.all(axis=1), -1] = False
                found = Neighbors(*(a[others].reshape(len(test), -1) for a in (distances, indices)))
                answers[:, test] = model._decode(model._answers(found, ks))
                advance(len(test))
        return everyone, answers

    def choose(self, ks: list[int], tested: Indices, answers: Labels, loss: Loss | None) -> KChoice:
        """Score each k's predictions, and pick the best."""
        truth = self.y[tested]
        if loss is None:
            name, score = ("error rate", error_rate) if self.votes else ("RMSE", rmse)
            losses = np.array([score(truth, answer) for answer in answers])
        else:
            name = getattr(loss, "__name__", "loss").replace("<lambda>", "loss").replace("_", " ")
            labels = self.classes.take if self.votes else np.array
            losses = np.array([float(loss(labels(truth), labels(answer))) for answer in answers])
        if np.isnan(losses).any():
            raise ValueError(f"loss returned NaN for k={ks[np.isnan(losses).argmax()]}.")
        best = np.flatnonzero(np.isclose(losses, losses.min(), rtol=1e-12, atol=0))[-1]
        return KChoice(ks[best], np.array(ks), losses, name)
