"""Chapter 8's simulation meets theory, within the margin that the chapter states.

The simulation is the chapter's own code. The theory is integrated here, by another route.
"""

import ast
import re

import numpy as np
import pytest
from freshness import ROOT, code_cells, read, shown
from scipy import integrate, special, stats

import knnlib

NOTEBOOK = read(ROOT / "book/08-why-it-works.ipynb")
MANY = 10_000
each_seed = pytest.mark.parametrize("seed", range(4))


def chapter_function(name):
    namespace = {"np": np, **vars(knnlib)}
    for cell in code_cells(NOTEBOOK):
        functions = [node for node in ast.parse(cell.source).body if type(node) is ast.FunctionDef]
        exec(compile(ast.Module(functions, []), "chapter 8", "exec"), namespace)
    return namespace[name]


simulate = chapter_function("simulate")


def limit(k):
    """The error that an odd k approaches. By symmetry, it is the error on class +1 alone."""

    def outvoted(x):
        return stats.norm.pdf(x, 1) * stats.binom.cdf(k // 2, k, special.expit(2 * x))

    return integrate.quad(outvoted, -12, 12, points=[0])[0]


BAYES = integrate.quad(stats.norm(1).pdf, -np.inf, 0)[0]
BOUND = 2 * BAYES * (1 - BAYES)


def test_the_chapter_prints_the_integrals():
    assert f"B = {BAYES:.4f}, E = {limit(1):.4f}, bound = {BOUND:.4f}" in shown(NOTEBOOK)


def test_the_printed_simulations_are_within_their_printed_margins():
    found = re.findall(r"(0\.\d+) ± (0\.\d+)", shown(NOTEBOOK))
    for (error, margin), theory in zip(found, [limit(1), BAYES], strict=True):
        assert abs(float(error) - theory) <= float(margin)


def test_the_limits_fall_from_under_the_bound_towards_the_bayes_error():
    limits = [BOUND, *map(limit, (1, 3, 5, 101, 1001)), BAYES]
    assert limits == sorted(limits, reverse=True)
    assert limit(1001) - BAYES < 0.0002


def test_luck_exceeds_the_margin_less_than_once_in_a_hundred_tries():
    assert 2 * stats.t.sf(3, df=40 - 1) < 0.01


@each_seed
@pytest.mark.parametrize("k", [1, 5])
def test_a_fixed_k_meets_its_limit_and_stays_above_the_bayes_error(k, seed):
    error, margin = simulate(MANY, k, np.random.default_rng(seed))
    assert abs(error - limit(k)) <= margin < 0.01
    assert BAYES + margin < error < BOUND - margin


@each_seed
def test_a_growing_k_meets_the_bayes_error(seed):
    error, margin = simulate(MANY, 101, np.random.default_rng(seed))
    assert max(abs(error - limit(101)), abs(error - BAYES)) <= margin < 0.01


@each_seed
def test_with_many_noise_features_the_bound_does_not_yet_hold(seed):
    error, margin = simulate(1000, 1, np.random.default_rng(seed), d=100, repeats=10)
    assert error - margin > BOUND


@each_seed
def test_the_dimension_of_a_sheet_is_two_however_many_columns_hold_it(seed):
    rng = np.random.default_rng(seed)
    sheet = rng.random((3000, 2)) @ rng.normal(size=(2, 64))
    assert chapter_function("intrinsic_dimension")(sheet) == pytest.approx(2, abs=0.25)
