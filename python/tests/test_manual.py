import re
import shutil

import pytest
from stock import ROOT

PAGES = [
    page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if "```python" in page.read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_in_their_order(page):
    for folder in ("scenes", "meshes", "textures"):
        shutil.copytree(ROOT / folder, folder)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        exec(example, names)  # noqa: S102


def test_the_pages_are_found():
    assert {"python.md", "pyrender.md"} <= {page.name for page in PAGES}
