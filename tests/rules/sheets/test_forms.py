"""A sheet in the boxes of a form."""

import pytest

from rules.core.refusal import Refusal
from rules.registry import SYSTEMS
from rules.sheets.character import from_document
from rules.sheets.forms import form, read_form

FIRST, DAWN = SYSTEMS["first-legends"], SYSTEMS["dawn-of-legends"]


def filled(system, **boxes):
    return read_form(system, {box.key: box.text for box in form(system, None)} | {"name": "Kay"} | boxes)


@pytest.mark.parametrize("skills", ["sword: 12\ndodge: 9", "Sword 12, DODGE=9", " sword :12;dodge  9\r\n\r\n"])
def test_pairs_are_read_as_a_phone_types_them(skills):
    assert filled(FIRST, skills=skills).sheet.skills == {"sword": 12, "dodge": 9}


def test_figures_of_several_words_and_weapons_with_figures():
    sheet = filled(
        FIRST, figures="Strain 12\narmor simple leather\nmultiplier 1,5", weapons="dagger, club\nclaws: skill 12"
    ).sheet
    assert (sheet.strain, sheet.armour, sheet.multiplier) == (12, "simple leather", 1.5)
    assert [arm.weapon.name for arm in sheet.arms] == ["dagger", "club", "claws"]


@pytest.mark.parametrize(
    ("boxes", "saying"),
    [
        ({"name": " "}, "empty"),
        ({"skills": "sword"}, "a name and a value"),
        ({"skills": "sword 1\nSword 2"}, "twice"),
        ({"figures": "strian 12"}, "strain"),
        ({"weapons": "brodsword"}, "broadsword"),
        ({"more": "strain = 3"}, "twice"),
        ({"more": "= ="}, "Line 1"),
    ],
)
def test_a_slip_is_refused_with_its_cause(boxes, saying):
    with pytest.raises(Refusal, match=saying):
        filled(FIRST, **boxes)


@pytest.mark.parametrize("word", ["a: b", "a, b", "a=b", "lore 2", "a;b", "“fine”", "o'clock", "#x", "Épée-fine"])
@pytest.mark.parametrize("system", [FIRST, DAWN], ids=lambda system: system.key)
def test_odd_names_come_back_unchanged(system, word):
    weapon = {"name": word, "skill": word} | ({"dc": 3, "minimum": 2} if system is DAWN else {})
    sheet = from_document(system, system.blank | {"name": word, "skills": {word: 5}, "weapons": [weapon]}).sheet
    assert read_form(system, {box.key: box.text for box in form(system, sheet)}).sheet == sheet


def test_a_pasted_stat_block_is_a_character():
    heroic = SYSTEMS["heroic-combat"]
    (box,) = form(heroic, None)
    assert read_form(heroic, {box.key: box.text.replace("\n", "\r\n")}).sheet.hp
