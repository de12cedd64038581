"""Any function of one or two variables, as something to descend."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdlab.arrays import Array, Matrix, Vector, numbers, vector
from gdlab.words import Sentences, point


class Function(Sentences):
    """`f(x)` or `f(x, y)`. With no `gradient`, central differences stand in for it.

    `bounds` is the part to draw, one (low, high) per variable; a path may leave it.
    """

    def __init__(
        self,
        f: Callable[..., Any],
        gradient: Callable[..., Any] | None = None,
        bounds: ArrayLike | None = None,
    ) -> None:
        if not callable(f) or not (gradient is None or callable(gradient)):
            raise TypeError("f and gradient must be functions, such as lambda x: x**2.")
        self._f, self._gradient = f, gradient
        self.size = _variables(f)
        self.bounds = np.atleast_2d(
            numbers([(-3, 3)] * self.size if bounds is None else bounds, "bounds")
        )
        if self.bounds.shape != (self.size, 2) or (np.diff(self.bounds) <= 0).any():
            example = [(-2, 2)] * self.size
            raise ValueError(f"bounds needs one (low, high) per variable of f, such as {example}.")
        self._widths = np.diff(self.bounds)[:, 0]
        self.to_original = np.eye(self.size)

    def parameters(self, theta: ArrayLike | None, name: str = "the point") -> Vector:
        """`theta` as a checked point where f has a value; zeros if it is None."""
        at = np.zeros(self.size) if theta is None else vector(theta, name, self.size, "variable")
        if not np.isfinite(self.losses(at)):
            raise ValueError(
                f"f gives no finite number at {point(at)}. Check that f returns a number, "
                f"and choose {name} inside its domain."
            )
        return at

    def loss(self, theta: ArrayLike) -> float:
        return float(self.losses(self.parameters(theta)))

    def gradient(self, theta: ArrayLike) -> Vector:
        return self.gradients(self.parameters(theta)[:, None])[:, 0]

    def losses(self, thetas: Array) -> Array:
        """f at many points (the last axis holds a point); NaN where it has no value."""
        return _evaluate(self._f, thetas.reshape(-1, self.size), 1).reshape(thetas.shape[:-1])

    def gradients(self, columns: Matrix, rows: None = None) -> Matrix:
        """The gradient at each column."""
        if self._gradient:
            return _evaluate(self._gradient, columns.T, self.size).T
        nudges = np.maximum(1e-6 * self._widths, 1e-9 * np.abs(columns.T))
        moves = nudges[:, :, None] * np.eye(self.size)
        ahead, behind = columns.T[:, None] + moves, columns.T[:, None] - moves
        return ((self.losses(ahead) - self.losses(behind)) / (2 * nudges)).T

    @functools.cached_property
    def eta_safe(self) -> float:
        """1 over the curvature that nine tenths of the bounds stay under."""
        axes = [np.linspace(low, high, 12) for low, high in self.bounds]
        places = np.reshape(np.meshgrid(*axes), (self.size, -1))
        with np.errstate(all="ignore"):
            slopes = self.gradients(places)
            moves = np.diag(1e-3 * self._widths)
            bends = [(self.gradients(places + h[:, None]) - slopes) / h.sum() for h in moves]
        hessians = np.transpose(bends)[np.isfinite(bends).all(axis=(0, 1))]
        if not len(hessians):
            raise ValueError("f gives no numbers inside bounds. Set bounds inside its domain.")
        curvature = np.quantile(np.linalg.norm(hessians, 2, axis=(1, 2)), 0.9)
        # A straight or V-shaped f has no curvature to go by: cross it in tens of steps.
        gentlest = np.nanmedian(np.abs(slopes)) / self._widths.max()
        return float(f"{1 / (curvature if curvature > gentlest / 100 else 30 * gentlest or 1):.3g}")

    def arrived(self, thetas: Array) -> Array:
        """Whether the slope is nil, on the scale of the function."""
        slopes = self.gradients(thetas.reshape(-1, self.size).T).T.reshape(thetas.shape)
        return (self.eta_safe * np.abs(slopes) <= 1e-8 * self._widths).all(axis=-1)

    def sentences(self) -> list[str]:
        ranges = " and ".join(
            f"{name} from {low:g} to {high:g}"
            for name, (low, high) in zip("xy", self.bounds, strict=False)
        )
        slope = "the one you gave" if self._gradient else "found by finite differences"
        return [f"A function of {ranges}. Its gradient is {slope}."]


def _variables(f: Callable[..., Any]) -> int:
    if isinstance(f, np.ufunc):
        return f.nin
    needed = [p for p in inspect.signature(f).parameters.values() if p.default is p.empty]
    if len(needed) not in (1, 2):
        raise ValueError(f"f must be f(x) or f(x, y), but it takes {len(needed)} arguments.")
    return len(needed)


def _evaluate(f: Callable[..., Any], points: Matrix, outputs: int) -> Matrix:
    """Call f one point at a time, so that it may use `if` and `math` as well as numpy."""
    values = np.full((len(points), outputs), np.nan)
    with np.errstate(all="ignore"):
        for row in np.flatnonzero(np.isfinite(points).all(axis=1)):
            try:
                value = np.asarray(f(*points[row]))
            except (ArithmeticError, ValueError):
                continue
            if value.size != outputs:
                raise ValueError(
                    f"Expected {outputs} number(s) from {f.__name__}, not {value.size}."
                )
            if value.dtype.kind in "fiu":
                values[row] = value.ravel()
    return values
