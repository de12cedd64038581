"""Binder's build without Docker: its Python and its Jupyter, then its Dockerfile's install step.

The Jupyter packages come from PyPI, at the versions that repo2docker takes from conda-forge.
"""

import re

from tests import lab
from tests.installing import activated, install, launched, publish, run
from tests.optional.elsewhere import pytest_in

JUPYTER = (
    "ipykernel|ipython|ipywidgets|jupyter_client|jupyter_core|jupyter_server|jupyterlab"
    "|jupyterlab_server|jupyterlab_widgets|notebook|pip|tornado|traitlets|widgetsnbextension"
)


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

    install(prefix, "playwright")  # conftest.py imports it
    pytest_in(prefix, repository, "notebooks")
    with launched(user) as address, lab.chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(address)
        page.get_by_text("| Idle").wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu [data-command='runmenu:run-all']").click()
        page.locator(".gdlab-marks").first.wait_for(state="attached")
