"""Finding the hardest test that the table calls for, and running it as nested cross-validation."""

import math
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from knnlib.cross_validation import Trial
from knnlib.display.progress import Advance
from knnlib.estimators import KNN
from knnlib.inputs.arrays import Floats, Indices
from knnlib.inputs.folds import Fold
from knnlib.inputs.labels import Labels
from knnlib.metrics import Interval
from knnlib.report import clues
from knnlib.report.intake import Intake
from knnlib.report.measure import Measure
from knnlib.report.ways import FOLDS, Way
from knnlib.selection import ALWAYS_TRIED, KChoice, best_k

STEPS = FOLDS * (FOLDS + 2)  # folds to fit, for a table that needs no second test
LARGER_KS = 10  # beyond those always tried, up to the square root of the number of rows
WORSE, SURE = 1.25, 3  # a test is clearly worse by this ratio of errors, and this many sigmas


@dataclass(frozen=True, eq=False)
class Outcome:
    """One way's nested cross-validation. `predicted` is for the `tested` rows."""

    way: Way
    choice: KChoice
    tested: Indices
    predicted: Labels
    error: float
    interval: Interval
    is_skewed: bool
    baselines: dict[str, float]
    copies: int


def candidate_ks(rows: int) -> list[int]:
    larger = np.geomspace(ALWAYS_TRIED, max(ALWAYS_TRIED, math.isqrt(rows)), LARGER_KS + 1)
    return sorted({*range(1, ALWAYS_TRIED), *larger.round().astype(int).tolist()})


class Examiner:
    def __init__(
        self, data: Intake, model: KNN, seed: int, advance: Advance, copies_together: bool
    ) -> None:
        self.data, self.seed, self.advance = data, seed, advance
        self.trial = Trial(model, data.features, data.labels)
        self.measure = Measure(data.regress, self.trial.training.balanced)
        self.everyone = np.arange(len(data.labels))
        self.classes = np.zeros_like(self.everyone) if data.regress else self.trial.y
        self.shuffled = self.usual = Way("shuffled", self.everyone)
        if copies_together:
            copies = clues.find_copies(data.features, data.labels)
            if (copies != self.everyone).any():
                self.usual = Way("copies", copies)
        self.done: dict[Way, tuple[KChoice, Indices, Labels]] = {}

    def hardest_way(self) -> Way:
        """The usual test, unless another is clearly worse. Blocks come last, as they say least."""
        hardest = self.usual
        for way in clues.families(self.data):
            if _clearly_worse(self.mistakes(way), self.mistakes(hardest)):
                hardest = way
        for way in clues.clocks(self.data):
            if self._later_is_harder(way) and _clearly_worse(
                self.mistakes(way), self.mistakes(hardest), 1
            ):
                return way
        blocks = Way("blocks", self.everyone)
        if clues.order_may_matter(self.data) and _clearly_worse(
            self.mistakes(blocks), self.mistakes(hardest)
        ):
            return blocks
        return hardest

    def _later_is_harder(self, way: Way) -> bool:
        """A forward test has fewer rows, and dates that are all new. Neither is to count against it."""
        judge = self
        if way.column in self.data.features and self.data.features.shape[1] > 1:
            dateless = copy(self)
            dateless.trial, dateless.done = (
                self.trial.without(self.data.features.columns.get_loc(way.column)),
                {},
            )
            if not _clearly_worse(dateless.mistakes(self.usual), self.mistakes(self.usual)):
                judge = dateless
        same_sizes = replace(way, keys=np.random.default_rng(self.seed).permutation(way.keys))
        return _clearly_worse(judge.mistakes(way), judge.mistakes(same_sizes))

    def folds(self, way: Way, rows: Indices) -> list[Fold]:
        """That way's folds of these rows. None but the shuffled trains on a copy of a test row."""
        pairs, copies = [], self.everyone if way is self.shuffled else self.usual.keys
        for train, test in way.folds(rows, self.classes[rows], self.seed):
            train, test = rows[train], rows[test]
            train = train[~np.isin(copies[train], copies[test])]
            if len(test) and self.trial.room([(train, test)]):
                pairs.append((train, test))
        return pairs

    def choose(self, pairs: list[Fold], most: float = math.inf) -> tuple[KChoice, Indices, Labels]:
        """The best k for these folds, the rows tested, and each k's answers for them."""
        room = min(self.trial.room(pairs), most)
        ks = [k for k in candidate_ks(len(self.everyone)) if k <= room]
        tested, answers = self.trial.predict(pairs, ks, self.advance)
        choice = best_k(ks, self.trial.y[tested], answers, self.measure, self.measure.name)
        return choice, tested, answers

    def on_all_rows(self, way: Way) -> tuple[KChoice, Indices, Labels]:
        if way not in self.done:
            self.done[way] = self.choose(self.folds(way, self.everyone))
        return self.done[way]

    def mistakes(self, way: Way) -> Floats:
        """The size of each row's mistake at that way's best k, or NaN if it is not tested."""
        sizes = np.full(len(self.everyone), np.nan)
        if self.folds(way, self.everyone):
            choice, tested, answers = self.on_all_rows(way)
            truth, best = self.trial.y[tested], answers[choice.ks == choice.k][0]
            sizes[tested] = self.measure.sizes(truth, best) * self.measure.weights(truth)
        return sizes

    def examine(self, way: Way) -> Outcome:
        """Each fold's k is chosen from its training rows alone."""
        pairs, y = self.folds(way, self.everyone), self.trial.y
        if len(pairs) < 2:
            raise ValueError(f"{way.column!r} has too few different values to test on.")
        choice, tested, answers = self.on_all_rows(way)
        inner = []
        for train, _ in pairs:
            inner_pairs = (
                self.folds(way, train) or self.folds(self.shuffled, train) or [(train, train)]
            )
            inner.append(self.choose(inner_pairs, most=choice.ks[-1])[0])
        fold = np.repeat(np.arange(len(pairs)), [len(test) for _, test in pairs])
        k_at = np.searchsorted(choice.ks, [each.k for each in inner])
        predicted = answers[k_at[fold], np.arange(len(tested))]

        if self.data.regress:
            guesses = {"always answering the mean": [y[train].mean() for train, _ in pairs]}
        else:
            guesses = {
                "always answering the commonest class": [np.bincount(y).argmax()] * len(pairs)
            }
        if way.kind == "time":
            latest = [train[::-1][way.keys[train[::-1]].argmax()] for train, _ in pairs]
            guesses["repeating the last known value"] = y[latest]
        baselines = {
            name: self.measure(y[tested], np.take(each, fold)) for name, each in guesses.items()
        }

        families = (self.usual if way.is_ordered else way).keys[tested]
        low, high, is_skewed = self.measure.interval(
            y[tested], predicted, families, fold if way.is_ordered else families
        )
        # The last model has a quarter more rows than these had, as these had than the inner ones.
        fewer_rows = float(np.mean([each.losses.min() for each in inner]))
        gain = choice.losses.min() / fewer_rows if choice.losses.min() < fewer_rows else 1
        copies = int(np.sum(self.usual.keys != self.everyone))
        error = self.measure(y[tested], predicted)
        return Outcome(
            way,
            choice,
            tested,
            self.trial.as_given(predicted),
            error,
            Interval(float(low * gain), high),
            is_skewed,
            baselines,
            copies,
        )


def _clearly_worse(these: Floats, those: Floats, ratio: float = WORSE) -> bool:
    """Row by row, among the rows that both tested."""
    both = ~np.isnan(these + those)
    these, those = these[both], those[both]
    if not both.any() or these.sum() <= ratio * those.sum():
        return False
    excess = (these - those) / these.max()
    return bool(excess.mean() > SURE * excess.std() / len(excess) ** 0.5)
