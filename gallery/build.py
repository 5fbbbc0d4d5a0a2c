"""Run every example, and write gallery/images and gallery/README.md afresh."""

import contextlib
import runpy
import tempfile
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt

GALLERY = Path(__file__).parent
EXAMPLES = sorted((GALLERY / "examples").glob("*.py"))
DPI = 144
INTRODUCTION = """# Gallery

Each picture comes from one short script; `python gallery/build.py` redraws them all. The
[notebook](walkthrough.ipynb) goes from predictions to a figure for a paper, and the
[data](data/README.md) has its sources.
"""


def name_of(example: Path) -> str:
    return example.stem.partition("_")[2]


def run(example: Path) -> dict[str, Any]:
    """The variables of a script, once it has run in a scratch folder."""
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        return runpy.run_path(str(example))


def section(example: Path, variables: dict[str, Any]) -> str:
    question, _, answer = variables["__doc__"].strip().partition("\n\n")
    width = round(variables["plot"].figure.get_figwidth() * 80)
    return (
        f"\n## {question}\n\n{answer} [Script](examples/{example.name})\n\n"
        f'<img src="images/{name_of(example)}.png" width="{width}" alt="{answer}">\n'
    )


def main() -> None:
    plt.switch_backend("agg")
    page = INTRODUCTION
    for example in EXAMPLES:
        variables = run(example.resolve())
        variables["plot"].save(GALLERY / "images" / f"{name_of(example)}.png", dpi=DPI)
        page += section(example, variables)
        plt.close("all")
    (GALLERY / "README.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
