"""`gdlab.mse` and `gdlab.sse` as people call them: any sensible shape, and clear errors."""

import inspect
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gdlab
from gdlab import mse, sse

# Worked by hand: the predictions are 1, 2, 3 and the residuals are −1, 1, −3.
ARGUMENTS = {
    "X": [[1, 0], [1, 1], [1, 2]],
    "y": [2, 1, 6],
    "theta": [1, 1],
    "w": [1, 1],
    "y_bar": [1, 2, 3],
    "x": [1, 2],
}
BY_HAND = {
    mse.predict: [1, 2, 3],
    mse.loss: 11 / 3,
    mse.partial: -10 / 3,
    mse.alphas: [-2 / 3, 2 / 3, -2],
    mse.gradient_by_component: [-2, -10 / 3],
    mse.gradient_by_sample: [-2, -10 / 3],
    mse.residuals: [-1, 1, -3],
    mse.gradient: [-2, -10 / 3],
    sse.error: [0.5, 0.5, 4.5],
    sse.loss: 5.5,
    sse.outer_derivative: [-2, 2, -6],
    sse.inner_derivative: [1, 2],
    sse.gradient_by_chain_rule: [-3, -5],
    sse.gradient: [-3, -5],
    sse.update: [1.3, 1.5],
}
STYLES = {
    "lists": lambda values: values,
    "tuples": tuple,
    "floats": lambda values: np.array(values, float),
    "unsigned bytes": lambda values: np.array(values, np.uint8),
    "single precision": lambda values: np.array(values, np.float32),
    "columns": lambda values: np.reshape(values, (len(values), -1)),
    "rows": np.atleast_2d,
    "data frames": lambda values: pd.DataFrame(values, index=range(len(values), 0, -1)),
}


def arguments(formula, style=STYLES["lists"], **changes):
    given = {name: style(values) for name, values in ARGUMENTS.items()} | {"j": 1, "eta": 0.1}
    return {name: (given | changes)[name] for name in inspect.signature(formula).parameters}


def label(value):
    return f"{value.__module__[6:]}.{value.__name__}" if callable(value) else None


every_formula = pytest.mark.parametrize("formula", BY_HAND, ids=label)
every_array_argument = pytest.mark.parametrize(
    "formula, name",
    [(formula, name) for formula in BY_HAND for name in arguments(formula) if name in ARGUMENTS],
    ids=label,
)


@every_formula
def test_every_way_to_write_the_numbers_gives_the_answer_worked_by_hand(formula):
    for name, style in STYLES.items():
        result = formula(*arguments(formula, style).values())
        assert np.shape(result) == np.shape(BY_HAND[formula]), name
        assert_allclose(result, BY_HAND[formula], rtol=1e-14, err_msg=name)


@every_array_argument
def test_one_column_among_flat_vectors_is_not_broadcast(formula, name):
    result = formula(**arguments(formula, **{name: STYLES["columns"](ARGUMENTS[name])}))
    assert np.shape(result) == np.shape(BY_HAND[formula])
    assert_allclose(result, BY_HAND[formula])


@every_array_argument
def test_an_argument_is_neither_changed_nor_shared_with_the_result(formula, name):
    given = arguments(formula, STYLES["floats"])
    result = formula(**given)
    assert_array_equal(given[name], ARGUMENTS[name])
    assert given[name].flags.writeable
    assert not np.shares_memory(result, given[name])


@every_array_argument
def test_missing_and_empty_values_are_refused_by_name(formula, name):
    for bad in (np.nan, np.inf):
        values = np.array(ARGUMENTS[name], float)
        values[1] = bad
        with pytest.raises(ValueError, match=rf"^{name} has a missing .* row 1"):
            formula(**arguments(formula, **{name: values}))
    with pytest.raises(ValueError, match=f"^{name} is empty"):
        formula(**arguments(formula, **{name: []}))


@every_formula
def test_mismatched_lengths_are_refused(formula):
    for name in arguments(formula).keys() & {"y", "y_bar", "theta", "w"}:
        for length in (1, 4):
            with pytest.raises(ValueError, match=r"has length \d but needs \d"):
                formula(**arguments(formula, **{name: np.ones(length)}))


@pytest.mark.parametrize(
    "formula, changes, error, words",
    [
        (mse.gradient, {"X": [0, 1, 2]}, ValueError, "design_matrix"),
        (mse.gradient, {"X": [[1, 0], [1], [1, 2]]}, ValueError, "rows of one length"),
        (mse.gradient, {"X": np.ones((3, 2, 1))}, ValueError, "one row per sample"),
        (mse.gradient, {"y": np.ones((3, 3))}, ValueError, "one row or column"),
        (mse.gradient, {"y": ["a", "b", "c"]}, ValueError, "real numbers"),
        (mse.gradient, {"y": [1j, 2, 3]}, ValueError, "real numbers"),
        (mse.gradient, {"y": [1, 2, 10**400]}, ValueError, "^y "),
        (mse.gradient, {"y": np.ma.masked_equal([2, 1, 6], 1)}, ValueError, "missing"),
        (mse.partial, {"j": 2}, ValueError, "from 0 to 1"),
        (mse.partial, {"j": -1}, ValueError, "from 0 to 1"),
        (mse.partial, {"j": 0.5}, TypeError, "whole number"),
        (sse.update, {"eta": -0.1}, ValueError, "above 0"),
        (sse.update, {"eta": "0.1"}, TypeError, "must be a number"),
    ],
    ids=label,
)
def test_bad_input_is_explained(formula, changes, error, words):
    with pytest.raises(error, match=words):
        formula(**arguments(formula, **changes))


def test_single_numbers_come_back_as_plain_floats():
    results = [sse.error(6, 3), sse.outer_derivative(6, 3), mse.loss(**arguments(mse.loss))]
    assert [type(result) for result in results] == [float] * 3
    assert results[:2] == [4.5, -6]


def test_large_integers_do_not_wrap_around():
    assert mse.loss(np.array([[2**40]]), np.array([0]), np.array([2**40])) == 2.0**160


def test_design_matrix_puts_the_ones_first():
    assert_array_equal(gdlab.design_matrix([0, 1, 2]), ARGUMENTS["X"])
    assert_array_equal(gdlab.design_matrix([[2, 3], [4, 5]]), [[1, 2, 3], [1, 4, 5]])


def test_the_maths_loads_nothing_heavier_than_numpy():
    script = """
import sys, numpy.random
before = set(sys.modules)
import gdlab
repr(gdlab.descend(gdlab.datasets.penguins().standardized(), steps=3, batch_size=8))
repr(gdlab.descend(gdlab.Function(lambda x: x**2), start=[1]))
gdlab.mse.gradient([[1, 2]], [1], [0, 0])
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert set(loaded) - {"numpy"} == {"gdlab"}
