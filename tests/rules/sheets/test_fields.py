import pytest

from rules.core.refusal import Refusal
from rules.registry import SYSTEMS
from rules.sheets.character import from_document
from rules.sheets.fields import field_named, field_names, with_field

SYSTEM = SYSTEMS["first-legends"]
SHEET = from_document(
    SYSTEM, {"name": "Kay", "strain": 9, "weapons": ["axe"], "skills": {"whip": 7, "combat": 3}}
).sheet
FIELDS = field_names(SYSTEM, SHEET)


def test_fields_are_the_keys_and_every_skill():
    assert {"strain", "armour", "weapons", "sword", "whip", "combat", "skills.combat"} <= set(FIELDS)
    assert not {"name", "skills"} & set(FIELDS)


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ("Armor", "armour"),
        ("skills.sword", "sword"),
        ("Swords", "sword"),
        ("big-shield", "big shield"),
        ("rapid", "rapidity"),
        ("combat", "combat"),
        ("skills.combat", "skills.combat"),
    ],
)
def test_a_field_as_it_is_typed(typed, field):
    assert field_named(typed, FIELDS) == field


@pytest.mark.parametrize(("typed", "saying"), [("str", "strain or strength"), ("rapidty", "Did you mean rapidity")])
def test_an_unclear_field(typed, saying):
    with pytest.raises(Refusal, match=saying):
        field_named(typed, FIELDS)


def test_one_figure_changes_and_the_rest_stay():
    assert with_field(SYSTEM, SHEET, "sword", "14").skills == {"whip": 7, "combat": 3, "sword": 14}
    assert with_field(SYSTEM, SHEET, "armour", "Mail").protection == 3
    assert with_field(SYSTEM, SHEET, "weapons", "mace, buckler").weapons == ("mace", "buckler")
    assert with_field(SYSTEM, with_field(SYSTEM, SHEET, "strain", "20"), "strain", "9") == SHEET


@pytest.mark.parametrize(
    ("field", "value", "saying"),
    [("strain", "0", "at least 1"), ("whip", "good", "whip in skills"), ("strength", "3", "axe needs Strength 4")],
)
def test_the_changed_sheet_is_checked_like_any_other(field, value, saying):
    with pytest.raises(Refusal, match=saying):
        with_field(SYSTEM, SHEET, field, value)


def test_abilities_and_ammunition_are_set_as_a_form_takes_them():
    archer = with_field(SYSTEM, with_field(SYSTEM, SHEET, "weapons", "sling, axe"), "ammunition", "sling 9")
    healer = with_field(SYSTEM, archer, "abilities", "potion: heal=1d6, uses=2; shout: condition=shaken")
    assert ([each.name for each in healer.abilities], healer.ammunition) == (["potion", "shout"], {"sling": 9})
    assert with_field(SYSTEM, healer, "sword", "9").abilities == healer.abilities
    assert with_field(SYSTEM, healer, "abilities", "none") == archer
    assert with_field(SYSTEM, healer, "weapons", "sling").ammunition == {"sling": 9}
    assert with_field(SYSTEM, healer, "weapons", "axe").ammunition == {}
