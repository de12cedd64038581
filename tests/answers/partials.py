"""Answers to "mse.partial"."""

import numpy as np

from .labels import right, wrong


@right("mse.partial")
def column_dot_errors(X, y, theta, j):
    return 2 * X[:, j].dot(X.dot(theta) - y) / len(y)


@right("mse.partial")
def two_minus_signs(X, y, theta, j):
    total = 0
    for row, target in zip(X, y, strict=True):
        total += -2 * row[j] * (target - sum(row * theta))
    return total / len(X)


@right("mse.partial")
def picked_from_the_gradient(X, y, theta, j):
    return (2 / len(y) * X.T @ (X @ theta - y))[j]


@right("mse.partial")
def intercept_as_a_special_case(X, y, theta, j):
    error = X @ theta - y
    if j == 0:
        return 2 * error.mean()
    return 2 * (error * X[:, j]).mean()


@wrong("mse.partial", "scale")
def no_two(X, y, theta, j):
    return np.mean((X @ theta - y) * X[:, j])


@wrong("mse.partial", "scale")
def m_from_theta(X, y, theta, j):
    m = len(theta)
    return 2 / m * sum((X[i] @ theta - y[i]) * X[i][j] for i in range(len(y)))


@wrong("mse.partial", "sign")
def target_minus_prediction(X, y, theta, j):
    return 2 / len(y) * np.sum((y - X @ theta) * X[:, j])


@wrong("mse.partial", "sign", "scale")
def backwards_and_summed(X, y, theta, j):
    return 2 * np.dot(y - X @ theta, X[:, j])


@wrong("mse.partial", "formula")
def product_of_means(X, y, theta, j):
    error = X @ theta - y
    return 2 * np.mean(error) * np.mean(X[:, j])


@wrong("mse.partial", "formula", "index")
def no_inner_derivative(X, y, theta, j):
    return 2 / len(y) * np.sum(X @ theta - y)


@wrong("mse.partial", "formula")
def square_kept(X, y, theta, j):
    return 2 / len(y) * np.sum((X @ theta - y) ** 2 * X[:, j])


@wrong("mse.partial", "index")
def always_column_one(X, y, theta, j):
    m = len(y)
    return 2 / m * sum((X[i] @ theta - y[i]) * X[i, 1] for i in range(m))


@wrong("mse.partial", "index")
def j_counted_from_one(X, y, theta, j):
    return 2 * np.mean((X @ theta - y) * X[:, j - 1])


@wrong("mse.partial", "index")
def skips_sample_zero(X, y, theta, j):
    m, total, i = len(y), 0, 1
    while i < m:
        total += (np.dot(X[i], theta) - y[i]) * X[i, j]
        i += 1
    return total * 2 / m


@wrong("mse.partial", "raised", "index")
def sums_from_one_to_m(X, y, theta, j):
    m = len(y)
    return 2 / m * sum((X[i] @ theta - y[i]) * X[i, j] for i in range(1, m + 1))


@wrong("mse.partial", "raised", "shape", "index")
def row_for_column(X, y, theta, j):
    return 2 / len(y) * np.sum((X @ theta - y) * X[j])


@wrong("mse.partial", "broadcast")
def column_slice_kept_two_dimensional(X, y, theta, j):
    error = X @ theta - y.reshape(len(y), 1)
    return 2 / len(y) * np.sum(error * X[:, j : j + 1])


@wrong("mse.partial", "shape")
def terms_not_added(X, y, theta, j):
    return 2 / len(y) * (X @ theta - y) * X[:, j]


@wrong("mse.partial", "unknown", "formula")
def times_theta_j(X, y, theta, j):
    return 2 * np.mean(X @ theta - y) * theta[j]
