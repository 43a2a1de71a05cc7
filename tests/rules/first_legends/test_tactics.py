import itertools

import pytest

from rules.core.events import Attacked, Did
from tests.rules.first_legends.cast import ARCHER, GAWAIN, ROBBER, armed, deeds, holding, muster

POST = ROBBER | {"strain": 60}


def piloted(hero=GAWAIN, foe=POST, **options):
    """The hero plays by themselves against foes who do nothing. Each /next plays one base."""
    return muster(hero, foe, **options).do("/orders fighter:party autopilot:true")


def blows(table):
    return [(event.whom.name, event.weapon, *event.manner) for event in table.told(Attacked)]


def test_it_closes_in_and_charges():
    table = piloted(distance=20).do("/next")
    assert (table["Gawain"].position, blows(table)) == (6, [])
    assert (blows(table.do("/next")), table["Gawain"].position) == ([], 12)
    assert (blows(table.do("/next")), table["Gawain"].position) == ([("Robber", "longsword", "charge")], 18)
    assert blows(table.do("/next")) == [("Robber", "longsword")]


def test_it_aims_and_shoots_by_turns():
    table = piloted(ARCHER, distance=40)
    assert [bool(blows(table.do("/next"))) for _ in range(4)] == [False, True, False, True]
    assert table["Archer"].position == 0


def test_it_walks_into_range():
    table = piloted(armed("javelin"), distance=50).do("/next")
    assert (table["Gawain"].position, deeds(table.do("/next"))) == (6, ["aimed"])


def test_it_drops_the_bow_for_a_blade_in_melee():
    assert blows(piloted(ARCHER | {"combat": 10}).do("/next")) == [("Robber", "dagger")]


@pytest.mark.parametrize(("distance", "held"), [(60, "longbow"), (15, "mace + buckler")])
def test_it_readies_a_bow_only_with_time_to_shoot(distance, held):
    assert holding(piloted(armed("mace", "buckler", "longbow"), distance=distance).do("/next"), "Gawain") == held


def test_a_sling_does_not_keep_a_better_staff_from_closing():
    monk = armed("staff", "sling", skills={"staff": 14, "sling": 11})
    assert piloted(monk, ARCHER, distance=14).do("/next")["Gawain"].position == 6


def test_it_shoots_from_behind_a_friend():
    table = muster(ARCHER | {"combat": 10}, POST, distance=10).add(GAWAIN, side="party")
    table.do("/fighter set name:Gawain field:position value:8", "/orders fighter:Archer autopilot:true")
    assert deeds(table.do("/next")) == ["aimed"]


def test_it_leaves_one_who_has_dodged():
    table = muster(count=2).do("/next", '/dodge fighter:"Robber 1" dice:1', "/orders fighter:Gawain autopilot:true")
    assert blows(table.do("/next")) == [("Robber 2", "longsword")]


def test_it_strikes_at_the_weapon_of_one_whom_it_cannot_hurt():
    assert blows(piloted(foe=POST | {"armour": 30}).do("/next")) == [("Robber", "longsword", "strike-weapon")]


def test_all_draw_their_weapons_before_any_strikes():
    fencer = ARCHER | {"combat": 14}
    table = muster(fencer, fencer | {"name": "Robber"}, orders=("auto", "auto")).do("/orders fighter:* autopilot:true")
    assert blows(table.do("/next")) == [("Robber", "dagger"), ("Archer", "dagger")]


def test_it_gives_up_a_longbow_that_has_become_too_strong():
    table = piloted(armed("longbow", "mace"), distance=8).do("/encounter set option:longbow-strength value:13")
    assert blows(table.do("/next")) == [("Robber", "mace", "charge")]


def test_it_picks_off_the_wounded():
    table = piloted(count=3).do('/fighter damage name:"Robber 2" amount:1')
    assert blows(table.do("/next")) == [("Robber 2", "longsword")]


def test_it_gets_up_and_strikes():
    table = piloted().do("/fighter condition name:Gawain condition:prone", "/next")
    assert (deeds(table), blows(table)) == (["stand"], [("Robber", "longsword")])


def test_all_blows_on_one_defender_wait_together():
    table = muster(foe=armed("mace", combat=30, name="Robber"), count=3, orders=("ask", "none"))
    table.do("/orders fighter:enemies autopilot:true", "/next")
    assert (len(table.encounter.pending), table.waiting) == (3, ["Gawain"])


@pytest.mark.parametrize("distance", [0, 5, 14, 21, 50])
def test_it_never_dithers_between_weapons(distance):
    for weapons in itertools.permutations(["mace", "buckler", "longbow", "javelin", "light crossbow", "sling"], 3):
        table, readied, struck = piloted(armed(*weapons), distance=distance), [], False
        while not struck:
            struck = bool(blows(table.do("/next")))
            readied += [event.thing for event in table.told(Did) if event.deed == "ready"]
            assert table.encounter.round < 12 and len(readied) == len(set(readied)), weapons


@pytest.mark.parametrize(("skill", "casts"), [(6, True), (18, False)])
def test_it_casts_in_the_melee_only_if_the_enemy_is_unlikely_to_spoil_it(skill, casts):
    wizard = armed("dagger", armour=0, abilities=[{"name": "bolt", "damage": "2d6", "spell": True}])
    table = piloted(wizard, POST | {"skills": {"axe": skill}}).do("/next")
    assert bool(table["Gawain"].stance.spell) == casts
