"""The decorators that label an answer and add it to the set."""

from collections.abc import Callable
from typing import NamedTuple


class Answer(NamedTuple):
    exercise: str
    function: Callable
    mistakes: tuple[str, ...]  # every name that would be fair; none for a right answer

    def __str__(self):
        return f"{self.exercise}:{self.function.__name__}"


RIGHT, WRONG = [], []


def right(exercise):
    return lambda function: RIGHT.append(Answer(exercise, function, ()))


def wrong(exercise, *mistakes):
    return lambda function: WRONG.append(Answer(exercise, function, mistakes))
