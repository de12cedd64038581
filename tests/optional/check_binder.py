"""Binder's build without Docker: its Python and its Jupyter, then its Dockerfile's install step.

The Jupyter packages come from PyPI, at the versions that repo2docker takes from conda-forge.
"""

import re

from tests.installing import activated, install, publish, run
from tests.optional.elsewhere import pytest_in

JUPYTER = (
    "ipykernel|ipython|ipywidgets|jupyter_client|jupyter_core|jupyter_server|jupyterlab"
    "|jupyterlab_server|jupyterlab_widgets|notebook|pip|tornado|traitlets|widgetsnbextension"
)
DRAW_THE_FIRST_FIGURE = """
from tests import lab
with lab.jupyter() as server, lab.chromium() as browser:
    page = browser.new_page()
    server.open(page, "00_start_here.ipynb")
    lab.run_all(page)
"""


def test_lessons_run_after_binders_steps(tmp_path):
    repository, tools, prefix = publish(tmp_path / "source"), tmp_path / "tools", tmp_path / "env"
    install(tools, "jupyter-repo2docker")
    dockerfile = run(tools / "bin/repo2docker", "--no-build", repository)

    python = re.search(r"for python=([\d.]+)", dockerfile)[1]
    assert (repository / ".binder/runtime.txt").read_text() == f"python-{python}\n"
    [lock] = tools.rglob(f"environment.py-{python}-linux-64.lock")
    locked = re.findall(rf"/({JUPYTER})-(\d[\d.]*)-", lock.read_text())
    assert len(locked) == len(JUPYTER.split("|"))
    install(prefix, "--compile-bytecode", *map("==".join, locked), python=python)

    [step] = re.findall(r"(?m)^RUN (.*pip install.*)$", dockerfile)
    variables = activated(prefix, tmp_path) | {"KERNEL_PYTHON_PREFIX": str(prefix)}
    user = {"cwd": repository, "env": variables}
    run("bash", "-c", step, **user)
    run("pip", "check", **user)

    install(prefix, "playwright")
    pytest_in(prefix, repository, "notebooks")
    run("python", "-c", DRAW_THE_FIRST_FIGURE, **user)
