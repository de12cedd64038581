"""Answers to "descend"."""

import numpy as np

from .labels import right, wrong


def gradient(X, y, theta):
    return 2 / len(y) * X.T @ (X @ theta - y)


def cost(X, y, theta):
    return np.mean((X @ theta - y) ** 2)


@right("descend")
def textbook(X, y, theta, eta, steps):
    for _ in range(steps):
        theta = theta - eta * gradient(X, y, theta)
    return theta


@right("descend")
def chatty_with_a_history(X, y, theta, alpha, num_iters):
    history = [np.copy(theta)]
    while len(history) <= num_iters:
        history.append(history[-1] - alpha * gradient(X, y, history[-1]))
        print(f"Iteration {len(history) - 1}: cost {cost(X, y, history[-1]):.4f}")
    return history[-1]


@right("descend")
def temporaries(X, y, theta, eta, steps):
    theta, m = list(theta), len(y)
    for _ in range(steps):
        temp = []
        for j in range(len(theta)):
            total = 0
            for i in range(m):
                total += (np.dot(X[i], theta) - y[i]) * X[i][j]
            temp.append(theta[j] - eta * 2 * total / m)
        theta = temp
    return theta


@right("descend")
def column_copy(X, y, theta, eta, steps):
    theta, y = theta.reshape(-1, 1).copy(), y[:, None]
    for _ in range(1, steps + 1):
        theta -= eta * gradient(X, y, theta)
    return theta


@right("descend")
def in_place_after_the_gradient(X, y, theta, eta, steps):
    theta = theta.astype(float)
    for _ in range(steps):
        error = X @ theta - y
        for j in range(theta.size):
            theta[j] -= 2 * eta * np.mean(error * X[:, j])
    return theta


@right("descend")
def closed_form(X, y, theta, eta, steps):
    p = len(theta)
    step = np.eye(p + 1)
    step[:p] -= 2 * eta / len(y) * X.T @ np.c_[X, -y]
    return (np.linalg.matrix_power(step, steps) @ np.r_[theta, 1])[:p]


@wrong("descend", "sign")
def ascent(X, y, theta, eta, steps):
    for _ in range(steps):
        theta = theta + eta * gradient(X, y, theta)
    return theta


@wrong("descend", "scale")
def half_mse_habit(X, y, theta, alpha, iterations):
    m = len(y)
    for _ in range(iterations):
        theta = theta - (alpha / m) * np.dot(X.T, np.dot(X, theta) - y)
    return theta


@wrong("descend", "scale")
def divided_by_m_again(X, y, theta, eta, steps):
    for step in range(steps):
        theta = theta - eta * gradient(X, y, theta) / len(y)
        print(step, theta)
    return theta


@wrong("descend", "sign", "scale")
def B11_with_the_wrong_sign(X, y, theta, eta, steps):
    for _ in range(steps):
        theta = theta - eta * (y - X @ theta) @ X
    return theta


@wrong("descend", "not_simultaneous")
def gradient_inside_the_component_loop(X, y, theta, eta, steps):
    theta = np.array(theta)
    for _ in range(steps):
        for j in range(len(theta)):
            theta[j] -= eta * gradient(X, y, theta)[j]
    return theta


@wrong("descend", "not_simultaneous")
def bias_first_then_weights(X, y, theta, eta, steps):
    b, w, x = theta[0], theta[1:], X[:, 1:]
    for _ in range(steps):
        b = b - eta * 2 * np.mean(x @ w + b - y)
        w = w - eta * 2 * x.T @ (x @ w + b - y) / len(y)
    return [b, *w]


@wrong("descend", "not_simultaneous", "mutates_input")
def temp_is_an_alias(X, y, theta, eta, steps):
    temp = theta
    for _ in range(steps):
        for j in range(len(theta)):
            temp[j] = theta[j] - eta * 2 * np.mean((X @ theta - y) * X[:, j])
        theta = temp
    return theta


@wrong("descend", "stale_gradient")
def gradient_before_the_loop(X, y, theta, eta, steps):
    g = gradient(X, y, theta)
    for _ in range(steps):
        theta = theta - eta * g
    return theta


@wrong("descend", "stale_gradient")
def predictions_never_refreshed(X, y, theta, eta, steps):
    y_hat, result = X.dot(theta), theta.tolist()
    for _ in range(steps):
        for j in range(len(result)):
            result[j] -= eta * 2 * np.mean((y_hat - y) * X[:, j])
    return result


@wrong("descend", "stale_gradient")
def accumulator_never_reset(X, y, theta, eta, steps):
    m = len(y)
    g = np.zeros(len(theta))
    for _ in range(steps):
        for i in range(m):
            g += 2 / m * (X[i] @ theta - y[i]) * X[i]
        theta = theta - eta * g
    return theta


@wrong("descend", "stale_gradient", "index")
def new_theta_never_fed_back(X, y, theta, eta, steps):
    new_theta = theta
    for _ in range(steps):
        new_theta = theta - eta * gradient(X, y, theta)
    return new_theta


@wrong("descend", "mutates_input")
def minus_equals(X, y, theta, eta, steps):
    for _ in range(steps):
        theta -= eta * gradient(X, y, theta)
    return theta


@wrong("descend", "index")
def one_step_short(X, y, theta, eta, steps):
    for _ in range(1, steps):
        theta = theta - eta * gradient(X, y, theta)
    return theta


@wrong("descend", "index")
def one_step_too_many(X, y, theta, eta, steps):
    k = 0
    while k <= steps:
        theta = theta - eta * gradient(X, y, theta)
        k += 1
    return theta


@wrong("descend", "intercept")
def bias_never_moves(X, y, theta, eta, steps):
    theta = theta.copy()
    for _ in range(steps):
        theta[1:] -= eta * gradient(X, y, theta)[1:]
    return theta


@wrong("descend", "broadcast")
def column_theta_flat_y(X, y, theta, eta, steps):
    theta = theta.reshape(-1, 1)
    for _ in range(steps):
        theta = theta - eta * gradient(X, y, theta)
    return theta


@wrong("descend", "shape")
def gradient_summed(X, y, theta, eta, steps):
    for _ in range(steps):
        theta = theta - eta * 2 / len(y) * np.sum((X @ theta - y) * X.T)
    return theta


@wrong("descend", "formula")
def means_multiplied(X, y, theta, eta, steps):
    for _ in range(steps):
        theta = theta - 2 * eta * np.mean(X @ theta - y) * np.mean(X, axis=0)
    return theta


@wrong("descend", "formula")
def steps_by_the_loss(X, y, theta, eta, steps):
    for _ in range(steps):
        theta = theta - eta * cost(X, y, theta)
    return theta


@wrong("descend", "raised")
def loops_over_an_integer(X, y, theta, eta, steps):
    for _ in steps:
        theta = theta - eta * gradient(X, y, theta)
    return theta


@wrong("descend", "unknown")
def starts_from_its_own_guess(X, y, theta, eta, steps):
    theta = np.random.default_rng(42).normal(size=X.shape[1])
    for _ in range(steps):
        theta = theta - eta * gradient(X, y, theta)
    return theta


@wrong("descend", "unknown", "formula")
def solves_instead_of_descending(X, y, theta, eta, steps):
    return np.linalg.pinv(X) @ y
