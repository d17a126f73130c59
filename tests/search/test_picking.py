"""The picking of places out of a table of scores."""

import numpy as np
import pytest

from knnlib.search.picking import EMPTY, LARGEST_HAND, Scored, in_runs, low_in_hands, lowest_in_runs


@pytest.mark.parametrize("filled", [1, 30, 256, 257, 9000])
@pytest.mark.parametrize("count", [1, 24, 200])
def test_the_picks_are_distinct_filled_places_and_begin_with_the_lowest(filled, count):
    scores = np.full((9, filled + -filled % LARGEST_HAND), np.inf)
    scores[:, :filled] = np.random.default_rng(0).normal(size=(9, filled))
    picks = low_in_hands(scores, filled, count)
    assert [len(set(row)) for row in picks] == [min(count, filled)] * 9
    assert picks.max() < filled
    np.testing.assert_array_equal(picks[:, 0], scores.argmin(axis=1))


@pytest.mark.parametrize("share", [0, 0.01, 0.3, 1])
def test_the_runs_hold_each_marked_place_once(share):
    marked = np.random.default_rng(0).random((40, 61)) < share
    askers, runs = in_runs(marked)
    times = np.zeros(marked.shape, int)
    run, at = np.nonzero(runs != EMPTY)
    np.add.at(times, (askers[run], runs[run, at]), 1)
    np.testing.assert_array_equal(times, marked)


@pytest.mark.parametrize("queries", [1, 255, 256, 300])
def test_the_lowest_in_runs_are_those_of_the_whole_table(queries):
    scores = np.random.default_rng(0).normal(size=(queries, 50))
    scores[:, EMPTY] = -9  # which an empty place must not pass off as its own
    ceilings = np.sort(scores)[:, 9]
    parts = []
    for marked in (scores < -1.5, (scores >= -1.5) & (scores <= ceilings[:, None] + 1)):
        askers, runs = in_runs(marked)
        parts.append(Scored(askers, runs, scores[askers[:, None], runs]))
    places, last = lowest_in_runs(parts, ceilings, 6)
    np.testing.assert_array_equal(places, scores.argsort()[:, :6])
    np.testing.assert_array_equal(last, np.sort(scores)[:, 5])
