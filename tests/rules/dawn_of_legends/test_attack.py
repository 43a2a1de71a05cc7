"""AV against DV, damage, locations and falling."""

import pytest

from rules.core.events import Attacked, Damaged, Resolved, total
from tests.rules.dawn_of_legends.cast import (
    ARCHER,
    BRENNA,
    SOLDIER,
    av,
    dice,
    duel,
    dv,
    like,
    lined_up,
    next_round,
    pools,
    rolled,
)
from tests.table import Table


def test_brennas_example_to_the_last_point():
    table = Table("dawn-of-legends").add(BRENNA, side="party").add(SOLDIER).do('/next dice:"9 10"')
    assert [each.roll.total + total(each.terms) for each in rolled(table, "Initiative")] == [10, 9]
    table.refuses('/gut target:Soldier dice:"9 49"', "8d6 gives 8 to 48")
    table.do('/gut target:Soldier dice:"9 27 9"')
    (attack,), (damage,), (presence,) = rolled(table), table.told(Damaged), rolled(table, "Presence Attack")
    assert (total(attack.terms) + attack.roll.total, total(attack.against)) == (18, 17)
    assert damage.working == (("-", "armour", 12), ("x", "", 1.5))
    assert (damage.roll.total, damage.total, damage.location) == (27, 23, "stomach")
    assert (presence.roll.count, presence.roll.total) == (5, 9)
    assert table.pool("Soldier") == -3 and "dying" in table["Soldier"].conditions
    assert isinstance(table.events[0], Attacked) and table.events[-1] == Resolved(None, "hit")
    assert table.do("/next").encounter.winner == "party"


@pytest.mark.parametrize(
    ("strength", "count", "value"), [(0, 3, 12), (1, 4, 13), (2, 5, 14), (5, 8, 14), (6, 9, 14), (8, 9, 14)]
)
def test_strength_adds_dice_up_to_the_cap_and_frost_goes_on_top(strength, count, value):
    table = duel().do(f"/fighter set name:Brenna field:str value:{strength}", "/attack target:Soldier dice:18")
    assert (dice(table), av(table)) == (count, value)


def test_a_weapon_far_too_heavy_still_rolls_one_die():
    table = lined_up(like(BRENNA, weapons=["mace"], stats={"str": 0, "ref": 9}), SOLDIER)
    assert dice(table.do("/attack target:Soldier dice:18")) == 1


@pytest.mark.parametrize(
    ("location", "modifier", "lost"),
    [
        *[("head", -6, 10), ("neck", -6, 10), ("hand", -4, 3), ("left arm", -3, 3), ("shoulder", -3, 5)],
        *[("chest", -1, 5), ("stomach", -5, 8), ("vitals", -6, 8), ("thigh", -3, 5), ("legs", -4, 3), ("foot", -4, 3)],
    ],
)
def test_a_called_location_has_its_modifier_and_multiplier(location, modifier, lost):
    table = duel(locations="random").do(f'/attack target:Soldier location:"{location}" dice:"18 17"')
    assert (av(table), table.pool("Soldier")) == (14 + modifier, 20 - lost)


def test_the_chart_is_rolled_between_attack_and_damage():
    chart = "head head head hand arm arm shoulder chest chest stomach vitals thigh leg leg foot foot"
    for roll, place in enumerate(chart.split(), 3):
        (damage,) = duel(locations="random").do(f'/attack target:Soldier dice:"9 {roll} 17"').told(Damaged)
        assert damage.roll.total == 17
        assert damage.location in (
            [place] if roll in (3, 4, 5, 10, 11, 12, 13) else [f"left {place}", f"right {place}"]
        )


def test_with_locations_off_only_a_gut_leaves_the_chest():
    cutter = like(BRENNA, maneuvers=[{"name": "behead", "location": "head"}])
    lined_up(cutter, SOLDIER, locations="off").refuses("/attack target:Soldier location:head", "Locations are off")
    for maneuver, place in (("behead", "chest"), ("gut", "stomach")):
        table = lined_up(cutter, SOLDIER, locations="off").do(f'/attack target:Soldier maneuver:{maneuver} dice:"18 9"')
        assert table.told(Damaged)[0].location == place


@pytest.mark.parametrize(("location", "lost"), [("shoulder", 4), ("chest", 11), ("head", 12), ("thighs", 16)])
def test_armour_by_location(location, lost):
    table = lined_up(BRENNA, like(SOLDIER, armour={"chest": 5, "torso": "chain", "head": 10}))
    assert table.do(f'/attack target:Soldier location:{location} dice:"18 16"').pool("Soldier") == 20 - lost


@pytest.mark.parametrize(("armour", "stun"), [(0, 11), (12, 17)])
def test_knockout_meets_the_greater_of_armour_and_stun_defence(armour, stun):
    table = lined_up(BRENNA, like(SOLDIER, armour=armour))
    table.do('/attack target:Soldier weapon:"bare hands" dice:"8 15"')
    assert (av(table), dice(table), pools(table, "Soldier")) == (9, 5, (20, stun))


def test_falling_and_being_healed():
    table = duel().do("/fighter damage name:Soldier amount:20 pool:stun")
    assert set(table["Soldier"].conditions) == {"unconscious"}
    table.do("/fighter damage name:Soldier amount:27", "/fighter heal name:Soldier amount:1 pool:stun")
    assert set(table["Soldier"].conditions) == {"dying"}
    assert not table.do("/fighter heal name:Soldier amount:8")["Soldier"].conditions
    table.do("/fighter damage name:Soldier amount:9", "/fighter heal name:Soldier amount:2")
    assert set(table["Soldier"].conditions) == {"dead"}
    table.refuses("/attack target:Soldier", "dead")
    assert set(table.do("/fighter clear name:Soldier condition:dead")["Soldier"].conditions) == {"dying"}


@pytest.mark.parametrize(("bleeding", "hits", "state"), [("off", -7, "dying"), ("on", -8, "dead")])
def test_bleeding(bleeding, hits, state):
    table = lined_up(BRENNA, SOLDIER, ARCHER, bleeding=bleeding).do("/fighter damage name:Soldier amount:27")
    assert pools(next_round(table), "Soldier") == (hits, 20)
    assert set(table["Soldier"].conditions) == {state}


@pytest.mark.parametrize(("weapon", "bonus"), [("spear", 2), ("spatha", 1), ("dagger", 0), ("longbow", 0)])
def test_weapon_length_counts_in_melee_when_it_is_on(weapon, bonus):
    table = lined_up(BRENNA, like(SOLDIER, weapons=[weapon]))
    assert dv(table, "Soldier") == 17
    table.do("/encounter set option:weapon-length value:on")
    assert (dv(table, "Soldier"), dv(table, "Soldier", missile=True)) == (17 + bonus, 13)


@pytest.mark.parametrize(("gap", "modifier"), [(0, 0), (4, 0), (5, -2), (10, -2), (11, -4), (50, -4), (100, -6)])
def test_a_missile_rolls_its_dc_against_ranged_evade(gap, modifier):
    table = lined_up(ARCHER, SOLDIER, distance=gap).do("/attack target:Soldier dice:18")
    assert (av(table), total(rolled(table)[0].against), dice(table)) == (10 + modifier, 13, 4)


def test_prone_costs_av_and_dv():
    table = duel().do("/fighter condition name:Brenna condition:prone", "/attack target:Soldier modifier:1 dice:3")
    assert (av(table), dv(table, "Brenna")) == (13, 18)


def test_a_sheets_own_maneuver():
    own = {"name": "Low Cut", "av": -3, "dv": -1, "dice": 2, "location": "leg"}
    table = lined_up(like(BRENNA, maneuvers=[own]), SOLDIER, locations="random")
    table.do('/attack target:Soldier maneuver:low-cut dice:"6 21"')
    assert (av(table), dv(table, "Brenna"), dice(table), table.pool("Soldier")) == (11, 19, 10, 15)


@pytest.mark.parametrize(
    ("sheet", "distance", "line", "saying"),
    [
        (BRENNA, 3, "/attack target:Soldier", "3 m away"),
        (ARCHER, 101, "/attack target:Soldier", "carries 100 m"),
        (ARCHER, 0, "/attack target:Soldier maneuver:mighty-blow", "melee maneuver"),
        (ARCHER, 0, "/attack target:Soldier weapon:dagger", "not in hand"),
        (BRENNA, 0, "/attack target:Soldier maneuver:kick weapon:frost", "unarmed"),
        (BRENNA, 0, "/attack target:Soldier maneuver:trip location:head", "no location"),
        (BRENNA, 0, "/attack target:Soldier maneuver:gut location:head", "always strikes the stomach"),
        (BRENNA, 0, "/attack target:Soldier also:Soldier", "sweep"),
        (BRENNA, 0, "/attack target:Soldier shots:2", "no use for shots"),
        (BRENNA, 0, "/attack fighter:Soldier target:Brenna", "waits for Brenna"),
        (BRENNA, 0, "/feint", "/dodge.*/parry"),
        (BRENNA, 0, "/take", "No attack waits"),
        (BRENNA, 0, "/act action:recover target:Soldier", "no target"),
        (ARCHER, 0, "/gut target:Soldier", "Mastery"),
        (like(BRENNA, skills={"swords": 6}), 0, "/gut target:Soldier", "at 7, and Brenna has 6"),
        (like(BRENNA, weapons=["dagger", "spatha"]), 0, "/gut target:Soldier", "swords in hand"),
    ],
)
def test_refusals_name_the_cause(sheet, distance, line, saying):
    lined_up(sheet, SOLDIER, distance=distance).refuses(line, saying)
