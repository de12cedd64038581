"""Every Python example in the docs runs, and every link leads somewhere."""

import re
from pathlib import Path

import pytest

import gdlab

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_a_page(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("flats.csv").write_text("area,price\n30,100\n50,180\n70,250\n")
    text, names = path.read_text(encoding="utf-8"), {"gdlab": gdlab}
    for example in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(example, names)
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", text)
    assert [link for link in links if not (path.parent / link).exists()] == []
