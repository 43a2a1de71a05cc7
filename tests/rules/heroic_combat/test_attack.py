import pytest

from rules.core.events import Attacked, Damaged, Resolved, RolledUnder, total
from tests.rules.heroic_combat.fighters import BOW, SWORD, begun, facing, hitting

MISS = 'dice:"18 3"'


def numbers(table, options=""):
    table.do(f"/attack fighter:Ann target:Orc {options} {MISS}")
    return tuple(total(roll.terms) for roll in table.told(RolledUnder))


@pytest.mark.parametrize(("roll", "hits"), [(16, 0), (15, 0), (14, 1), (12, 1), (11, 2), (8, 2), (7, 3), (3, 4)])
def test_one_hit_and_another_for_each_four_of_the_margin_of_victory(roll, hits):
    t = begun(orc={"hp": 99}).do(f'/attack target:Orc dice:"{roll} 15"')
    assert len(t.told(Damaged)) == hits
    assert t.events[-1] == Resolved(None, "hit" if hits else "miss")


def test_a_volley_hits_no_more_often_than_it_shoots():
    t = begun({"weapons": [BOW]}, {"hp": 99})
    t.refuses("/attack target:Orc shots:4", "between 1 and 3")
    assert len(t.do('/attack target:Orc shots:2 dice:"3 18"').told(Damaged)) == 2
    begun().refuses("/attack target:Orc shots:2", "no missile")


@pytest.mark.parametrize(
    ("distance", "modifier"), [(5, 0), (6, -3), (20, -3), (21, -7), (100, -7), (101, -11), (500, -11), (501, -15)]
)
def test_range(distance, modifier):
    assert numbers(begun({"weapons": [BOW]}, distance=distance))[0] == 12 + modifier


def test_the_target_must_be_within_reach_or_range():
    begun({"weapons": [BOW]}, distance=601).refuses("/attack target:Orc", "range of 600 yards")
    begun(distance=2).refuses("/attack target:Orc", "reaches 1 yard")
    assert numbers(begun(hitting("1d imp", reach=2), distance=2)) == (12, 12)


@pytest.mark.parametrize(
    ("tactic", "melee", "missile"),
    [
        ("all-out-offensive", (16, 8), (12, 6)),
        ("offensive", (14, 10), (12, 8)),
        ("neutral", (12, 12), (12, 10)),
        ("defensive", (10, 14), (10, 12)),
        ("all-out-defensive", (8, 16), (8, 14)),
        ("hold-ground", (12, 12), (12, 12)),
    ],
)
def test_tactics(tactic, melee, missile):
    for weapon, expected in ((SWORD, melee), (BOW, missile)):
        t = facing({"weapons": [weapon]}).do('/next dice:"6 1"', f"/tactic fighter:* tactic:{tactic}")
        assert numbers(t) == expected


@pytest.mark.parametrize(
    ("order", "melee", "missile"),
    [
        ("/orders defence:feint", 13, 13),
        ("/parry", 12, 13),
        ("/parry weapon:shield", 13, 13),
        ("/dodge", 10, 10),
        ("/orders defence:dodge", 10, 10),
    ],
)
def test_standing_orders_pick_the_defence(order, melee, missile):
    for weapon, expected in ((SWORD, melee), (BOW, missile)):
        t = begun({"weapons": [weapon]}, {"shield": 13, "db": 2}).do(f"{order} fighter:Orc")
        assert numbers(t)[1] == expected


def test_db_counts_in_choosing_the_best_defence():
    assert numbers(begun(orc={"shield": 11, "db": 3}, **{"shield-db": "on"}))[1] == 14


def test_a_bow_stows_the_shield_and_reeling_halves_dodge():
    orc = {"shield": 16, "dodge": 9, "weapons": [BOW, SWORD]}
    assert numbers(begun(orc=orc))[1] == 12
    assert numbers(begun(orc=orc).do("/fighter damage name:Orc amount:9"))[1] == 4


@pytest.mark.parametrize(("dr", "usage"), [(0, "thrust"), (6, "swing")])
def test_the_line_that_should_injure_most_is_the_default(dr, usage):
    lines = [{**SWORD, "usage": "swing", "damage": "1d+2 cut"}, {**SWORD, "usage": "thrust", "damage": "1d+1 imp"}]
    t = begun({"weapons": [*lines, {**SWORD, "name": "Maul", "damage": "9d cr"}]}, {"dr": dr})
    t.refuses("/attack target:Orc weapon:maul", "not in hand")
    assert t.do(f"/attack target:Orc {MISS}").told(Attacked)[0].weapon == f"Sword {usage}"


def test_a_usage_means_the_weapon_in_hand():
    t = begun({"weapons": [{**SWORD, "name": "Axe swing"}, {**SWORD, "name": "Sword swing"}]})
    assert t.do(f"/attack target:Orc weapon:swing {MISS}").told(Attacked)[0].weapon == "Axe swing"


def test_one_with_no_weapon_can_still_defend():
    t = begun(orc={"weapons": []})
    assert numbers(t) == (12, 10)
    t.refuses("/attack fighter:Orc target:Ann", "has no weapon")
    t.refuses("/feint", "no /feint")


@pytest.mark.parametrize(("shots", "most"), [("1(2)", 3), ("1(4)", 2), ("1(20)", 1), ("T", 1)])
def test_reloading_bounds_the_shots(shots, most):
    t = begun({"weapons": [{**BOW, "shots": shots}]})
    assert max(way.shots for way in t.system.attacks(t.fight, t["Ann"], t["Orc"])) == most
    t.refuses(f"/attack target:Orc shots:{most + 1}", "at most|between")


def test_size_helps_a_missile_and_extra_attack_a_blow():
    assert numbers(begun({"weapons": [BOW], "traits": ["Extra Attack 2"]}, {"sm": 2}))[0] == 14
    assert numbers(begun({"traits": ["Extra Attack 2"]}, {"sm": 2}))[0] == 16
