"""Every step of the derivations, proved with SymPy.

A step is proved for any number of samples where SymPy can, and on small matrices in which every
entry is a symbol. The shipped functions are then compared with the proved expressions.
"""

import numpy as np
import pytest
import sympy as sp

import gdlab
from gdlab import mse, sse

i, m = sp.symbols("i m", integer=True, positive=True)
eta, lam = sp.symbols("eta lambda", positive=True)
t, guess, truth = sp.symbols("t y_bar y", real=True)
HALF = sp.Rational(1, 2)


def split(total):
    """A Sum as a sum of Sums, with the constant factors outside: a form that is unique."""
    terms = (term.as_independent(i, as_Add=False) for term in sp.Add.make_args(total.function))
    return sum(
        constant * (m if rest == 1 else sp.Sum(rest, *total.limits)) for constant, rest in terms
    )


def same(left, right):
    """The proof: the difference expands to nothing."""
    entries = (sp.expand(entry) for entry in sp.Matrix([left]) - sp.Matrix([right]))
    return all(
        sp.expand(entry.replace(lambda part: isinstance(part, sp.Sum), split)) == 0
        for entry in entries
    )


def nabla(f, variables):
    return sp.Matrix([sp.diff(f, variable) for variable in variables])


class Samples:
    """Symbolic data: `rows` samples, which may be the symbol m, and `size` parameters."""

    def __init__(self, rows, size):
        self.m, self.size = sp.sympify(rows), size
        self.theta = sp.Matrix(sp.symbols(f"theta:{size}", real=True))
        self._x, self.y = sp.IndexedBase("x"), sp.IndexedBase("y")
        self.mse = self.total(self.residual(i) ** 2) / self.m
        self.E = self.total((self.y[i] - self.prediction(i)) ** 2) / 2
        if self.m.is_number:
            self.rows = range(1, rows + 1)
            self.X = sp.Matrix.vstack(*(self.x(row).T for row in self.rows))
            self.Y = sp.Matrix([self.y[row] for row in self.rows])

    def x(self, row):
        return sp.Matrix([1, *(self._x[row, j] for j in range(1, self.size))])

    def prediction(self, row):
        return self.x(row).dot(self.theta)

    def residual(self, row):
        return self.prediction(row) - self.y[row]

    def alpha(self, row):
        return 2 / self.m * self.residual(row)

    def total(self, term):
        if isinstance(term, sp.MatrixBase):
            return term.applyfunc(self.total)
        total = sp.Sum(term, (i, 1, self.m))
        return total.doit(deep=False) if self.m.is_number else total

    def nabla(self, f):
        return nabla(f, self.theta)


SMALL = {"1x2": Samples(1, 2), "3x3": Samples(3, 3), "4x2": Samples(4, 2)}
ALL = {"any m": Samples(m, 3), **SMALL}
small = pytest.mark.parametrize("s", SMALL.values(), ids=SMALL)
any_m = pytest.mark.parametrize("s", ALL.values(), ids=ALL)
several = pytest.mark.parametrize("s", [ALL["any m"], ALL["3x3"]], ids=["any m", "3x3"])


@any_m
def test_the_proof_rejects_a_wrong_factor_or_sign(s):
    assert not same(s.mse, 2 * s.mse)
    assert not same(s.nabla(s.E), -s.nabla(s.E))


# G. What a gradient is

a, b, g1, g2, angle = sp.symbols("a b g1 g2 phi", real=True)
f = sp.Function("f")
DIRECTION = sp.Matrix([sp.cos(angle), sp.sin(angle)])


def slope_along(function, direction):
    moved = function.subs({a: a + t * direction[0], b: b + t * direction[1]}, simultaneous=True)
    return moved.diff(t).subs(t, 0).doit()


def test_G1_the_slopes_along_the_axes_are_the_partial_derivatives():
    slopes = sp.Matrix([slope_along(f(a, b), axis) for axis in ([1, 0], [0, 1])])
    assert same(slopes, nabla(f(a, b), [a, b]))


def test_G2_the_slope_in_any_direction_is_its_product_with_the_gradient():
    assert same(slope_along(f(a, b), DIRECTION), nabla(f(a, b), [a, b]).dot(DIRECTION))


def test_G2_the_slope_peaks_along_the_gradient_and_is_least_against_it():
    length, heading = sp.Symbol("r", positive=True), sp.Symbol("psi", real=True)
    slope = (length * DIRECTION.subs(angle, heading)).dot(DIRECTION)
    assert sp.simplify(slope - length * sp.cos(angle - heading)) == 0
    assert sp.simplify(slope.subs(angle, heading)) == length
    assert sp.simplify(slope.subs(angle, heading + sp.pi)) == -length


def test_G3_no_slope_exceeds_the_length_of_the_gradient_and_one_equals_it():
    g = sp.Matrix([g1, g2])
    shortfall = g.dot(g) - g.dot(DIRECTION) ** 2
    assert sp.simplify(shortfall - (g1 * sp.sin(angle) - g2 * sp.cos(angle)) ** 2) == 0
    assert sp.simplify(g.dot(g / g.norm()) - g.norm()) == 0


def test_G4_a_small_step_against_the_gradient_lowers_f_by_its_squared_length():
    slope = slope_along(f(a, b), [-g1, -g2])
    g = nabla(f(a, b), [a, b])
    assert same(slope.subs({g1: g[0], g2: g[1]}), -g.dot(g))


@pytest.mark.parametrize(
    "function, curvatures", [(a**2 + b**2, {2}), (-(a**2) - b**2, {-2}), (a**2 - b**2, {2, -2})]
)
def test_G4_the_gradient_is_zero_at_a_minimum_a_maximum_and_a_saddle(function, curvatures):
    assert nabla(function, [a, b]).subs({a: 0, b: 0}).is_zero_matrix
    assert set(sp.hessian(function, [a, b]).eigenvals()) == curvatures


# A. The mean squared error


@small
def test_A1_the_predictions_are_a_stack_of_rows_times_theta(s):
    assert same(s.X * s.theta, sp.Matrix([s.prediction(row) for row in s.rows]))


@small
def test_A2_both_forms_of_the_mse_agree(s):
    errors = s.X * s.theta - s.Y
    assert same(errors.dot(errors) / s.m, s.mse)


@any_m
def test_A3_one_partial_derivative(s):
    for j in range(s.size):
        assert same(s.mse.diff(s.theta[j]), 2 / s.m * s.total(s.residual(i) * s.x(i)[j]))


@any_m
def test_A4_1_the_partial_in_terms_of_alpha(s):
    for j in range(s.size):
        assert same(s.mse.diff(s.theta[j]), s.total(s.alpha(i) * s.x(i)[j]))


@any_m
def test_A4_2_the_stacked_partials(s):
    stacked = sp.Matrix([s.total(s.alpha(i) * s.x(i)[j]) for j in range(s.size)])
    assert same(s.nabla(s.mse), stacked)


@any_m
def test_A4_3_regrouped_by_sample(s):
    assert same(s.nabla(s.mse), s.total(s.alpha(i) * s.x(i)))
    assert same(s.nabla(s.mse), 2 / s.m * s.total(s.residual(i) * s.x(i)))


@several
def test_A4_3_slip_alpha_1_on_the_last_term_fails_the_proof(s):
    def with_last_coefficient(row):
        return s.total(s.alpha(i) * s.x(i)) + (s.alpha(row) - s.alpha(s.m)) * s.x(s.m)

    assert same(s.nabla(s.mse), with_last_coefficient(s.m))
    assert not same(s.nabla(s.mse), with_last_coefficient(1))


@small
def test_A4_4_a_linear_combination_is_a_matrix_times_a_vector(s):
    samples = sp.Matrix.hstack(*(s.x(row) for row in s.rows))
    assert same(s.nabla(s.mse), 2 / s.m * samples * sp.Matrix([s.residual(row) for row in s.rows]))


@small
def test_A4_5_the_residuals_are_the_stack_times_theta_minus_y(s):
    samples = sp.Matrix.hstack(*(s.x(row) for row in s.rows))
    assert same(s.X * s.theta - s.Y, sp.Matrix([s.residual(row) for row in s.rows]))
    assert same(s.nabla(s.mse), 2 / s.m * samples * (s.X * s.theta - s.Y))


@small
def test_A4_6_the_matrix_form(s):
    assert same(s.nabla(s.mse), 2 / s.m * s.X.T * (s.X * s.theta - s.Y))


def test_A4_6_for_any_number_of_samples_and_parameters():
    n = sp.Symbol("n", integer=True, positive=True)
    X, y = sp.MatrixSymbol("X", m, n), sp.MatrixSymbol("y", m, 1)
    theta = sp.MatrixSymbol("theta", n, 1)
    gradient = ((X * theta - y).T * (X * theta - y) / m).diff(theta)
    assert (gradient - 2 / m * X.T * (X * theta - y)).expand().doit().is_ZeroMatrix


# B. Half the sum of squared errors. Its w is A's θ, and its n is A's m.

ERROR = HALF * (truth - guess) ** 2
OUTER = -2 * truth + 2 * guess


def at(s, expression, row=i):
    return expression.subs({truth: s.y[row], guess: s.prediction(row)})


def test_B1_the_error_is_least_when_the_prediction_is_right():
    assert ERROR.is_nonnegative
    assert sp.solve(ERROR, guess) == [truth]


@small
def test_B2_the_errors_add_up(s):
    y_bar = sp.IndexedBase("y_bar")
    errors = [ERROR.subs({truth: s.y[row], guess: y_bar[row]}) for row in s.rows]
    assert same(sum(errors), HALF * s.total((s.y[i] - y_bar[i]) ** 2))


@any_m
def test_B3_with_the_prediction_put_in(s):
    assert same(s.total(at(s, ERROR)), s.E)


def test_B4_a_small_step_against_the_gradient_lowers_E():
    s = Samples(2, 2)
    g = s.nabla(s.E)
    after = s.E.subs(dict(zip(s.theta, s.theta - eta * g, strict=True)), simultaneous=True)
    assert same(after.diff(eta).subs(eta, 0), -g.dot(g))


@any_m
def test_B5_the_derivative_moves_inside_the_sum(s):
    assert same(s.nabla(s.E), HALF * s.total(s.nabla((s.y[i] - s.prediction(i)) ** 2)))


def test_B6_the_chain_rule_for_any_prediction():
    y_bar = f(a, b)
    outer = ((truth - guess) ** 2).diff(guess).subs(guess, y_bar)
    assert same(nabla((truth - y_bar) ** 2, [a, b]), outer * nabla(y_bar, [a, b]))


def test_B7_the_outer_factor():
    expanded = truth**2 - 2 * guess * truth + guess**2
    assert same((truth - guess) ** 2, expanded)
    assert same(expanded.diff(guess), OUTER)


@any_m
def test_B8_the_inner_factor(s):
    assert same(s.nabla(s.prediction(i)), s.x(i))


def line_B9(s, x):
    return HALF * s.total(2 * (-s.y[i] + s.prediction(i)) * x)


def line_B10(s, x):
    return -s.total((s.y[i] - s.prediction(i)) * x)


@any_m
def test_B9_the_product_of_the_two_factors(s):
    assert same(HALF * s.total(at(s, OUTER) * s.x(i)), line_B9(s, s.x(i)))
    assert same(s.nabla(s.E), line_B9(s, s.x(i)))


@any_m
def test_B10_the_gradient(s):
    assert same(s.nabla(s.E), line_B10(s, s.x(i)))


@several
@pytest.mark.parametrize("line", [line_B9, line_B10])
def test_B9_B10_slip_x_without_its_index_fails_the_proof(s, line):
    assert not same(s.nabla(s.E), line(s, sp.Matrix(sp.symbols(f"x:{s.size}"))))
    assert not same(s.nabla(s.E), line(s, s.x(1)))


@any_m
def test_B11_the_update_with_a_plus_is_B4(s):
    update = s.theta + eta * s.total((s.y[i] - s.prediction(i)) * s.x(i))
    assert same(s.theta - eta * s.nabla(s.E), update)


# C. They are one algorithm


@any_m
def test_C1_the_losses_differ_by_a_factor_that_eta_undoes(s):
    assert same(s.E, s.m / 2 * s.mse)
    assert same(2 / s.m * eta * s.nabla(s.E), eta * s.nabla(s.mse))
    assert same(2 * eta * s.nabla(s.mse / 2), eta * s.nabla(s.mse))


@small
def test_C2_a_zero_gradient_is_the_normal_equation(s):
    assert same(s.m / 2 * s.nabla(s.mse), s.X.T * s.X * s.theta - s.X.T * s.Y)


@small
def test_C2_the_hessian(s):
    assert same(sp.hessian(s.mse, s.theta), 2 / s.m * s.X.T * s.X)


@any_m
def test_C2_where_the_gradient_is_zero_any_move_adds_a_sum_of_squares(s):
    move = sp.Matrix(sp.symbols(f"d:{s.size}", real=True))
    moved = s.mse.subs(dict(zip(s.theta, s.theta + move, strict=True)), simultaneous=True)
    assert same(moved - s.mse, s.nabla(s.mse).dot(move) + s.total(s.x(i).dot(move) ** 2) / s.m)


def test_C2_in_one_variable_a_step_multiplies_the_offset_by_one_minus_eta_lambda():
    parabola = lam / 2 * (a - b) ** 2
    assert same(a - eta * parabola.diff(a) - b, (1 - eta * lam) * (a - b))


@small
def test_C2_a_step_multiplies_the_offset_by_I_minus_eta_H(s):
    best = sp.Matrix(sp.symbols(f"best:{s.size}"))
    g, H = s.nabla(s.mse), sp.hessian(s.mse, s.theta)
    zero_at_the_optimum = g.subs(dict(zip(s.theta, best, strict=True)))
    new_offset = s.theta - eta * (g - zero_at_the_optimum) - best
    assert same(new_offset, (sp.eye(s.size) - eta * H) * (s.theta - best))


low, gap = sp.symbols("lambda_min gap", positive=True)
high = low + gap
AXES = sp.rot_ccw_axis3(angle)[:2, :2]
HESSIAN = AXES * sp.diag(high, low) * AXES.T  # any 2×2 Hessian with two different eigenvalues
BEST_RATE = 2 / (low + high)


def test_C2_eigenvectors_are_the_axes_of_the_contours_and_each_has_its_own_factor():
    offset = AXES * sp.Matrix([a, b])
    assert sp.simplify(offset.dot(HESSIAN * offset) - high * a**2 - low * b**2) == 0
    shrunk = AXES * sp.Matrix([(1 - eta * high) * a, (1 - eta * low) * b])
    assert sp.simplify((sp.eye(2) - eta * HESSIAN) * offset - shrunk).is_zero_matrix


def test_C3_an_offset_shrinks_exactly_when_eta_lambda_is_between_0_and_2():
    assert sp.solveset(abs(1 - t) < 1, t, sp.Reals) == sp.Interval.open(0, 2)
    assert sp.factor(2 / low - 2 / high).is_positive  # so λmax sets the limit


def test_C3_an_offset_changes_sign_exactly_when_eta_lambda_is_above_1():
    assert sp.solveset(1 - t < 0, t, sp.Reals) == sp.Interval.open(1, sp.oo)


def test_C3_any_other_rate_makes_one_direction_slower_than_at_the_best_rate():
    change = sp.Symbol("delta", positive=True)
    assert sp.solve((1 - eta * low) + (1 - eta * high), eta) == [sp.factor(BEST_RATE)]
    factor = 1 - BEST_RATE * low
    assert sp.factor(1 - (BEST_RATE - change) * low - factor).is_positive
    assert sp.factor((BEST_RATE + change) * high - 1 - factor).is_positive


def test_C4_the_best_rate_shrinks_the_offset_by_kappa_minus_1_over_kappa_plus_1():
    kappa, offset = high / low, sp.Matrix([a, b])
    after = sp.diag(1 - BEST_RATE * high, 1 - BEST_RATE * low) * offset
    assert sp.cancel(after.dot(after) - ((kappa - 1) / (kappa + 1)) ** 2 * offset.dot(offset)) == 0


def test_C4_an_eigenvalue_between_the_extremes_shrinks_faster():
    below, above = sp.symbols("below above", positive=True)
    margin = (1 - BEST_RATE * low) ** 2 - (1 - BEST_RATE * (low + below)) ** 2
    assert sp.factor(margin.subs(gap, below + above)).is_positive


# The shipped functions against the proved expressions


@small
@pytest.mark.parametrize("seed", range(3))
def test_the_shipped_functions_equal_the_proved_expressions(s, seed):
    generator = np.random.default_rng(seed)
    unknowns = [*s.X[:, 1:], *s.Y, *s.theta, eta]
    values = {unknown: sp.Rational(generator.integers(1, 200), 37) for unknown in unknowns}

    def exact(expression):
        return np.array(sp.Matrix([expression]).xreplace(values), float)

    X, y, theta = exact(s.X), exact(s.Y).ravel(), exact(s.theta).ravel()
    y_bar = exact(s.X * s.theta).ravel()

    def each(expression):
        return sp.Matrix([expression.subs(i, row) for row in s.rows])

    pairs = {
        "A1": (mse.predict(X, theta), s.X * s.theta),
        "A2": (mse.loss(X, y, theta), s.mse),
        "A3": ([mse.partial(X, y, theta, j) for j in range(s.size)], s.nabla(s.mse)),
        "A4.1": (mse.alphas(X, y, theta), each(s.alpha(i))),
        "A4.2": (mse.gradient_by_component(X, y, theta), s.nabla(s.mse)),
        "A4.3": (mse.gradient_by_sample(X, y, theta), s.nabla(s.mse)),
        "A4.5": (mse.residuals(X, y, theta), each(s.residual(i))),
        "A4.6": (mse.gradient(X, y, theta), s.nabla(s.mse)),
        "B1": (sse.error(y, y_bar), each(at(s, ERROR))),
        "B3": (sse.loss(X, y, theta), s.E),
        "B7": (sse.outer_derivative(y, y_bar), each(at(s, OUTER))),
        "B8": (sse.inner_derivative(X[0]), s.nabla(s.prediction(1))),
        "B9": (sse.gradient_by_chain_rule(X, y, theta), s.nabla(s.E)),
        "B10": (sse.gradient(X, y, theta), s.nabla(s.E)),
        "B11": (sse.update(X, y, theta, float(values[eta])), s.theta - eta * s.nabla(s.E)),
    }
    for name, loss in {"mse": s.mse, "half_mse": s.mse / 2, "half_sse": s.E}.items():
        problem = gdlab.LeastSquares(X[:, 1:], y, loss=name)
        pairs[f"C1 {name} loss"] = problem.loss(theta), loss
        pairs[f"C1 {name} gradient"] = problem.gradient(theta), s.nabla(loss)
        pairs[f"C2 {name} Hessian"] = problem.hessian, s.nabla(loss).jacobian(s.theta)
    for step, (shipped, proved) in pairs.items():
        np.testing.assert_allclose(np.ravel(shipped), exact(proved).ravel(), 1e-11, err_msg=step)
