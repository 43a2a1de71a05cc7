import pytest

from rules.core.events import Damaged, Did, Rolled, RolledUnder
from tests.rules.heroic_combat.fighters import begun, facing, fighter, hitting
from tests.table import Table


def struck(damage, dice, orc=None, **settings):
    """One hit."""
    return begun(hitting(damage), orc, **settings).do(f'/attack target:Orc dice:"10 11 {dice}"')


@pytest.mark.parametrize(
    ("damage", "armour", "injury"),
    [
        ("1d cr", {}, 5),
        ("1d cut", {}, 7),
        ("1d imp", {"dr": 2}, 6),
        ("1d pi-", {}, 2),
        ("1d pi-", {"dr": 4}, 1),
        ("1d pi", {}, 5),
        ("1d pi+", {}, 7),
        ("1d pi++", {}, 10),
        ("1d burn", {"dr": 5}, 0),
        ("1d-9 cut", {}, 0),
        ("1d+1x3 cr", {"dr": 2}, 16),
        ("1d(2) cr", {"dr": 5}, 3),
        ("1d(0.5) cr", {"dr": 2}, 1),
        ("1d+30(0.1) cr", {"dr": 3}, 5),
        ("1d cr", {"dr": 4, "dr-vs": {"cr": -2}}, 3),
        ("1d cr", {"dr": 1, "dr-vs": {"cr": -2}}, 5),
        ("1d pi++", {"dr-vs": {"piercing": 4}}, 2),
        ("1d+5 cr", {"dr": 10, "flexible": True}, 2),
        ("1d+5 cut", {"dr": 10, "flexible": True}, 1),
        ("1d+4 cut", {"dr": 10, "flexible": True}, 0),
        ("1d+5 cr", {"dr": 10}, 0),
        ("3 cut", {}, 4),
    ],
)
def test_a_five_on_the_die(damage, armour, injury):
    t = struck(damage, 5, {"hp": 99, **armour})
    assert (t.told(Damaged)[0].total, t.pool("Orc")) == (injury, 99 - injury)


def test_the_vitals_die_follows_each_hits_damage():
    t = begun(hitting("1d imp"), {"hp": 99}, vitals="on").do('/attack target:Orc dice:"10 14 4 1 5 2"')
    assert [hit.total for hit in t.told(Damaged)] == [12, 10]
    assert not struck("1d cut", "4 1", vitals="on").told(Rolled)


@pytest.mark.parametrize(("roll", "injury"), [(4, 2), (5, 4)])
def test_edge_protection(roll, injury):
    assert struck("1d cut", roll, {"dr": 2}, **{"edge-protection": "on"}).told(Damaged)[0].total == injury


@pytest.mark.parametrize(
    ("injury", "dice", "rolls", "conditions"),
    [
        (8, "", 0, set()),
        (9, "", 0, {"reeling"}),
        (12, "10", 1, {"reeling"}),
        (23, "11", 1, {"reeling", "unconscious"}),
        (24, "11", 1, {"reeling", "dead"}),
        (36, "10 10 11", 3, {"reeling", "unconscious"}),
        (71, "3 3 3 3 3", 5, {"reeling"}),
        (72, "", 0, {"reeling", "dead"}),
    ],
)
def test_ht_rolls(injury, dice, rolls, conditions):
    t = struck(f"{injury} cr", dice)
    assert (len(t.told(RolledUnder)) - 2, set(t["Orc"].conditions)) == (rolls, conditions)


def test_only_new_marks_and_real_injury_call_for_a_roll():
    assert [roll.label for roll in struck("2 cr", "3", {"hp-lost": 25}).told(RolledUnder)[2:]] == ["Consciousness"]
    assert len(struck("2 cr", "", {"hp-lost": 25, "dr": 2}).told(RolledUnder)) == 2


def test_the_close_takes_consciousness_then_morale_then_fatigue_then_initiative():
    t = struck("12 cr", "10").do('/next dice:"10 8 2 1 6"')
    labels = [event.label for event in t.events if isinstance(event, Rolled | RolledUnder)]
    assert labels == ["Consciousness", "Morale", "Fatigue", "Initiative", "Initiative"]
    assert (t.pool("Ann", "fp"), t.encounter.table.order, t.told(Did)[-1].deed) == (11, ("enemies", "party"), "order")
    t.do("/next", "/next", '/next dice:"11 1"')
    assert (t.encounter.winner, t.pool("Ann", "fp")) == ("party", 11)


@pytest.mark.parametrize(
    ("lost", "roll", "flees"), [(4, 13, False), (4, 14, True), (7, 13, False), (8, 8, False), (8, 9, True)]
)
def test_morale(lost, roll, flees):
    assert ("fled" in struck(f"{lost} cr", "").do(f"/next dice:{roll}")["Orc"].conditions) == flees


@pytest.mark.parametrize(("damage", "orc"), [("3 cr", {}), ("1 cr", {"hp-lost": 8, "dr": 1})])
def test_morale_needs_a_third_lost_and_a_fresh_wound(damage, orc):
    assert struck(damage, "", orc).do("/next").told(Rolled)[0].label == "Fatigue"


@pytest.mark.parametrize(("setting", "rollers"), [("all", ["Ann", "Orc"]), ("npcs", ["Orc"]), ("off", [])])
def test_who_rolls_for_morale(setting, rollers):
    t = Table("heroic-combat", morale=setting).join(fighter("Ann")).add(fighter("Orc"))
    t.do("/next", "/next", "/fighter damage name:* amount:5", "/next", "/next")
    assert [roll.who.name for roll in t.told(Rolled) if roll.label == "Morale"] == rollers


def test_both_roll_for_morale_though_the_first_flees():
    t = Table("heroic-combat").join(fighter("Ann")).add(fighter("Orc"))
    t.do("/next", "/next", "/fighter damage name:* amount:9", "/next", '/next dice:"12 12"')
    assert [(roll.who.name, roll.verdict) for roll in t.told(Rolled)] == [("Ann", "flees"), ("Orc", "flees")]
    assert t.encounter.winner == "draw"


def test_fatigue_goes_by_encumbrance_and_spares_those_without_fp():
    t = begun({"move": 2, "fp": 4}, {"fp": 0}).do("/next", "/next dice:2")
    assert (t.pool("Ann", "fp"), set(t["Ann"].conditions)) == (0, {"tired", "exhausted"})
    assert (t["Orc"].conditions, t.encounter.winner) == ({}, "enemies")
    assert t.do("/fighter heal name:Ann amount:2 pool:fp")["Ann"].conditions == {}


def test_the_gms_damage_and_healing():
    t = struck("12 cr", "18").do("/fighter heal name:Orc amount:1")
    assert set(t["Orc"].conditions) == {"reeling"}
    assert t.do("/fighter heal name:Orc amount:3")["Orc"].conditions == {}
    assert "dead" in facing().do("/fighter damage name:Orc amount:72")["Orc"].conditions
