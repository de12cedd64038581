"""The exercises and questions that the lessons set."""

from gdlab.exercises.exercise import Exercise
from gdlab.exercises.question import Question

COURSE: dict[str, Exercise | Question] = {}
