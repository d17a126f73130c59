"""The work that is timed. Each case is a name, and a function for each contender."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import faiss
import numpy as np
import pandas as pd
from inputs import FASHION, NO_FASHION, fashion_mnist, normal
from pykdtree.kdtree import KDTree
from scipy.spatial.distance import cdist
from sklearn import metrics, model_selection, neighbors, pipeline, preprocessing
from timing import Contenders

import knnlib
from knnlib import datasets

Cases = Iterator[tuple[str, Contenders]]
SCALERS = {"standard": preprocessing.StandardScaler, "minmax": preprocessing.MinMaxScaler}


def scikit_learn(work: Callable[[int], Any]) -> Contenders:
    return {f"scikit-learn/{jobs}": partial(work, jobs) for jobs in (1, -1)}


def fit_predict(
    X: Any, y: Any, Q: Any, k: int, call: str = "predict", regress: bool = False, **options: Any
) -> dict[str, Callable[[], Any]]:
    ours = knnlib.KNNRegressor if regress else knnlib.KNNClassifier
    theirs = neighbors.KNeighborsRegressor if regress else neighbors.KNeighborsClassifier
    return {
        "knnlib": lambda: getattr(ours(k, **options).fit(X, y), call)(Q),
        **scikit_learn(lambda jobs: getattr(theirs(k, n_jobs=jobs, **options).fit(X, y), call)(Q)),
    }


def with_faiss(X: Any, y: Any, Q: Any, k: int, metric: str = "euclidean") -> Contenders:
    def flat_search() -> Any:  # it fetches the labels, but is spared the vote
        examples, queries = X.astype(np.float32), Q.astype(np.float32)
        if metric == "cosine":
            faiss.normalize_L2(examples)
            faiss.normalize_L2(queries)
        index = (faiss.IndexFlatIP if metric == "cosine" else faiss.IndexFlatL2)(X.shape[1])
        index.add(examples)
        return y[index.search(queries, k)[1]]

    return {**fit_predict(X, y, Q, k, metric=metric), "faiss": flat_search}


def with_pykdtree(X: Any, y: Any, Q: Any, k: int) -> Contenders:
    return {**fit_predict(X, y, Q, k), "pykdtree": lambda: y[KDTree(X).query(Q, k)[1]]}


def named(rows: int, columns: int, queries: int, k: int) -> str:
    return f"{rows:,} x {columns}, {queries:,} queries, k={k}"


def euclidean() -> Cases:
    for rows, columns, queries, k in [
        (15_000, 16, 5000, 20),
        (100_000, 16, 3000, 5),
        (40_000, 32, 4000, 1),
        (60_000, 64, 3000, 10),
        (100_000, 128, 2000, 20),
        (25_000, 300, 3000, 5),
        (15_000, 784, 2000, 20),
        (100_000, 784, 2000, 10),
    ]:
        yield named(rows, columns, queries, k), with_faiss(*normal(rows, columns, queries), k)


def other_metrics() -> Cases:
    sizes = [(15_000, 16, 3000, 20), (100_000, 64, 2000, 5), (15_000, 784, 2000, 20)]
    for metric in ("cosine", "manhattan"):
        for rows, columns, queries, k in sizes:
            shape = rows, columns, queries
            yield f"{metric}, {named(*shape, k)}", fit_predict(*normal(*shape), k, metric=metric)
    X, y, Q = normal(20_000, 32, 500)
    yield f"chebyshev, {named(20_000, 32, 500, 5)}", fit_predict(X, y, Q, 5, metric="chebyshev")
    yield "minkowski p=3, the same", fit_predict(X, y, Q, 5, metric="minkowski", p=3)
    yield "hamming, the same, rounded", fit_predict(X.round(), y, Q.round(), 5, metric="hamming")


def small_and_narrow() -> Cases:
    for columns in (2, 3):
        yield (
            named(200_000, columns, 50_000, 5),
            with_pykdtree(*normal(200_000, columns, 50_000), 5),
        )
    for shape in [
        (100_000, 6, 10_000),
        (100_000, 10, 3000),
        (150, 4, 50),
        (300, 13, 100),
        (500, 30, 200),
    ]:
        yield named(*shape, 5), fit_predict(*normal(*shape), 5)
    for rows, columns in [(3000, 4), (3000, 20), (5000, 64)]:
        X, y, Q = normal(rows, columns, 100)
        models = {"knnlib": knnlib.KNNClassifier()} | {
            f"scikit-learn/{jobs}": neighbors.KNeighborsClassifier(n_jobs=jobs) for jobs in (1, -1)
        }
        yield (
            f"100 single queries, fitted on {rows:,} x {columns}",
            {name: partial(one_at_a_time, model.fit(X, y), Q) for name, model in models.items()},
        )


def one_at_a_time(model: Any, Q: Any) -> Any:
    return [model.predict(query[None]) for query in Q]


def grid_search(prepare: Any, ks: Any, cv: Any, jobs: int, **options: Any) -> Any:
    model = pipeline.Pipeline([("prepare", prepare), ("knn", neighbors.KNeighborsClassifier())])
    return model_selection.GridSearchCV(
        model, {"knn__n_neighbors": ks}, cv=cv, n_jobs=jobs, **options
    )


def choosing() -> Cases:
    def choose(X: Any, y: Any, ks: range, folds: Any, scale: str | None) -> Contenders:
        cv = model_selection.LeaveOneOut() if folds == "loo" else folds
        prepare = preprocessing.StandardScaler() if scale else "passthrough"
        model = knnlib.KNNClassifier(scale=scale)
        return {
            "knnlib": lambda: knnlib.choose_k(model, X, y, ks=ks, folds=folds),
            **scikit_learn(lambda jobs: grid_search(prepare, ks, cv, jobs, refit=False).fit(X, y)),
        }

    X, y, _ = normal(3000, 20, 0)
    yield (
        "choose_k, 30 k, 5 folds, standardised, 3,000 x 20",
        choose(X, y, range(1, 31), 5, "standard"),
    )
    X, y = datasets.digits()
    yield "the same on the digits, 3,823 x 64", choose(X, y, range(1, 31), 5, "standard")
    X, y = datasets.wine()
    yield "leave-one-out, 5 k, wine", choose(X, y, range(1, 6), "loo", None)
    yield "the same, standardised for each fold", choose(X, y, range(1, 6), "loo", "standard")


def with_scale(X: Any, y: Any, Q: Any, k: int, scale: Any, scaler: Any) -> Contenders:
    def theirs(jobs: int) -> Any:
        model = neighbors.KNeighborsClassifier(k, n_jobs=jobs)
        return pipeline.make_pipeline(scaler, model).fit(X, y).predict(Q)

    ours = knnlib.KNNClassifier(k, scale=scale)
    return {"knnlib": lambda: ours.fit(X, y).predict(Q), **scikit_learn(theirs)}


def scaled() -> Cases:
    def both(X: Any, y: Any, Q: Any, k: int, scale: str) -> Contenders:
        return with_scale(X, y, Q, k, scale, SCALERS[scale]())

    for rows, columns, queries, k in [
        (300, 13, 100, 5),
        (200_000, 3, 50_000, 5),
        (15_000, 16, 5000, 20),
        (60_000, 64, 3000, 10),
        (15_000, 784, 2000, 20),
    ]:
        shape = rows, columns, queries
        yield f"standard, {named(*shape, k)}", both(*normal(*shape), k, "standard")
    (X, y), (Q, _) = datasets.digits("train"), datasets.digits("test")
    yield "minmax, the digits", both(X, y, Q, 5, "minmax")
    X, y, Q = normal(20_000, 12, 3000)
    X, Q = (np.hstack([(2 * a[:, :10]).round().clip(-3, 3), a[:, 10:] > 0]) for a in (X, Q))
    yield (
        f"minmax, 10 ratings and 2 yes/no, {named(20_000, 12, 3000, 5)}",
        both(X, y, Q, 5, "minmax"),
    )


def other_calls() -> Cases:
    X, y, Q = normal(20_000, 32, 3000)
    yield f"predict_proba, {named(20_000, 32, 3000, 10)}", fit_predict(X, y, Q, 10, "predict_proba")
    yield "regression", fit_predict(X, X[:, 0], Q, 10, regress=True)
    yield "1/d weights", fit_predict(X, y, Q, 10, weights="distance")
    yield "a function as weights", fit_predict(X, y, Q, 10, weights=lambda d: np.exp(-d))
    yield "text labels", fit_predict(X, np.array(list("abcde"))[y], Q, 10)
    yield "2,000 classes", fit_predict(X, np.arange(len(X)) % 2000, Q, 10)
    frames = (
        pd.DataFrame(X).add_prefix("x"),
        pd.Series(y).astype(str),
        pd.DataFrame(Q).add_prefix("x"),
    )
    yield "DataFrames", fit_predict(*frames, 10)
    yield "k=200", with_faiss(X, y, Q, 200)
    yield "k=2,000", with_faiss(X, y, Q, 2000)
    search = neighbors.NearestNeighbors
    yield (
        "nearest",
        {
            "knnlib": lambda: knnlib.nearest(Q, X, 10),
            **scikit_learn(lambda jobs: search(n_neighbors=10, n_jobs=jobs).fit(X).kneighbors(Q)),
        },
    )
    yield (
        "classify0, one query",
        {
            **fit_predict(X, y, Q[:1], 10),
            "knnlib": lambda: knnlib.classify0(Q[0], X, y, 10),
        },
    )
    for metric in ("euclidean", "manhattan"):
        yield f"pairwise_distances, {metric}, 3,000 x 3,000", all_pairs(Q, X[:3000], metric)


def all_pairs(A: Any, B: Any, metric: str) -> Contenders:
    return {
        "knnlib": lambda: knnlib.pairwise_distances(A, B, metric=metric),
        **scikit_learn(lambda jobs: metrics.pairwise_distances(A, B, metric, n_jobs=jobs)),
        "scipy": lambda: cdist(A, B, metric.replace("manhattan", "cityblock")),
    }


def real_and_hard() -> Cases:
    (X, y), (Q, _) = datasets.digits("train"), datasets.digits("test")
    yield "digits, 3,823 x 64, 1,797 queries", with_faiss(X, y, Q, 5)
    for name, (X, y) in {"yeast": datasets.yeast(), "penguins": datasets.penguins()}.items():
        yield f"{name}, every row a query", fit_predict(X, y, X, 5)
    X, y, Q = normal(50_000, 20, 2000)
    yield f"yes/no features, {named(50_000, 20, 2000, 5)}", fit_predict(X > 0, y, Q > 0, 5)
    few = np.arange(len(X)) % 8
    yield "only 8 different rows", fit_predict(X[few], y, Q, 5)
    wide = np.array([1e4, *[1] * 19])
    yield "one column 10,000 times as wide", fit_predict(X * wide, y, Q * wide, 5)
    far = 1e6 * (few[:, None] % 2)
    yield "two clusters a million apart", fit_predict(X + far, y, Q + far[:2000], 5)
    hot = np.eye(2000)
    yield (
        "all distances equal, 2,000 x 2,000, 200 queries",
        fit_predict(hot, y[:2000], hot[:200] * 0, 5),
    )


def wide_and_real() -> Cases:
    if FASHION.is_dir():
        X, y, Q = fashion_mnist()
        for metric in ("euclidean", "cosine"):
            name = f"Fashion-MNIST, {metric}, {named(len(X), X.shape[1], len(Q), 10)}"
            yield name, with_faiss(X, y, Q, 10, metric)
    else:
        print(NO_FASHION, file=sys.stderr)
    train, test = datasets.banking("train"), datasets.banking("test")
    X, y, Q = train.embeddings, train.intents, test.embeddings
    name = f"banking embeddings, cosine, {named(len(X), X.shape[1], len(Q), 10)}"
    yield name, with_faiss(X, y, Q, 10, "cosine")


def ten_times_the_size() -> Cases:
    yield named(1_000_000, 32, 2000, 10), with_faiss(*normal(1_000_000, 32, 2000), 10)
    yield named(20_000, 64, 50_000, 10), with_faiss(*normal(20_000, 64, 50_000), 10)
    yield named(2_000_000, 3, 500_000, 5), with_pykdtree(*normal(2_000_000, 3, 500_000), 5)
