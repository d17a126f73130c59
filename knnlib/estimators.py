"""The two estimators: columns -> scaling -> search -> voting."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np

from knnlib import voting
from knnlib.display.explanation import Explanation
from knnlib.distances import Metric
from knnlib.inputs.arrays import Floats, Indices, as_numbers, as_one_row, is_frame
from knnlib.inputs.columns import Columns
from knnlib.inputs.labels import Labels, as_labels, encode
from knnlib.inputs.limits import LARGEST, SMALLEST, check_memory
from knnlib.inputs.options import check_k, check_option
from knnlib.inputs.scikit_learn import Estimator, flat_target
from knnlib.inputs.values import is_number, plain
from knnlib.metrics import wrong
from knnlib.neighbours import Neighbors
from knnlib.scaling import SCALES, Scaler
from knnlib.search.blocks import blocks
from knnlib.search.exact import Searcher

TALLY_CELLS = 2**20  # votes are counted for this many (query, class or neighbour) pairs at a time


class KNN(Estimator, ABC):
    """What the classifier and the regressor share: everything up to the answer."""

    _shown: Any  # for `explain`: the examples as given, or the lengths of their unit vectors

    def __init__(
        self,
        k: int = 5,
        *,
        metric: str = "euclidean",
        p: float | None = None,
        scale: str | None = None,
        weights: voting.Weighting = "uniform",
        missing: str = "refuse",
    ) -> None:
        self.k, self.metric, self.p = k, metric, p
        self.scale, self.weights, self.missing = scale, weights, missing

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Store a copy of the examples `X` and their labels `y`, and learn the scaling.

        `sample_weight` multiplies each example's vote. An example of weight 0 is as if absent.
        """
        fitted = self._unfitted()  # so that a refusal leaves this estimator as it was
        rows, y = fitted._read(X, flat_target(y))
        cosine = self.metric == "cosine"  # which makes its own copy, of unit vectors
        if not cosine and (not isinstance(X, np.ndarray) or X.dtype == np.float64):
            rows = rows.copy()
        fitted._learn(rows, y, fitted._row_weights(y, sample_weight), self.k)
        if is_frame(X):
            fitted._shown = X.copy()
        elif cosine and not self.scale and self.missing == "refuse":
            fitted._shown = np.sqrt(np.einsum("ij,ij->i", rows, rows))
        else:
            fitted._shown = rows.copy() if cosine else rows
        vars(self).pop("feature_names_in_", None)
        vars(self).update(vars(fitted))
        return self

    def kneighbors(self, X: Any, k: int | None = None) -> Neighbors:
        """Each row's nearest examples: distances after scaling, and row numbers as in `fit`."""
        self._check_fitted()
        k = self._k if k is None else check_k(k, len(self._rows))
        distances, indices = self._search(self._queries(X), k)
        return Neighbors(distances, self._rows[indices])

    def predict(self, X: Any) -> Labels:
        """The answer for each row of `X`."""
        queries = self._queries(X)
        return self._decode(self._answers(self._search(queries, self._k), [self._k])[0])

    def explain(self, query: Any) -> Explanation:
        """One prediction's working: the neighbours in their own units, their weights, the tally."""
        query = as_one_row(query)
        queries = self._queries(query)
        found = self._search(queries, self._k)
        weights, rows = self._votes(found)[0], self._rows[found.indices[0]]
        names = self._columns.names
        values = self._shown.iloc[rows] if names else self._shown[rows]
        if values.ndim == 1:
            values = self._searcher.examples[found.indices[0]] * values[:, None]
        return Explanation(
            prediction=plain(self.predict(query)[0]),
            features=names or [f"feature {at + 1}" for at in range(self.n_features_in_)],
            query=(self._columns.frame(query, "query").iloc[0] if names else queries[0]).tolist(),
            rows=rows.tolist(),
            values=np.asarray(values, "O").tolist(),
            labels=list(map(plain, self._decode(self._targets[found.indices[0]]))),
            distances=found.distances[0].tolist(),
            weights=(weights / weights.sum()).tolist(),
            is_vote=isinstance(self, KNNClassifier),
        )

    # `fit` has two halves, so that cross-validation can read once and learn for each fold.

    def _unfitted(self) -> Self:
        return type(self)(**self.get_params())

    def _read(self, X: Any, y: Any) -> tuple[Floats, Labels]:
        """Check the options and the data, and return the data as arrays."""
        check_option("scale", self.scale, SCALES)
        check_option("missing", self.missing, ("refuse", "fill"))
        if not callable(self.weights):
            check_option("weights", self.weights, ("uniform", "distance"))
        self._columns = Columns(X)
        self._metric = Metric.named(self.metric, self.p, tuple(self._columns.codes))
        if self.metric == "cosine" and self.scale == "minmax":
            raise ValueError("scale='minmax' can make zero vectors, so metric='cosine' refuses it.")
        if self.metric == "cosine" and self._columns.codes:
            name = self._columns.names[min(self._columns.codes)]
            raise ValueError(f"metric='cosine' needs numbers, but column {name!r} has categories.")
        rows = self._columns.numbers(X, "X", blanks=self.missing == "fill")
        self.n_features_in_ = rows.shape[1]
        if self._columns.names and all(isinstance(name, str) for name in self._columns.names):
            self.feature_names_in_ = np.array(self._columns.names, dtype=object)
        return rows, self._read_target(y, len(rows))

    def _learn(self, rows: Floats, y: Labels, weights: Floats, k: int) -> None:
        """Learn from rows that `_read` has passed."""
        self._rows = np.flatnonzero(weights)
        if len(self._rows) == 0:
            raise ValueError("Every example has the weight zero, so nobody can vote.")
        if len(self._rows) < len(rows):
            rows, y, weights = rows[self._rows], y[self._rows], weights[self._rows]
        if weights.min() < SMALLEST * weights.max():
            raise ValueError(
                f"The weights run from {weights.min():g} to {weights.max():g}, which is too wide "
                "a range to add up (limit: a factor of 1e150)."
            )
        self._k, self._weighting = check_k(k, len(rows)), self.weights
        self._scaler = Scaler(rows, self.scale, self.missing == "fill", self._metric)
        rows = self._scaler(rows)
        self._metric.check(rows, "X (after scaling)" if self.scale else "X", self._rows)
        self._searcher = Searcher(self._metric.prepare(rows), self._metric, prepared=True)
        self._targets, self._weights = self._learn_target(y, weights / weights.max())

    def _row_weights(self, y: Labels, sample_weight: Any) -> Floats:
        return _as_weights(sample_weight, len(y))

    def _queries(self, X: Any) -> Floats:
        self._check_fitted()
        blanks = self._scaler.typical is not None
        queries = self._columns.numbers(X, "The query table X", blanks=blanks, empty=True)
        if queries.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {queries.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return queries

    def _search(self, queries: Floats, k: int) -> Neighbors:
        queries = self._scaler(queries)
        self._metric.check(queries, "the queries" + " (after scaling)" * bool(self._scaler.scale))
        return self._searcher.nearest(queries, k)

    def _votes(self, found: Neighbors) -> Floats:
        """Each neighbour's weight: distance x class x sample."""
        by_distance = voting.distance_weights(found.distances, self._weighting)
        return by_distance * self._weights[found.indices]

    def _answers(self, found: Neighbors, ks: Sequence[int]) -> Labels:
        """For each k of a rising sequence, the undecoded answers from the first k neighbours."""
        if callable(self._weighting) and len(ks) > 1:  # its weights may depend on k
            return np.vstack([self._answers(found, [k]) for k in ks])
        answers = np.empty((len(ks), len(found.indices)), self._targets.dtype)
        for block, part in self._pieces(found, ks[-1]):
            answers[:, block] = self._combine(self._targets[part.indices], self._votes(part), ks)
        return answers

    def _pieces(self, found: Neighbors, k: int) -> Iterator[tuple[slice, Neighbors]]:
        width = k + len(getattr(self, "classes_", ()))
        for block in blocks(len(found.indices), TALLY_CELLS // width):
            yield block, Neighbors(found.distances[block, :k], found.indices[block, :k])

    @abstractmethod
    def _read_target(self, y: Any, rows: int) -> Labels: ...

    @abstractmethod
    def _learn_target(self, y: Labels, weights: Floats) -> tuple[Labels, Floats]: ...

    @abstractmethod
    def _combine(self, targets: Labels, weights: Floats, ks: Sequence[int]) -> Any: ...

    @abstractmethod
    def _decode(self, answers: Labels) -> Labels: ...


class KNNClassifier(KNN):
    """Predicts a class by the vote of the k nearest examples. See chapters 4 to 6.

    - `metric`, `p`: as in `pairwise_distances`.
    - `scale`: None, "minmax" or "standard", learnt from the rows given to `fit`.
    - `weights`: "uniform", "distance" (1/d), or a function from a table of distances to weights.
    - `class_weight`: None, "balanced" (rows / (classes x rows of the class)), or a mapping from
      label to weight, where a label left out has the weight 1.
    - `ties`: a tied vote goes to the class with the "nearest" member, or the "smallest" label.
    - `missing`: "refuse" missing cells, or "fill" them with the training rows' median or
      commonest category.

    `X` is a table of numbers, or a DataFrame that may also hold booleans, dates (measured in days)
    and categories. Two different categories are 1 apart, the full range of a min-max column.

    >>> KNNClassifier(k=3).fit([[0], [1], [2], [9]], ["a", "a", "b", "b"]).predict([[1.5]]).tolist()
    ['a']
    """

    _estimator_type = "classifier"

    def __init__(
        self,
        k: int = 5,
        *,
        metric: str = "euclidean",
        p: float | None = None,
        scale: str | None = None,
        weights: voting.Weighting = "uniform",
        class_weight: str | Mapping[Any, float] | None = None,
        ties: str = "nearest",
        missing: str = "refuse",
    ) -> None:
        super().__init__(k, metric=metric, p=p, scale=scale, weights=weights, missing=missing)
        self.class_weight, self.ties = class_weight, ties

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the vote, in the order of `classes_`."""
        queries = self._queries(X)
        check_memory(len(queries), len(self.classes_), 8)
        shares = np.empty((len(queries), len(self.classes_)))
        for block, part in self._pieces(self._search(queries, self._k), self._k):
            votes = self._count(self._targets[part.indices], self._votes(part), [self._k])
            shares[block] = voting.shares(*next(votes))
        return shares

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy: 1 minus the error rate."""
        mistakes = wrong(flat_target(y), self.predict(X))
        return 1 - float(np.average(mistakes, weights=_as_weights(sample_weight, len(mistakes))))

    def _read_target(self, y: Any, rows: int) -> Labels:
        check_option("ties", self.ties, ("nearest", "smallest"))
        labels = as_labels(y, "y", rows)
        if labels.dtype.kind == "f" and (labels % 1).any() and len(np.unique(labels)) > 20:
            raise ValueError("y holds continuous numbers, not classes: use KNNRegressor.")
        if not isinstance(self.class_weight, Mapping):
            check_option("class_weight", self.class_weight, (None, "balanced"))
            return labels
        classes = encode(labels)[0].tolist()
        for label, weight in self.class_weight.items():
            if label not in classes:
                raise ValueError(f"class_weight names {label!r}, but the classes are {classes}.")
            if not is_number(weight) or not 0 <= weight <= LARGEST:
                raise ValueError(f"class_weight[{label!r}] must be 0 to 1e150, not {weight!r}.")
        return labels

    def _row_weights(self, y: Labels, sample_weight: Any) -> Floats:
        weights = super()._row_weights(y, sample_weight)
        if not isinstance(self.class_weight, Mapping):
            return weights
        classes, codes = encode(y)
        by_class = np.array([self.class_weight.get(label, 1) for label in classes.tolist()], float)
        return weights * by_class[codes]

    def _learn_target(self, y: Labels, weights: Floats) -> tuple[Labels, Floats]:
        self._ties = self.ties
        self.classes_, codes = encode(y)
        if self.class_weight == "balanced":  # counted here, among the rows that are present
            weights = weights * len(y) / (len(self.classes_) * np.bincount(codes)[codes])
        return codes.astype(np.int32), weights

    def _count(
        self, codes: Indices, weights: Floats, ks: Sequence[int]
    ) -> Iterator[tuple[Floats, Indices]]:
        for k, totals in zip(
            ks, voting.tallies(codes, weights, len(self.classes_), ks), strict=True
        ):
            yield totals, voting.winners(totals, codes[:, :k], weights[:, :k], self._ties)

    def _combine(self, targets: Labels, weights: Floats, ks: Sequence[int]) -> Any:
        return [best for _, best in self._count(targets, weights, ks)]

    def _decode(self, answers: Labels) -> Labels:
        return self.classes_[answers]


class KNNRegressor(KNN):
    """Predicts a number: the weighted mean of the k nearest examples' numbers. See chapter 7.

    The options are those of `KNNClassifier`, without the two that concern classes.

    >>> KNNRegressor(k=2).fit([[0], [1], [9]], [10, 20, 90]).predict([[0.4]]).tolist()
    [15.0]
    """

    _estimator_type = "regressor"

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R²: 1 minus the squared error as a share of that of always answering the mean of `y`."""
        predicted = self.predict(X)
        truth = self._read_target(flat_target(y), len(predicted))
        weights = _as_weights(sample_weight, len(truth))
        if not (unit := np.ptp(truth[weights > 0])):
            return float(np.allclose(truth[weights > 0], predicted[weights > 0], 1e-12, 0))
        gaps = truth - predicted, truth - np.average(truth, weights=weights)
        error, baseline = (np.average((gap / unit) ** 2, weights=weights) for gap in gaps)
        return float(1 - error / baseline)

    def _read_target(self, y: Any, rows: int) -> Labels:
        return as_numbers(as_labels(y, "y", rows), "y").copy()

    def _learn_target(self, y: Labels, weights: Floats) -> tuple[Labels, Floats]:
        return y, weights

    def _combine(self, targets: Labels, weights: Floats, ks: Sequence[int]) -> Any:
        return voting.means(targets, weights, ks)

    def _decode(self, answers: Labels) -> Labels:
        return answers


def _as_weights(sample_weight: Any, rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(rows)
    weights = as_numbers(sample_weight, "sample_weight")
    if weights.shape != (rows,):
        raise ValueError(
            f"sample_weight must have one number for each of the {rows} rows, "
            f"but its shape is {weights.shape}."
        )
    if (negative := weights < 0).any():
        row = negative.argmax()
        raise ValueError(f"sample_weight is negative at row {row}: {weights[row]:g}.")
    return weights
