"""Replacement phrases, which figures and tables share."""

from xml.etree import ElementTree

import pytest

from cmplot import latex_table, plot_report
from tests.tables.samples import PETS


@pytest.mark.parametrize("character", ["\x00", "\x07", "\x0b", "\x0c", "\x1b", "\x1c", "\uffff"])
def test_a_control_character_in_words_is_made_harmless(character):
    words = {"Class": f"Klas{character}se", "Recall": f"Treffer{character}quote"}
    plot_report(PETS, words=words).save("report.svg")
    assert "Treffer" in "".join(ElementTree.parse("report.svg").getroot().itertext())
    assert character not in latex_table(PETS, words=words)
