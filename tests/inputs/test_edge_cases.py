"""Small hard inputs with known answers, through every door that can take them."""

import json
from pathlib import Path

import numpy as np
import pytest

from knnlib import KNNClassifier, KNNRegressor, classify0

CASES = json.loads((Path(__file__).parent / "edge_cases.json").read_text())


def decoded(value):
    if isinstance(value, list):
        return [decoded(item) for item in value]
    return float(value) if value in ("NaN", "Infinity") else value


def by_estimator(case, train, labels, query):
    kind = KNNRegressor if case.get("task") == "regression" else KNNClassifier
    return kind(case["k"], **case["options"]).fit(train, labels).predict(query).tolist()


def by_classify0(case, train, labels, query):
    return [classify0(point, train, labels, case["k"]) for point in np.atleast_2d(query)]


def doors(case):
    if np.ndim(case["query"]) == 2:
        yield by_estimator
    if not case["options"] and "task" not in case:
        yield by_classify0


@pytest.mark.parametrize("as_lists", [False, True], ids=["arrays", "lists"])
@pytest.mark.parametrize(
    ("case", "door"),
    [pytest.param(c, d, id=f"{c['id']}-{d.__name__}") for c in CASES for d in doors(c)],
)
def test_right_or_refused(case, door, as_lists):
    train, query = (np.array(decoded(case[key]), case["dtype"]) for key in ("train", "query"))
    if as_lists:
        train, query = train.tolist(), query.tolist()
    try:
        outcome = door(case, train, decoded(case["labels"]), query)
    except (ValueError, TypeError) as error:
        assert "expect_error" in case or case.get("refusal_ok"), error
        assert [word for word in case.get("expect_error", []) if word not in str(error)] == []
    else:
        assert outcome == case["expect"]
        assert list(map(type, outcome)) == list(map(type, case["expect"]))
