"""Seeded tables whose truth is known. Each function takes a generator first, and predicts "y"."""

import numpy as np
import pandas as pd


def said(report):
    return " ".join(repr(report).split())


def numbers(rng, rows, columns):
    return pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")


def coin(rng, rows):
    return rng.choice(["heads", "tails"], rows)


def mixed_up(rng, table):
    return table.iloc[rng.permutation(len(table))].reset_index(drop=True)


def visits(rng, patients=40, each=6, named=None, quantity=False):
    """Similar rows for each patient: one after another, or mixed up and named by a column."""
    who = np.repeat(np.arange(patients), each)
    table = numbers(rng, patients, 3).iloc[who].reset_index(drop=True)
    table += 0.1 * numbers(rng, len(who), 3)
    table["y"] = (rng.normal(size=patients) if quantity else coin(rng, patients))[who]
    if named is None:
        return table
    table["patient"] = [f"P{n}" for n in who] if named == "text" else who + 100
    return mixed_up(rng, table)


def counted(rng, rows=200, steps=(10, 11), share=None):
    """Sorted by class, with a counter. With a `share`, only so many rows, and mixed up."""
    table = numbers(rng, rows, 1).assign(n=rng.integers(*steps, rows).cumsum())
    table["y"] = np.sort(coin(rng, rows))
    return table if share is None else mixed_up(rng, table)[: int(share * rows)]


def saved_twice(rng, rows=120, columns=4, digits=4):
    table = numbers(rng, rows, columns).assign(y=coin(rng, rows))
    return mixed_up(rng, pd.concat([table, table.round(digits)]))


def dates(rng, rows):
    return pd.Timestamp("1960") + pd.to_timedelta(rng.integers(0, 10**9, rows), "s")


def sent_twice(rng, rows=150, levels=20, later="5s"):
    table = pd.DataFrame(rng.integers(levels, size=(rows, 3))).add_prefix("x")
    table = table.assign(y=coin(rng, rows), sent=dates(rng, rows))
    again = table.assign(sent=table["sent"] + pd.Timedelta(later))
    return pd.concat([table, again], ignore_index=True)


def prices(rng, days=600):
    walk = rng.normal(size=days).cumsum()
    return pd.DataFrame({"day": pd.date_range("2020", periods=days), "y": walk})


def independent(rng, rows=300, classes=False, born=0):
    """The label follows two columns and, as far as `born` says, a date of birth."""
    table = numbers(rng, rows, 3).assign(date=dates(rng, rows))
    y = table["x0"] + table["x1"] / 2 + 0.4 * rng.normal(size=rows)
    y += born * table["date"].rank(pct=True)
    return table.assign(y=y > y.median() if classes else y)


def skewed(rng, rows):
    x = rng.normal(size=rows)
    return pd.DataFrame({"x": x, "y": np.exp(0.7 * x + 0.7 * rng.normal(size=rows))})


def field_trial(rng, plants=10):
    """A designed experiment, in the order of its plan."""
    plan = pd.MultiIndex.from_product([[*"NSEW"], [*"abc"], range(plants)])
    table = plan.to_frame(index=False, name=["plot", "variety", "plant"])[["plot", "variety"]]
    effect = 2 * table["plot"].factorize()[0] + table["variety"].factorize()[0]
    return table.assign(y=effect + 0.5 * rng.normal(size=len(table)))


def towns(rng, rows=400):
    """Independent rows, whose label depends on which of 20 towns they are from."""
    town = rng.integers(20, size=rows)
    table = numbers(rng, rows, 2).assign(town=[f"town {n}" for n in town])
    return table.assign(y=3 * rng.normal(size=20)[town] + table["x0"])
