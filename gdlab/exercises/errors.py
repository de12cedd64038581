"""Explain an exception in words that do not depend on the version of Python or numpy."""

import re

from gdlab.exercises.attempts import Attempt

_SHAPES = (
    "The shapes of two arrays do not fit. @ needs the inner sizes to match, so check for a "
    "missing transpose; * multiplies entry by entry. A sum along the wrong axis does this too."
)
_MANY_FOR_ONE = "An array of several numbers is used where one number is needed."
# The first pattern found in "TypeName: text" gives the kind and the cause.
_CAUSES = [
    ("broadcast|mismatch in its core|not aligned|enough dimensions", "shape", _SHAPES),
    ("UnboundLocalError", "raised", "A variable is used before it is given a starting value."),
    ("AxisError|tuple index", "raised", "That axis does not exist: a flat vector has only axis 0."),
    ("too many indices|index to scalar", "raised", "There are more indices than the array's axes."),
    ("IndexError.*out of", "raised", "An index is past the end. Python counts from 0."),
    ("xor|for \\^", "raised", "In Python a power is written **, not ^."),
    ("not callable", "raised", "Round brackets call a function. Use [ ] to index, * to multiply."),
    ("'builtin_function_or_method'", "raised", "A method needs its brackets, as in x.mean()."),
    ("multiply sequence", "raised", "A list cannot be scaled. Make it an array: np.array(...)."),
    ("positional argument", "raised", "A function is given more or fewer arguments than it takes."),
    ("to unpack", "raised", "The number of names left of = is not the number of values."),
    ("Cannot cast ufunc", "raised", "An array of whole numbers cannot hold decimals: use 0.0."),
    ("with a sequence|to Python scalars", "raised", _MANY_FOR_ONE),
    ("'int' object is not iterable", "raised", "To loop over a count, use range()."),
    ("NoneType", "raised", "A value is None. Does a function that you call lack its return?"),
    ("ZeroDivisionError", "raised", "It divides by zero."),
    ("RecursionError", "raised", "It calls itself without end."),
    ("SystemExit", "raised", "It tries to quit Python. Use return to hand back a result."),
]


def explain(failed: Attempt) -> tuple[str, str]:
    """The kind of mistake, and the student's line with the cause."""
    error, line = failed.error, failed.failing_line
    name = type(error).__name__.lstrip("_")
    kind, cause = "raised", str(error)[:300]
    if isinstance(error, NameError) and error.name:
        cause = f"The name {error.name} is not defined. Check its spelling, or define it first."
    for pattern, known_kind, known_cause in _CAUSES:
        if re.search(pattern, f"{name}: {error}"):
            kind, cause = known_kind, known_cause
            break
    where = f" on this line: {line}" if line else "."
    return kind, f"Your function raised {name}{where}\n{cause}".strip()
