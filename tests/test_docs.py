import re
from pathlib import Path

import pytest
from matplotlib import pyplot

DOCS = Path(__file__).parent.parent / "docs"


@pytest.mark.parametrize("page", ["tutorial.md", "files.md"])
def test_the_examples_run(page, data, tmp_path, monkeypatch):
    for folder in data.iterdir():
        (tmp_path / folder.name).symlink_to(folder)
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(
        r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL
    )
    assert blocks
    exec(compile("\n".join(blocks), page, "exec"), {})
    pyplot.close("all")
