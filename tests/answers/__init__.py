"""Right and wrong answers to the nine `gdlab.check` exercises, in the styles that students use.

They are model-written and model-labelled, from the table of mistakes alone and without sight of
the checker. An answer has several labels where it makes two mistakes or the table allows either.
"""

from . import descents, gradients, losses, partials, predictions, updates  # noqa: F401
from .labels import RIGHT, WRONG

__all__ = ["RIGHT", "WRONG"]
