import numpy as np
import pandas as pd

from knnlib import KNNClassifier


def test_a_wide_table_is_explained_by_the_columns_that_matter_within_the_page():
    rows = np.random.default_rng(0).normal(size=(50, 70)).round(3)
    table = pd.DataFrame(rows).add_prefix("measurement ")
    model = KNNClassifier(3, scale={"measurement 41": 50}).fit(table, np.arange(50) % 2)
    working = model.explain(table.iloc[0] + 1)
    assert max(map(len, repr(working).splitlines())) <= 88
    for shown in (repr(working), working._repr_html_()):
        assert shown.count("measurement ") == 12 and "measurement 41" in shown
        assert "12 of the 70 features" in shown
    assert np.shape(working.values) == (3, 70)


def test_the_gaps_add_up_to_the_mean_manhattan_distance():
    table = pd.DataFrame({"mass": [10, 20, 70], "colour": ["red", "blue", "red"]})
    model = KNNClassifier(2, metric="manhattan", scale="minmax").fit(table, [*"abc"])
    working = model.explain([40, "blue"])
    np.testing.assert_allclose(working.gaps, [(20 + 30) / 60 / 2, 1 / 2])
    np.testing.assert_allclose(sum(working.gaps), np.mean(working.distances))
