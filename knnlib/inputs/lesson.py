"""The checks for `classify0`, kept apart so that its file holds only the lesson."""

from typing import Any

from knnlib.inputs.arrays import Floats, as_comparable, as_one_row
from knnlib.inputs.labels import Labels, as_labels
from knnlib.inputs.limits import SMALLEST, check_gaps
from knnlib.inputs.options import check_k


def checked(query: Any, examples: Any, labels: Any, k: int) -> tuple[Floats, Floats, Labels]:
    """One query, the examples and their labels as arrays, if `classify0` can answer rightly."""
    (query,), examples = as_comparable(as_one_row(query), examples, ("query", "examples"))
    check_k(k, len(examples))
    maybe_too_close = abs(examples[:, 0] - query[0]) < SMALLEST
    check_gaps(examples[maybe_too_close] - query)
    return query, examples, as_labels(labels, "labels", len(examples))
