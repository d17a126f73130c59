"""The calls for a reader's own table, on a small one and a large one, beside scikit-learn's."""

import logging
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cases import Cases, grid_search, scikit_learn, with_scale
from inputs import mixed_table, normal
from sklearn import compose, impute, model_selection, neighbors, pipeline, preprocessing

import knnlib
from knnlib.report.tuner import candidate_ks

ROWS_PER_FAMILY = 8


def every_call() -> Cases:
    logging.getLogger("knnlib").setLevel(logging.ERROR)  # new rows with blanks are logged
    for rows in (300, 1_000_000):
        yield from dividing(rows)
    for rows in (300, 50_000):
        yield from weighing(rows)
    for rows in (300, 5000):
        yield from evaluating(rows)
    for rows in (300, 20_000):
        yield from predicting(rows)


def families(rows: int) -> Any:
    return np.random.default_rng(0).integers(rows // ROWS_PER_FAMILY, size=rows)


def dividing(rows: int) -> Cases:
    X, y, _ = normal(rows, 4, 0)
    groups = pd.Series(families(rows)).map("patient {}".format)

    def split() -> Any:
        train, test = next(model_selection.GroupShuffleSplit(1, test_size=0.25).split(X, y, groups))
        return X[train], X[test], y[train], y[test]

    ours = {"knnlib": lambda: knnlib.split(X, y, groups=groups)}
    yield f"split, groups=, {rows:,} rows", {**ours, "scikit-learn": split}
    yield (
        f"make_folds, groups=, {rows:,} rows",
        {
            "knnlib": lambda: knnlib.make_folds(y, groups=groups),
            "scikit-learn": lambda: list(model_selection.GroupKFold().split(X, y, groups)),
        },
    )


def weighing(rows: int) -> Cases:
    X, _, Q = normal(rows, 20, rows // 10)
    y, weights = X[:, :3].sum(axis=1) > 0, np.linspace(1, 2, 20)
    size = f"{rows:,} x 20, {len(Q):,} queries"
    multiply = preprocessing.FunctionTransformer(lambda table: table * weights)
    yield f"own weights, {size}", with_scale(X, y, Q, 5, weights, multiply)
    standardise = preprocessing.StandardScaler()
    yield f"learned, against z-scores alone, {size}", with_scale(X, y, Q, 5, "learned", standardise)


def preparation(features: Any) -> Any:
    words = [name for name in features if name.startswith("word")]
    numbers = pipeline.make_pipeline(
        impute.SimpleImputer(strategy="median"), preprocessing.MinMaxScaler()
    )
    hot = preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return compose.make_column_transformer((hot, words), remainder=numbers)


def evaluating(rows: int) -> Cases:
    table = mixed_table(rows)
    features = table.drop(columns="label")

    def both(table: Any, options: dict[str, Any], cv: Any, groups: Any = None) -> Any:
        def nested(jobs: int) -> Any:
            search = grid_search(preparation(features), candidate_ks(rows), 5, jobs)
            model_selection.cross_val_score(search, features, table.label, groups=groups, cv=cv)
            return search.fit(features, table.label)

        ours = {"knnlib": lambda: knnlib.evaluate(table, "label", **options)}
        return {**ours, **scikit_learn(nested)}

    yield f"evaluate, {rows:,} x 20 mixed columns", both(table, {}, 5)
    named, options = table.assign(who=families(rows)), {"groups": "who", "ignore": "who"}
    yield "the same, groups=", both(named, options, model_selection.GroupKFold(), named.who)
    dated, options = table.assign(day=np.arange(rows)), {"time": "day", "ignore": "day"}
    yield "the same, time=", both(dated, options, model_selection.TimeSeriesSplit())


def predicting(rows: int) -> Cases:
    """A report on so many rows answers as many new ones."""
    both = mixed_table(2 * rows)
    table, new = both[:rows], both[rows:].drop(columns="label")
    report = knnlib.evaluate(table, "label")
    model = neighbors.KNeighborsClassifier(report.k, weights=report.model.weights)
    peer = pipeline.make_pipeline(preparation(new), model).fit(table[list(new)], table.label)
    row = new.iloc[0].to_dict()
    with tempfile.TemporaryDirectory() as folder:
        new.to_csv(path := Path(folder) / "new.csv", index=False)
        calls = {
            f"report.predict, {rows:,} x 20, as many new rows": (
                lambda: report.predict(new),
                lambda: peer.predict(new),
            ),
            "the same, from a file": (
                lambda: report.predict(path),
                lambda: peer.predict(pd.read_csv(path)),
            ),
            "the same, predict_proba": (
                lambda: report.predict_proba(new),
                lambda: peer.predict_proba(new),
            ),
            "the same, one row as a dict": (
                lambda: report.predict(row),
                lambda: peer.predict(pd.DataFrame([row])),
            ),
        }
        for name, (ours, theirs) in calls.items():
            yield name, {"knnlib": ours, "scikit-learn": theirs}
