"""Answers to "mse.predict"."""

import numpy as np

from .labels import right, wrong


@right("mse.predict")
def dot_method(X, theta):
    return X.dot(theta)


@right("mse.predict")
def list_of_sums(X, theta):
    return [sum(a * b for a, b in zip(row, theta, strict=True)) for row in X]


@right("mse.predict")
def as_a_column(X, theta):
    return np.matmul(X, np.reshape(theta, (-1, 1)))


@right("mse.predict")
def bias_plus_weights(X, theta):
    b, w = theta[0], theta[1:]
    return X[:, 1:] @ w + b


@right("mse.predict")
def multiply_then_sum(data, params):
    print("shapes:", data.shape, params.shape)
    return (data * params).sum(axis=1)


@wrong("mse.predict", "shape")
def star_for_at(X, theta):
    return X * theta


@wrong("mse.predict", "shape")
def sums_down_the_columns(X, theta):
    return np.sum(X * theta, axis=0)


@wrong("mse.predict", "shape")
def sums_everything(X, theta):
    return np.sum(theta * X)


@wrong("mse.predict", "intercept")
def no_bias(X, theta):
    return np.dot(X[:, 1:], theta[1:])


@wrong("mse.predict", "intercept")
def bias_added_again(X, theta):
    return theta[0] + X @ theta


@wrong("mse.predict", "index")
def stops_one_feature_early(X, theta):
    y_hat = np.zeros(len(X))
    n = len(theta) - 1
    for j in range(n):
        y_hat += theta[j] * X[:, j]
    return y_hat


@wrong("mse.predict", "index")
def first_row_every_time(X, theta):
    predictions = []
    for _ in range(X.shape[0]):
        predictions.append(np.dot(X[0], theta))
    return predictions


@wrong("mse.predict", "raised", "shape")
def operands_swapped(X, theta):
    return theta.T @ X


@wrong("mse.predict", "scale")
def mean_of_the_terms(X, theta):
    return (X * theta).mean(axis=1)


@wrong("mse.predict", "not_attempted")
def ellipsis_left(X, theta):
    y_hat = ...
    return y_hat


@wrong("mse.predict", "unknown", "formula")
def logistic(X, theta):
    return 1 / (1 + np.exp(-X @ theta))
