"""The whole method in one function. Chapter 3 builds it step by step."""

from collections import Counter
from typing import Any

import numpy as np

from knnlib.inputs.lesson import checked
from knnlib.inputs.values import plain


def classify0(query: Any, examples: Any, labels: Any, k: int) -> Any:
    """The commonest label among the k examples nearest to a query. See chapter 3.

    >>> examples = [[1, 1.1], [1, 1], [0, 0], [0, 0.1]]
    >>> classify0([0, 0], examples, ["A", "A", "B", "B"], k=3)
    'B'
    """
    query, examples, labels = checked(query, examples, labels, k)
    # 1. Measure the distance to every example.
    distances = np.sqrt(((examples - query) ** 2).sum(axis=1))
    # 2. Sort, nearest first. Of equal distances, the earlier row comes first.
    order = np.argsort(distances, kind="stable")
    # 3. Take the k nearest.
    neighbours = order[:k]
    # 4. Count their labels.
    votes = Counter(labels[neighbours])
    # 5. Answer. Of equal counts, the label met first (the nearest) wins.
    winner, _count = votes.most_common(1)[0]
    return plain(winner)
