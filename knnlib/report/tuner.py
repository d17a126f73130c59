"""Choosing the scale, the votes and k by cross-validation, on whichever folds it is given."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from knnlib.cross_validation import Trial
from knnlib.display.progress import Advance
from knnlib.estimators import KNN, KNNClassifier, KNNRegressor
from knnlib.inputs.arrays import Indices
from knnlib.inputs.columns import Columns
from knnlib.inputs.folds import Fold
from knnlib.inputs.labels import Labels
from knnlib.inputs.weights import WITHOUT_GAPS
from knnlib.report.intake import Intake
from knnlib.report.measure import Measure
from knnlib.report.ways import Way
from knnlib.scaling import Scale, is_learned
from knnlib.selection import ALWAYS_TRIED, KChoice, best_k
from knnlib.voting import Weighting

LARGER_KS = 10  # beyond those always tried, up to the square root of the number of rows
MOST_TESTED = 5000  # in a longer table, each choice is judged on a sample of about so many rows

Lesson = tuple[Indices, list[Fold]]  # the rows that may teach the scale, and the folds that use it


@dataclass(frozen=True, eq=False)
class Best:
    """The options and k with the lowest loss, and what they `predicted` for the `tested` rows."""

    scale: Scale
    weighting: Weighting
    choice: KChoice
    tested: Indices
    predicted: Labels

    @property
    def loss(self) -> float:
        return float(self.choice.losses.min())


def candidate_ks(rows: int) -> list[int]:
    larger = np.geomspace(ALWAYS_TRIED, max(ALWAYS_TRIED, math.isqrt(rows)), LARGER_KS + 1)
    return sorted({*range(1, ALWAYS_TRIED), *larger.round().astype(int).tolist()})


def _check_by_name(scale: Any, used: list[Any]) -> None:
    """A position would count only the columns that are used, which the reader has yet to see."""
    for name, _ in scale.items() if hasattr(scale, "items") else ():
        if name not in used:
            raise ValueError(f"scale names {name!r}, but the columns that are used are {used}.")


class Tuner:
    """It chooses what the reader's `options` leave open. Of equal losses, the first listed wins."""

    def __init__(self, data: Intake, options: dict[str, Any], copies: Indices, seed: int) -> None:
        self.data, self.options, self.copies, self.seed = data, options, copies, seed
        self.model = KNNRegressor() if data.regress else KNNClassifier()
        equal = "standard" if options.get("metric") == "cosine" else "minmax"
        self.model.set_params(**{"scale": equal, "missing": "fill", **options})
        _check_by_name(self.model.scale, list(data.features))
        self.trial = Trial(self.model, data.features, data.labels)
        training = self.trial.training
        self.measure = Measure(data.regress, training.balanced)

        self.scales = [training.scale]
        has_weights_to_learn = (
            data.features.shape[1] > 1 and training.metric.name not in WITHOUT_GAPS
        )
        if "scale" not in options and has_weights_to_learn:
            self.scales.insert(0, "learned")
        if "weights" not in options:
            self.trial.weightings = ["uniform", "distance"]

        self.lots = np.random.default_rng(seed).random(len(copies))
        self.in_sample = self.lots < MOST_TESTED * self.measure.weights(self.trial.y)
        self._learned: dict[tuple[Way, bytes], dict[str, Any]] = {}

    def best(self, way: Way, lessons: list[Lesson], advance: Advance) -> Best:
        room = self.trial.room(pair for _, pairs in lessons for pair in pairs)
        ks = [k for k in candidate_ks(len(self.lots)) if k <= room]
        contenders = []
        for scale in self.scales:
            runs = []
            for teachers, pairs in lessons:
                sampled = [(self.mixed(train), self.sampled(test)) for train, test in pairs]
                runs.append(self.prepared(way, scale, teachers).predict(sampled, ks))
                advance(1 / len(self.scales))
            tested, answers = (np.hstack(parts) for parts in zip(*runs, strict=True))
            by_weighting = np.split(answers, len(self.trial.weightings))
            for weighting, by_k in zip(self.trial.weightings, by_weighting, strict=True):
                choice = best_k(ks, self.trial.y[tested], by_k, self.measure, self.measure.name)
                contenders.append(Best(scale, weighting, choice, tested, by_k[ks.index(choice.k)]))
        return min(contenders, key=lambda contender: contender.loss)

    def predict(self, way: Way, fold: Fold, best: Best) -> Labels:
        """The answer for every one of the fold's held-out rows."""
        train, test = fold
        trial = self.prepared(way, best.scale, train)
        trial.weightings = [best.weighting]
        return trial.predict([(self.mixed(train), test)], [best.choice.k])[1][0]

    def last_model(self, way: Way, best: Best, columns: Columns) -> KNN:
        """Fitted to all the rows. It reads its queries with these `columns`."""
        everyone = np.arange(len(self.lots))
        training = self.prepared(way, best.scale, everyone).training
        labels = self.trial.as_given(self.trial.y)
        training = replace(training, labels=labels, columns=columns, weighting=best.weighting)
        scale = self.options.get("scale", best.scale)  # as the reader wrote it
        self.model.set_params(k=best.choice.k, scale=scale, weights=best.weighting)
        return self.model.learn(self.data.features, training.take(self.mixed(everyone)))

    def learned_scale(self, way: Way, best: Best) -> Scale:
        """The weights that all the rows teach, or "minmax" if the `best` scale is not learned."""
        if not is_learned(best.scale):
            return "minmax"
        return self.prepared(way, best.scale, np.arange(len(self.lots))).training.scale

    def prepared(self, way: Way, scale: Scale, teachers: Indices) -> Trial:
        """The trial with this scale. If that is "learned", only the `teachers` have a say in it."""
        trial = self.trial.changed(scale=scale)
        if way.hidden is not None:  # a constant column has no say
            rows = trial.training.rows.copy()
            rows[:, way.hidden] = 0
            trial = trial.changed(rows=rows)
        if not is_learned(scale):
            return trial
        key = (way, teachers.tobytes())
        if key not in self._learned:
            with_kin = replace(trial.training, kinships=(self.copies.astype(float), way.kinship()))
            taught = with_kin.take(teachers).voters().after_learning()
            self._learned[key] = {"scale": taught.scale, "learned_weights": taught.learned_weights}
        return trial.changed(**self._learned[key])

    def sampled(self, rows: Indices) -> Indices:
        """Those that are in the sample, or all of them if they are so few that it missed them."""
        return rows[self.in_sample[rows]] if self.in_sample[rows].any() else rows

    def mixed(self, rows: Indices) -> Indices:
        """The earlier row wins a tie, so in a sorted file one class would win them all."""
        return rows[np.argsort(self.lots[rows])]
