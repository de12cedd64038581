"""An exercise answered with a function."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gdlab.exercises.feedback import Feedback, reread


class Exercise:
    def __init__(
        self,
        reference: Callable[..., Any],
        step: str = "",
        examples: Sequence[tuple] | None = None,
        tolerance: float = 1e-5,
        mistakes: Any = None,
    ) -> None:
        self.reference, self.step = reference, step
        self.examples, self.tolerance = examples or [], tolerance

    def check(self, function: Any) -> Feedback:
        if not self.examples:
            raise ValueError("Give this exercise some examples.")
        for example in self.examples:
            got = function(*example)
            if got is None or got is ...:
                return Feedback("not_attempted", ["Not attempted yet."])
            if not np.allclose(got, self.reference(*example), self.tolerance):
                return Feedback("unknown", ["Not yet.", *reread(self.step)])
        return Feedback(None, ["Correct."])
