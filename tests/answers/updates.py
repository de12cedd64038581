"""Answers to "sse.update"."""

import numpy as np

from .labels import right, wrong


def grad_E(X, y, w):
    return -X.T @ (y - X @ w)


@right("sse.update")
def against_the_gradient(X, y, w, eta):
    return w - eta * grad_E(X, y, w)


@right("sse.update")
def copy_then_add(X, y, w, eta):
    new = w.copy()
    for i in range(len(y)):
        new += eta * (y[i] - w @ X[i]) * X[i]
    return new


@right("sse.update")
def weight_by_weight(X, y, w, lr):
    return [w[j] + lr * np.sum((y - X @ w) * X[:, j]) for j in range(len(w))]


@right("sse.update")
def adaline_with_a_separate_bias(X, y, w, eta):
    w = np.array(w, dtype=float)
    errors = y - (X[:, 1:].dot(w[1:]) + w[0])
    w[1:] += eta * X[:, 1:].T.dot(errors)
    w[0] += eta * errors.sum()
    return w


@wrong("sse.update", "sign")
def minus_because_it_descends(X, y, w, eta):
    return w - eta * X.T @ (y - X @ w)


@wrong("sse.update", "scale")
def averaged_step(X, y, w, eta):
    return w + eta / len(y) * (y - X @ w) @ X


@wrong("sse.update", "scale")
def eta_left_out(X, y, w, eta):
    return w - grad_E(X, y, w)


@wrong("sse.update", "scale")
def eta_applied_twice(X, y, w, eta):
    step = eta * grad_E(X, y, w)
    return w - eta * step


@wrong("sse.update", "sign", "scale")
def climbs_the_mse(X, y, w, eta):
    return w + eta * 2 / len(y) * X.T @ (X @ w - y)


@wrong("sse.update", "mutates_input")
def plus_equals(X, y, w, eta):
    w += eta * X.T.dot(y - X.dot(w))
    return w


@wrong("sse.update", "mutates_input")
def slice_is_no_copy(X, y, w, eta):
    new, g = w[:], grad_E(X, y, w)
    for j in range(len(w)):
        new[j] = w[j] - eta * g[j]
    return new


@wrong("sse.update", "not_simultaneous")
def one_weight_after_another(X, y, w, eta):
    w = w.copy()
    for j in range(len(w)):
        w[j] = w[j] + eta * np.dot(y - X @ w, X[:, j])
    return w


@wrong("sse.update", "not_simultaneous", "unknown")
def one_sample_after_another(X, y, w, eta):
    for x, target in zip(X, y, strict=True):
        w = w + eta * (target - w @ x) * x
    return w


@wrong("sse.update", "intercept")
def bias_updated_twice(X, y, w, eta):
    errors = y - X @ w
    new = w + eta * X.T @ errors
    new[0] += eta * errors.sum()
    return new


@wrong("sse.update", "shape")
def one_number_for_every_weight(X, y, w, eta):
    return w + eta * np.sum((y - X @ w) @ X)


@wrong("sse.update", "broadcast", "shape")
def flat_weights_plus_a_column(X, y, w, eta):
    errors = (y - X @ w).reshape(-1, 1)
    return w + eta * X.T @ errors


@wrong("sse.update", "formula", "unknown")
def only_the_change(X, y, w, eta):
    return eta * (y - X @ w) @ X


@wrong("sse.update", "not_attempted")
def returns_none(X, y, w, eta):
    # your code here
    return None
