"""The manual's examples run, and it names all that is public."""

import importlib.util
import lzma
import re
import shlex
import shutil
from pathlib import Path

import pytest
from matplotlib import pyplot

import sygno_fast as sf

ROOT = Path(__file__).parent.parent
PAGES = {
    page: page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


def blocks(text, language):
    return "\n".join(re.findall(f"```{language}\n(.*?)```", text, re.DOTALL))


PROGRAMS = {page.name: code for page, text in PAGES.items() if (code := blocks(text, "python"))}
COMMANDS = [
    line
    for text in PAGES.values()
    for line in blocks(text, "sh").replace("\\\n", "").splitlines()
    if line.startswith("sygno-fast ")
]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@pytest.fixture
def in_the_data_folder(data, tmp_path, monkeypatch):
    """With the 116th Senate already downloaded, and a table of coalitions."""
    for folder in data.iterdir():
        (tmp_path / folder.name).symlink_to(folder)
    votes = lzma.decompress((data / "voteview/S116_votes.csv.xz").read_bytes())
    (tmp_path / "S116_votes.csv").write_bytes(votes)
    shutil.copy(data / "voteview/S116_members.csv", tmp_path)
    (tmp_path / "coalitions.csv").write_text("party,coalition\nPT,Government\nPSDB,Opposition\n")
    monkeypatch.setenv("SYGNO_FAST_CACHE", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PROGRAMS)
def test_the_python_examples_run(page, in_the_data_folder):
    exec(compile(PROGRAMS[page], page, "exec"), names := {})
    assert len(names) > 1


@pytest.mark.parametrize("command", COMMANDS)
def test_the_commands_run(command, in_the_data_folder, run):
    _, name, *arguments = shlex.split(command, comments=True)
    if name in ("bench", "heatmaps") and not importlib.util.find_spec("networkit"):
        pytest.skip("needs the benchmark extra")
    assert "sygno_fast" in run(name, *arguments)


def test_the_api_page_names_everything():
    named = set(re.findall(r"`(?:sf\.)?(\w+)", PAGES[ROOT / "docs/api.md"]))
    assert {*sf.__all__, *sf.plot.__all__} - named == {"__version__"}


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for file, heading in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", text):
            target = (page.parent / file).resolve()
            assert target.exists(), (page.name, file)
            assert (
                not heading
                or f"# {heading.replace('-', ' ')}\n" in target.read_text(encoding="utf-8").lower()
            )
