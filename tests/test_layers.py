"""Imports run one way."""

import ast
from pathlib import Path

import gdlab

LAYERS = [
    *["arrays", "words", "mse", "sse", "function", "reports", "problems", "descent"],
    *["data", "figures", "exercises", "export", "lessons", "links", "cli"],
]
PACKAGE = Path(gdlab.__file__).parent


def imported(node):
    if isinstance(node, ast.ImportFrom) and node.module.startswith("gdlab"):
        yield from (f"{node.module}.{alias.name}".split(".")[1] for alias in node.names)
    elif "TYPE_CHECKING" not in ast.unparse(getattr(node, "test", ast.Pass())):
        for child in ast.iter_child_nodes(node):
            yield from imported(child)


def test_no_module_imports_one_above_it():
    for file in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        layer = LAYERS.index(file.relative_to(PACKAGE).parts[0].removesuffix(".py"))
        names = imported(ast.parse(file.read_text(encoding="utf-8")))
        assert [name for name in names if LAYERS.index(name) > layer] == [], file
