"""The checker against answers that were written and labelled apart from it (model-labelled)."""

import functools

import numpy as np
import pytest

import gdlab
from tests.answers import RIGHT, WRONG

KINDS = {
    "no_return",
    "scale",
    "sign",
    "broadcast",
    "shape",
    "intercept",
    "index",
    "not_simultaneous",
    "stale_gradient",
    "mutates_input",
    "formula",
    "raised",
    "not_attempted",
    "unknown",
}


def cases(seed):
    """Each exercise's arguments and right result, on uncentred data with 1 to 3 features."""
    generator = np.random.default_rng(seed)
    m, n = 5 + seed, 1 + seed % 3
    X = np.c_[np.ones(m), generator.normal(1, 1, (m, n))]
    y, theta = generator.normal(4, 3, m), generator.normal(size=n + 1)
    eta, steps, j = 0.03, 1 + seed, seed % (n + 1)
    r, end = X @ theta - y, theta
    for _ in range(steps):
        end = end - eta * 2 / m * X.T @ (X @ end - y)
    return {
        "mse.predict": ((X, theta), X @ theta),
        "mse.loss": ((X, y, theta), r @ r / m),
        "mse.partial": ((X, y, theta, j), 2 / m * r @ X[:, j]),
        "mse.gradient_by_sample": ((X, y, theta), 2 / m * r @ X),
        "mse.gradient": ((X, y, theta), 2 / m * r @ X),
        "sse.loss": ((X, y, theta), r @ r / 2),
        "sse.gradient": ((X, y, theta), r @ X),
        "sse.update": ((X, y, theta, eta), theta - eta * r @ X),
        "descend": ((X, y, theta, eta, steps), end),
    }


def behaves(answer, seed):
    arguments, expected = cases(seed)[answer.exercise]
    untouched, _ = cases(seed)[answer.exercise]
    try:
        result = np.array(answer.function(*arguments), float).ravel()
    except Exception:
        return False
    return (
        result.size == np.size(expected)
        and np.allclose(result, expected, rtol=1e-9, atol=1e-9)
        and all(map(np.array_equal, arguments, untouched))
    )


def test_the_set_covers_every_exercise_and_every_kind_of_mistake():
    assert len(RIGHT) >= 35
    assert len(WRONG) >= 90
    for answers in (RIGHT, WRONG):
        assert {answer.exercise for answer in answers} == set(cases(0))
    assert {kind for answer in WRONG for kind in answer.mistakes} == KINDS
    assert {answer.mistakes[0] for answer in WRONG if len(answer.mistakes) == 1} == KINDS


@pytest.mark.parametrize("answer", RIGHT, ids=str)
def test_a_right_answer_matches_the_plain_formula(answer):
    assert all(behaves(answer, seed) for seed in range(6))


@pytest.mark.parametrize("answer", WRONG, ids=str)
def test_a_wrong_answer_departs_from_the_plain_formula(answer):
    assert not all(behaves(answer, seed) for seed in range(6))


@functools.cache
def feedback(answer):
    return gdlab.check(answer.exercise, answer.function)


@pytest.mark.parametrize("answer", RIGHT, ids=str)
def test_the_checker_passes_a_right_answer(answer):
    assert feedback(answer).passed, feedback(answer).message
    assert feedback(answer).mistake is None


@pytest.mark.parametrize("answer", WRONG, ids=str)
def test_the_checker_fails_a_wrong_answer_and_gives_no_wrong_name(answer):
    assert not feedback(answer).passed
    assert feedback(answer).mistake in {*answer.mistakes, "unknown"}, feedback(answer).message


def test_the_checker_names_nine_in_ten_wrong_answers():
    unnamed = [str(answer) for answer in WRONG if feedback(answer).mistake == "unknown"]
    assert len(unnamed) <= len(WRONG) / 10, unnamed
