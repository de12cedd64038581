"""Answers to "mse.gradient_by_sample", "mse.gradient" and "sse.gradient"."""

import numpy as np

from .labels import right, wrong


def errors(X, y, theta):
    return X @ theta - y


@right("mse.gradient_by_sample")
def arrows_added(X, y, theta):
    m = len(y)
    grad = np.zeros(len(theta))
    for i in range(m):
        alpha = 2 / m * (X[i] @ theta - y[i])
        grad += alpha * X[i]
    return grad


@right("mse.gradient_by_sample")
def builtin_sum(X, y, theta):
    alphas = 2 * errors(X, y, theta) / len(y)
    return sum(alpha * x for alpha, x in zip(alphas, X, strict=True))


@right("mse.gradient_by_sample")
def mean_of_rows(X, y, theta):
    return np.mean(2 * errors(X, y, theta)[:, None] * X, axis=0)


@right("mse.gradient_by_sample")
def lists_only(X, y, theta):
    rows, g = X.tolist(), [0] * len(theta)
    for i, row in enumerate(rows):
        prediction = sum(row[k] * theta[k] for k in range(len(row)))
        g = [g[k] + 2 * (prediction - y[i]) * row[k] / len(rows) for k in range(len(row))]
    return g


@wrong("mse.gradient_by_sample", "index")
def first_alpha_on_the_last_term(X, y, theta):
    alpha = 2 / len(y) * errors(X, y, theta)
    return sum(alpha[i] * X[i] for i in range(len(y) - 1)) + alpha[0] * X[-1]


@wrong("mse.gradient_by_sample", "index")
def first_sample_throughout(X, y, theta):
    alpha = 2 / len(y) * errors(X, y, theta)
    return sum(a * X[0] for a in alpha)


@wrong("mse.gradient_by_sample", "index")
def one_sample_short(X, y, theta):
    m = X.shape[0]
    g = np.zeros_like(theta)
    for i in range(0, m - 1):
        g = g + (2 / m) * (X[i].dot(theta) - y[i]) * X[i]
    return g


@wrong("mse.gradient_by_sample", "index")
def keeps_only_the_last_arrow(X, y, theta):
    for x, target in zip(X, y, strict=True):
        grad = 2 / len(y) * (x @ theta - target) * x
    return grad


@wrong("mse.gradient_by_sample", "scale")
def factor_applied_twice(X, y, theta):
    m = len(y)
    alpha = [2 / m * (X[i] @ theta - y[i]) for i in range(m)]
    return 2 / m * sum(alpha[i] * X[i] for i in range(m))


@wrong("mse.gradient_by_sample", "scale")
def arrows_averaged(X, y, theta):
    alpha = 2 / len(y) * errors(X, y, theta)
    return np.mean([a * x for a, x in zip(alpha, X, strict=True)], axis=0)


@wrong("mse.gradient_by_sample", "shape")
def sum_with_no_axis(X, y, theta):
    alpha = 2 / len(y) * errors(X, y, theta)
    return np.sum([alpha[i] * X[i] for i in range(len(y))])


@wrong("mse.gradient_by_sample", "shape")
def sum_along_the_rows(X, y, theta):
    alpha = 2 / len(y) * errors(X, y, theta)
    return (alpha.reshape(-1, 1) * X).sum(axis=1)


@wrong("mse.gradient_by_sample", "sign")
def arrows_subtracted(X, y, theta):
    g = np.zeros(X.shape[1])
    for i in range(len(y)):
        g -= 2 / len(y) * (X[i] @ theta - y[i]) * X[i]
        print("after sample", i, g)
    return g


@wrong("mse.gradient_by_sample", "mutates_input")
def rows_scaled_in_place(X, y, theta):
    alpha = 2 / len(y) * errors(X, y, theta)
    for i in range(len(y)):
        X[i] *= alpha[i]
    return X.sum(axis=0)


@wrong("mse.gradient_by_sample", "unknown")
def integer_accumulator(X, y, theta):
    g = np.array([0] * len(theta))
    for i in range(len(y)):
        for j in range(len(theta)):
            g[j] += 2 / len(y) * (X[i] @ theta - y[i]) * X[i, j]
    return g


@wrong("mse.gradient_by_sample", "raised")
def append_assigned(X, y, theta):
    arrows = []
    for i in range(len(y)):
        arrows = arrows.append(2 / len(y) * (X[i] @ theta - y[i]) * X[i])
    return np.sum(arrows, axis=0)


@right("mse.gradient")
def with_einsum(X, y, theta):
    return 2 * np.einsum("ij,i->j", X, np.einsum("ij,j->i", X, theta) - y) / len(X)


@right("mse.gradient")
def all_in_columns(X, y, theta):
    y, theta = y.reshape(-1, 1), theta.reshape(-1, 1)
    return 2 / len(X) * X.T.dot(X.dot(theta) - y)


@right("mse.gradient")
def normal_equation_form(X, y, theta):
    return 2 * (X.T @ X @ theta - X.T @ y) / X.shape[0]


@right("mse.gradient")
def tuple_of_partials(X, y, theta):
    return tuple(2 * np.mean(errors(X, y, theta) * column) for column in X.T)


@right("mse.gradient")
def in_place_on_its_own_arrays(X, y, theta):
    r = X @ theta
    r -= y
    r *= 2 / r.size
    return r @ X


@right("mse.gradient")
def central_differences(X, y, theta):
    def loss(point):
        return np.mean(errors(X, y, point) ** 2)

    return [(loss(theta + h) - loss(theta - h)) / 0.02 for h in 0.01 * np.eye(len(theta))]


@wrong("mse.gradient", "scale")
def one_over_m(X, y, theta):
    return X.T @ errors(X, y, theta) / len(y)


@wrong("mse.gradient", "scale")
def no_m(X, y, theta):
    return 2 * np.dot(X.transpose(), np.dot(X, theta) - y)


@wrong("mse.gradient", "scale")
def size_for_length(X, y, theta):
    return 2 / X.size * X.T @ (X @ theta - y)


@wrong("mse.gradient", "scale")
def features_for_m(X, y, theta):
    m = X.shape[1]
    return (2 / m) * (X.T @ (X @ theta - y))


@wrong("mse.gradient", "scale")
def fraction_upside_down(X, y, theta):
    return len(y) / 2 * X.T @ (X @ theta - y)


@wrong("mse.gradient", "sign")
def residual_reversed(X, y, theta):
    residual = y - X.dot(theta)
    return (2 / len(y) * X.T.dot(residual)).reshape(-1, 1)


@wrong("mse.gradient", "sign", "scale")
def reversed_and_halved(X, y, theta):
    return list((y - X @ theta) @ X / len(y))


@wrong("mse.gradient", "broadcast")
def matrix_comes_out(X, y, theta):
    return 2 / len(y) * X.T @ (X @ theta.reshape(-1, 1) - y)


@wrong("mse.gradient", "broadcast")
def matrix_hidden_by_a_sum(X, y, theta):
    grad = 2 / len(y) * X.T @ (X @ theta - y[:, None])
    return grad.sum(axis=1)


@wrong("mse.gradient", "broadcast", "formula")
def matrix_hidden_by_a_mean(X, y, theta):
    """Equal to a product of means."""
    return np.mean(2 / len(y) * X.T @ (X @ theta - y[:, None]), axis=1)


@wrong("mse.gradient", "shape")
def summed_to_one_number(X, y, theta):
    return 2 / len(y) * np.sum(X.T @ (X @ theta - y))


@wrong("mse.gradient", "shape")
def star_after_the_transpose(X, y, theta):
    return 2 / len(y) * X.T * (X @ theta - y)


@wrong("mse.gradient", "shape", "raised")
def no_transpose(X, y, theta):
    return 2 / len(y) * X @ (X @ theta - y)


@wrong("mse.gradient", "intercept")
def bias_slot_left_at_zero(X, y, theta):
    grad = np.zeros(len(theta))
    grad[1:] = 2 / len(y) * X[:, 1:].T @ errors(X, y, theta)
    return grad


@wrong("mse.gradient", "intercept", "shape")
def weights_only(X, y, theta):
    return 2 / len(y) * X[:, 1:].T @ errors(X, y, theta)


@wrong("mse.gradient", "stale_gradient")
def total_not_reset_between_components(X, y, theta):
    grad, total = [], 0
    for j in range(len(theta)):
        for i in range(len(y)):
            total += (X[i] @ theta - y[i]) * X[i, j]
        grad.append(2 * total / len(y))
    return grad


@wrong("mse.gradient", "formula")
def mean_error_times_mean_x(X, y, theta):
    return 2 * errors(X, y, theta).mean() * X.mean(axis=0)


@wrong("mse.gradient", "formula")
def the_loss_instead(X, y, theta):
    return np.mean(errors(X, y, theta) ** 2)


@wrong("mse.gradient", "unknown", "formula")
def brackets_misplaced(X, y, theta):
    return 2 / len(y) * X.T @ X @ theta - X.T @ y


@wrong("mse.gradient", "unknown")
def clipped_to_be_safe(X, y, theta):
    return np.clip(2 / len(y) * X.T @ errors(X, y, theta), -1, 1)


@wrong("mse.gradient", "not_attempted")
def docstring_only(X, y, theta):
    """Return the gradient of the MSE."""


@right("sse.gradient")
def as_in_B10(X, y, w):
    return -sum((y[i] - w @ X[i]) * X[i] for i in range(len(y)))


@right("sse.gradient")
def minus_sign_moved_inside(X, y, w):
    return X.T @ errors(X, y, w)


@right("sse.gradient")
def outer_times_inner(X, y, w):
    outer = -2 * y + 2 * (X @ w)
    return 0.5 * np.tensordot(outer, X, axes=1)


@right("sse.gradient")
def column_accumulator(X, y, w):
    g = np.zeros((len(w), 1))
    for x, target in zip(X, y, strict=True):
        g -= (target - np.inner(w, x)) * x[:, None]
    return g


@wrong("sse.gradient", "sign")
def minus_dropped(X, y, w):
    return sum((y[i] - w @ X[i]) * X[i] for i in range(len(y)))


@wrong("sse.gradient", "sign")
def minus_kept_and_residual_turned(X, y, w):
    return -X.T @ errors(X, y, w)


@wrong("sse.gradient", "scale")
def half_forgotten(X, y, w):
    return (-2 * y + 2 * X @ w) @ X


@wrong("sse.gradient", "scale")
def half_not_cancelled(X, y, w):
    return -0.5 * np.einsum("i,ij", y - X @ w, X)


@wrong("sse.gradient", "sign", "scale")
def averaged_with_no_minus(X, y, w):
    return ((y - X @ w)[:, None] * X).mean(axis=0)


@wrong("sse.gradient", "index")
def x_without_its_index(X, y, w):
    for x in X:
        print(x)
    return -sum((y[i] - w @ X[i]) * x for i in range(len(y)))


@wrong("sse.gradient", "formula")
def product_of_sums(X, y, w):
    return -np.sum(y - X @ w) * np.sum(X, axis=0)


@wrong("sse.gradient", "shape")
def a_row_per_sample(X, y, w):
    return np.array([-(y[i] - w @ X[i]) * X[i] for i in range(len(y))])


@wrong("sse.gradient", "intercept")
def predicts_without_the_bias(X, y, w):
    y_bar = X[:, 1:] @ w[1:]
    return -X.T @ (y - y_bar)


@wrong("sse.gradient", "raised")
def shape_called(X, y, w):
    n = X.shape(0)
    return -sum((y[i] - w @ X[i]) * X[i] for i in range(n))


@wrong("sse.gradient", "no_return")
def prints_instead_of_returning(X, y, w):
    print(-X.T @ (y - X @ w))
