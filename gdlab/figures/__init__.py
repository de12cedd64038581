"""The lessons' live figures. Each is a short description of a scene: see docs/contributing.md."""

from gdlab.figures.chain_rule import chain
from gdlab.figures.eigen import directions, same_path, valley_axes
from gdlab.figures.form import TableForm
from gdlab.figures.hand_fit import fit_by_hand, sample_arrows
from gdlab.figures.matrices import matrix_form
from gdlab.figures.optimizers import noise_floor, race
from gdlab.figures.scaling import morph
from gdlab.figures.slopes import dial, slices

__all__ = [
    "TableForm",
    "chain",
    "dial",
    "directions",
    "fit_by_hand",
    "matrix_form",
    "morph",
    "noise_floor",
    "race",
    "same_path",
    "sample_arrows",
    "slices",
    "valley_axes",
]
