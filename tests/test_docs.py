"""Every example in the README and the manual runs, and every link leads somewhere."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import cmplot
from cmplot.cli import main
from cmplot.draw.look import VENUES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|pycon|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(text_of(p))], ids=lambda p: p.name
)
def test_examples_run(page):
    shutil.copytree(ROOT / "gallery" / "data", "gallery/data")
    names = {"__name__": "__main__"}
    for language, code in BLOCK.findall(text_of(page)):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "pycon":
            session = doctest.DocTestParser().get_doctest(code, names, page.name, page.name, 0)
            assert doctest.DocTestRunner().run(session, clear_globs=False).failed == 0
            names |= session.globs
        else:
            for arguments in re.findall(r"(?:^|/)cmplot (.*)", code, re.MULTILINE):
                result = CliRunner().invoke(main, shlex.split(arguments, comments=True))
                assert result.exit_code == 0, result.output


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("gallery/**/README.md")], ids=str)
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:|#)([^)"#]+)', BLOCK.sub("", text_of(page)))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_manual_covers_every_public_name_option_and_venue():
    manual = "".join(map(text_of, PAGES))
    wanted = [*cmplot.__all__, *cmplot.Look.__annotations__, *VENUES]
    assert [name for name in wanted if not re.search(f'`"?{name}\\b', manual)] == []
