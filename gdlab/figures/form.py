"""From a file to a live descent: upload, choose the columns, read the diagnosis."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from gdlab.data.datasets import PENGUINS
from gdlab.figures.explorer import Explorer, explore
from gdlab.problems import LeastSquares
from gdlab.words import as_html


class TableForm:
    """Opens on the penguins. `problem` is the current choice, in the file's own units."""

    def __init__(self) -> None:
        self.problem: LeastSquares | None = None
        self.view: Explorer | None = None
        self.upload = widgets.FileUpload(description="Upload", multiple=False)
        self.path = widgets.Text(description="or a path", continuous_update=False)
        self.target = widgets.Select(description="predict", rows=5)
        self.features = widgets.SelectMultiple(description="from", rows=5)
        self.standardize = widgets.Checkbox(True, description="standardise", indent=False)
        self.report, self._figure = widgets.HTML(), widgets.VBox()
        self._filling = False
        rows = [[self.upload, self.path], [self.target, self.features, self.standardize]]
        wrapped = [widgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows]
        self._box = widgets.VBox([*wrapped, self.report, self._figure])
        self._open(PENGUINS.name, PENGUINS, ("body_mass_g", "flipper_length_mm"))
        self._fit()
        self.upload.observe(lambda _: self._attempt(self._open_upload), "value")
        self.path.observe(lambda _: self._attempt(self._open_path), "value")
        for choice in (self.target, self.features, self.standardize):
            choice.observe(lambda _: self._attempt(self._fit), "value")

    def _open_upload(self) -> None:
        files = self.upload.value  # a dictionary in ipywidgets 7, which Colab has
        named = files.items() if isinstance(files, dict) else [(f["name"], f) for f in files]
        for name, file in named:
            self._open(name, io.BytesIO(file["content"]))
        self._fit()

    def _open_path(self) -> None:
        if text := self.path.value.strip().strip('"'):
            self._open(Path(text).name, Path(text).expanduser())
        self._fit()

    def _open(self, name: str, source: Any, columns: tuple[str, str] | None = None) -> None:
        from gdlab.data.loading import read_table  # pandas is slow to import

        self._name, self._filling = name, True
        try:
            self.target.options = self.features.options = ()
            self._table = read_table(source)
            offered = self._table.numeric_names
            if len(offered) < 2:
                raise ValueError(f"A fit needs two columns of numbers; this has {len(offered)}.")
            self.target.options = self.features.options = offered
            self.target.value, feature = columns or (offered[-1], offered[0])
            self.features.value = [feature]
        finally:
            self._filling = False

    def _fit(self) -> None:
        features = [name for name in self.features.value if name != self.target.value]
        if not features:
            raise ValueError("Choose a table, what to predict, and another column to predict from.")
        self.problem = self._table.problem(self.target.value, features)
        self.view = explore(self.problem.standardized() if self.standardize.value else self.problem)
        self._say(*self.problem.sentences())
        self._figure.children = [self.view]

    def _attempt(self, action: Callable[[], None]) -> None:
        """Widgets swallow exceptions: show them, and never beside the last table's figure."""
        if self._filling:
            return
        old, self.problem, self.view = self.view, None, None
        try:
            action()
        except Exception as error:
            self._figure.children = []
            self._say(str(error))
        if old:
            old.release()

    def _say(self, *sentences: str) -> None:
        lines = [f"<b>{as_html(self._name)}</b>", *map(as_html, sentences)]
        self.report.value = (
            f'<p role="status" style="font: 15px/1.5 system-ui">{"<br>".join(lines)}</p>'
        )

    def _ipython_display_(self) -> None:
        if self.view:
            self.view.show_within(self._box)
        else:
            display(self._box)
