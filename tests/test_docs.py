"""Every example in the README and the manual runs, and every link leads somewhere."""

import doctest
import inspect
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import cmplot
from cmplot.cli import main
from cmplot.plots.options import VENUES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|pycon|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(text_of(p))], ids=lambda p: p.name
)
def test_examples_run(page):
    if "import torch" in text_of(page):
        pytest.importorskip("torch")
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


def anchors_of(page):
    """The page's headings, as GitHub spells them in links."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("gallery/**/README.md")], ids=str
)
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', BLOCK.sub("", text_of(page)))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def format_call(name, function):
    """Such as "read(path, *, actual)", without self or the shared options."""
    names = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in names:
            names.append("*")
        if parameter.name != "self" and parameter.kind is not parameter.VAR_KEYWORD:
            names.append(parameter.name)
    return f"`{name}({', '.join(names)})`"


def test_the_reference_has_every_public_name_argument_member_and_option():
    public = {name: getattr(cmplot, name) for name in cmplot.__all__}
    members = [
        (name, member)
        for owner in (cmplot.ConfusionMatrix, cmplot.Comparison, cmplot.Plot)
        for base in owner.__mro__
        for name, member in (vars(base) | getattr(base, "__annotations__", {})).items()
        if not name.startswith("_")
    ]
    wanted = [format_call("ConfusionMatrix", cmplot.ConfusionMatrix)]
    for name, each in [*public.items(), *members, *cmplot.Look.__annotations__.items()]:
        wanted.append(format_call(name, each) if inspect.isfunction(each) else f"`{name}`")
    reference = text_of(ROOT / "docs" / "reference.md")
    assert [entry for entry in wanted if entry not in reference] == []


def test_the_manual_gives_every_venue():
    papers = text_of(ROOT / "docs" / "papers.md")
    assert [name for name in VENUES if f"| `{name}` |" not in papers] == []
