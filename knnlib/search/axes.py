"""The directions along which rows vary most, and whether finding them would repay the work.

BLAS is held to one thread here. Its others would spin afterwards, on cores that the search needs.
"""

import numpy as np

from knnlib.search.shortlists import Product, Singles
from knnlib.search.sketch import SAMPLE_ROWS
from knnlib.search.threads import one_blas_thread

NARROWEST, WIDEST = 256, 2**13  # narrower rows are quick as they are; wider ones round too much
FEWEST_QUERIES = 1000  # fewer save less time than it takes to project the rows
FEWEST_ROWS = 8000  # fewer are searched in little more time than it takes to find their axes
ROWS_PER_LISTED = 256  # with a longer list, too many rows are within its radius
ALIGNMENT = 4  # random rows have 1, sentence embeddings about 10, and small images about 100
FITTED_SHARE, MOST_FITTED = 1 / 8, 4096  # more rows would improve the axes by less than they cost
REFINEMENTS = 2  # and so would more of these


def axes_pay(wide: Product, queries: int, length: int) -> bool:
    """Whether the job is large and wide, and a sample of its rows keeps to few directions.

    Between random rows of d columns, the mean squared cosine is 1/d. Shared directions raise it.
    """
    if queries < FEWEST_QUERIES or wide.metric.p != 2 or not NARROWEST <= wide.width <= WIDEST:
        return False
    if len(wide.sketch) < max(FEWEST_ROWS, ROWS_PER_LISTED * length):
        return False
    sample = sample_directions(wide.sketch[:, :-1], SAMPLE_ROWS)
    with one_blas_thread():
        cosines = (sample @ sample.T)[np.triu_indices(len(sample), 1)]
    return bool(np.square(cosines).mean() * wide.width > ALIGNMENT)


def principal_axes(centred: Singles, count: int) -> Singles:
    """Perpendicular columns of length 1, which span roughly the first `count` principal axes.

    Multiplying by the covariance pulls any axes towards those, far sooner than `eigh` finds them.
    """
    fitted = min(int(FITTED_SHARE * len(centred)), MOST_FITTED)
    sample = sample_directions(centred, max(count, fitted))
    axes = sample[np.arange(count) * len(sample) // count].T
    with one_blas_thread():
        for _ in range(REFINEMENTS):
            pulled = sample.T @ (sample @ axes)
            axes = np.linalg.qr(pulled.astype(np.float64)).Q.astype(np.float32)
    return axes


def sample_directions(centred: Singles, size: int) -> Singles:
    """About `size` rows, each brought to length 1 so that no outlier drowns the others."""
    sample = centred[:: max(1, len(centred) // size)]
    lengths = np.sqrt(np.vecdot(sample, sample))[:, None]
    return np.divide(sample, lengths, out=np.zeros_like(sample), where=lengths > 0)
