import pytest

from rules.core.events import Attacked, Damaged, Resolved, RolledUnder
from tests.rules.first_legends.cast import ARCHER, BEAR, ROBBER, armed, buttons, deeds, duel, hit, holding, targets

ASKED = ("none", "ask")


def test_the_worked_example():
    table = duel(orders=ASKED).do(hit("Gawain", "Robber", 8))
    assert (targets(table), table.told(RolledUnder)[0].margin) == ([17], 9)
    assert (table.waiting, table.pool("Robber")) == (["Robber"], 15)
    table.do("/parry dice:2")
    assert (targets(table), table.told(RolledUnder)[0].margin) == ([8], 6)
    assert table.told(Damaged)[0].working == (("=", "", 9), ("-", "parry", 6), ("-", "armour", 1))
    assert table.pool("Robber") == 13


@pytest.mark.parametrize(
    ("roll", "outcome", "left"), [(18, "miss", 15), (17, "hit", 15), (15, "hit", 14), (1, "hit", 0)]
)
def test_equal_or_under_hits(roll, outcome, left):
    table = duel().do(hit("Gawain", "Robber", roll))
    assert (table.told(Resolved)[0].outcome, table.pool("Robber")) == (outcome, left)


def test_one_and_twenty_are_ordinary_rolls():
    assert duel().do(hit("Gawain", "Robber", 20, "modifier:8")).pool("Robber") == 11
    assert duel().do(hit("Gawain", "Robber", 1, "modifier:-17")).told(Resolved)[0].outcome == "miss"
    duel().refuses(hit("Gawain", "Robber", 21), "1 to 20")


def test_reach_is_two_metres():
    assert duel(distance=2).do(hit("Gawain", "Robber", 8)).pool("Robber") == 7
    duel(distance=3).refuses(hit("Gawain", "Robber"), "3 m away")


@pytest.mark.parametrize(("multiplier", "roll", "parry", "left"), [(2, 7, 8, 12), (1.5, 5, 11, 9), (1.5, 5, 20, 8)])
def test_the_multiplier_rounds_down_and_comes_before_the_parry(multiplier, roll, parry, left):
    table = duel(foe=BEAR | {"multiplier": multiplier}, orders=("parry", "none"))
    assert table.do(hit("Bear", "Gawain", f"{roll} {parry}")).pool("Gawain") == left


def test_a_natural_weapon_parries_only_if_its_sheet_says_so():
    table = duel(foe=BEAR, orders=ASKED).do(hit("Gawain", "Bear", 8))
    table.refuses("/parry", "can't parry with claws")
    horned = BEAR | {"weapons": [{"name": "horns", "skill": 12, "parry": -2}]}
    assert targets(duel(foe=horned, orders=ASKED).do(hit("Gawain", "Bear", 8), "/parry")) == [10]


def test_bare_hands():
    table = duel(armed(), orders=("ask", "none")).do(hit("Robber", "Gawain", 5))
    table.refuses("/parry", "can't parry with bare hands")
    assert targets(table.do(hit("Gawain", "Robber", 20))) == [8]
    duel().refuses(hit("Gawain", "Robber", more='weapon:"bare hands"'), "holds no weapon")


def test_the_default_weapon_is_the_first_in_hand_that_can_attack():
    for weapons in (["buckler", "mace"], ["mace", "dagger"], ["sling", "mace"]):
        assert duel(armed(*weapons)).do(hit("Gawain", "Robber")).told(Attacked)[0].weapon == "mace"


def test_one_attack_a_base():
    table = duel(armed("mace", "dagger")).do(hit("Gawain", "Robber", 20))
    table.refuses(hit("Gawain", "Robber"), "mace has served")
    table.refuses(hit("Gawain", "Robber", more="weapon:dagger"), "two-weapons")


def test_two_weapons_each_serve_once():
    table = duel(armed("mace", "dagger"), orders=("ask", "none"), two_weapons="on")
    table.do(hit("Gawain", "Robber", 20), hit("Gawain", "Robber", 20))
    assert table.told(Attacked)[0].weapon == "dagger"
    table.do("/next", hit("Gawain", "Robber", 20), hit("Robber", "Gawain", 5))
    assert targets(table.do("/parry")) == [8]


def test_shield_attack_takes_the_place_of_its_parry():
    bash = hit("Gawain", "Robber", 20, "weapon:shield")
    duel().refuses(bash, "shield-attack")
    table = duel(orders=("ask", "none"), shield_attack="on")
    assert targets(table.do(bash)) == [12]
    table.do(hit("Robber", "Gawain", 5)).refuses("/parry weapon:shield", "has served")
    assert targets(table.do(hit("Gawain", "Robber", 20))) == [17]


def test_a_charge_moves_for_free_and_adds_two():
    charge = hit("Gawain", "Robber", 20, "maneuver:charge")
    table = duel(distance=8).do(charge)
    assert (targets(table), table["Gawain"].position, table["Gawain"].stance.spent) == ([19], 6, 1)
    duel(distance=9).refuses(charge, "charge strikes up to 8 m")
    duel(distance=2).refuses(charge, "out of reach")


@pytest.mark.parametrize("maneuver", ["disarm", "strike-weapon"])
@pytest.mark.parametrize(("parry", "held"), [(4, "axe"), (5, "bare hands"), (20, "bare hands")])
def test_a_blow_at_the_weapon_fails_against_a_parry_of_its_margin(maneuver, parry, held):
    table = duel(orders=("none", "parry")).do(hit("Gawain", "Robber", f"3 {parry}", f"maneuver:{maneuver}"))
    assert (targets(table), holding(table, "Robber"), table.pool("Robber")) == ([7, 8], held, 15)


def test_a_fallen_weapon_can_be_picked_up_and_a_broken_one_cannot():
    table = duel().do(hit("Gawain", "Robber", 3, "maneuver:disarm"))
    table.refuses(hit("Robber", "Gawain", more="weapon:axe"), "not in hand")
    assert holding(table.do("/ready fighter:Robber weapon:axe"), "Robber") == "axe"
    table.do("/next", hit("Gawain", "Robber", 3, 'maneuver:"strike weapon"'))
    table.refuses("/ready fighter:Robber weapon:axe", "broken")
    table.refuses(hit("Robber", "Gawain", more="weapon:axe"), "broken")
    table.do("/next").refuses(hit("Gawain", "Robber", more="maneuver:disarm"), "holds no weapon")


def aimed(foe=ROBBER, order="ask", distance=20):
    return duel(ARCHER, foe, orders=("ask", order), distance=distance).do("/aim fighter:Archer", "/next")


def test_aiming_and_shooting_each_take_a_whole_base():
    duel(ARCHER).do("/aim fighter:Archer").refuses(hit("Archer", "Robber"), "both actions")
    table = aimed(order="none", distance=34).do(hit("Archer", "Robber", 4))
    assert (targets(table), table.pool("Robber"), holding(table, "Archer")) == ([11], 9, "shortbow")
    table.refuses("/move fighter:Archer distance:1", "both actions")
    table.do("/next").refuses(hit("Archer", "Robber"), "1 more base")
    table.do("/move fighter:Archer distance:1").refuses("/aim fighter:Archer", "whole base")


@pytest.mark.parametrize("spoiler", [["/move fighter:Archer distance:-1"], [hit("Robber", "Archer", 14), "/feint"]])
def test_any_other_action_or_defence_spoils_the_aim(spoiler):
    aimed(distance=2).do(*spoiler, "/next").refuses(hit("Archer", "Robber"), "1 more base")


def test_taking_a_blow_or_waiting_keeps_the_aim():
    table = aimed(distance=2).do(hit("Robber", "Archer", 14), "/take", "/next")
    assert targets(table.do(hit("Archer", "Robber", 20))) == [14]


def test_only_a_shield_or_a_feint_answers_a_missile():
    table = aimed().do(hit("Archer", "Robber", 4))
    assert list(buttons(table)) == ["Feint", "Take"]
    table.refuses("/parry", "Only a shield")
    table.refuses("/dodge", "can't be dodged")
    assert table.do("/feint dice:5").pool("Robber") == 15


@pytest.mark.parametrize(("shield", "number"), [("knight shield", 13), ("round shield", 10), ("buckler", 11)])
def test_a_knight_shield_is_better_against_a_missile(shield, number):
    table = aimed(armed("longsword", shield)).do(hit("Archer", "Gawain", 4))
    table.refuses("/parry weapon:longsword", "not Gawain's longsword")
    assert targets(table.do("/parry")) == [number]


def test_a_dodge_is_no_help_against_a_missile():
    assert aimed().do("/dodge fighter:Robber dice:1", hit("Archer", "Robber", 4)).pool("Robber") == 6


def test_a_thrown_weapon_lies_by_its_target_even_after_a_miss():
    table = duel(armed("mace", "dagger"), distance=5).do(hit("Gawain", "Robber", 20, "maneuver:throw"))
    assert holding(table, "Gawain") == "mace"
    table.do("/next").refuses("/ready fighter:Gawain weapon:dagger", "lies at 5 m")
    table.do("/move fighter:Gawain distance:3", "/ready fighter:Gawain weapon:dagger")
    assert holding(table, "Gawain") == "dagger + mace"


def test_a_javelin_leaves_the_hand_without_a_maneuver():
    table = duel(armed("javelin"), distance=5).do("/aim fighter:Gawain", "/next", hit("Gawain", "Robber", 20))
    assert holding(table, "Gawain") == "bare hands"


@pytest.mark.parametrize(
    ("weapons", "distance", "more", "saying"),
    [
        (["longsword", "spear"], 5, "maneuver:throw", "spear needs 1 more base"),
        (["buckler", "longsword"], 5, "maneuver:throw", "longsword can't be thrown"),
        (["shortbow"], 5, "maneuver:throw", "shortbow can't be thrown"),
        (["shortbow"], 5, "maneuver:charge", "melee maneuver"),
        (["mace", "sling"], 20, "", "sling needs 2 more bases"),
        (["buckler", "mace"], 5, "", "5 m away"),
        (["mace", "buckler", "dagger"], 0, "weapon:dagger", "not in hand"),
        (["mace"], 0, "location:head", "Locations are off"),
        (["mace"], 0, "shots:2", "no use for shots"),
    ],
)
def test_a_refusal_names_the_true_cause(weapons, distance, more, saying):
    duel(armed(*weapons), distance=distance).refuses(hit("Gawain", "Robber", more=more), saying)


def test_longbow_strength():
    weakling = armed("longbow", strength=9)
    table = duel(weakling)
    assert deeds(table.do("/aim fighter:Gawain")) == ["aimed"]
    table.do("/next", "/encounter set option:longbow-strength value:10")
    table.refuses(hit("Gawain", "Robber"), "needs Strength 10")
    table.refuses("/aim fighter:Gawain", "needs Strength 10")
    table.do("/fighter set name:Gawain field:strength value:10")
    assert targets(table.do(hit("Gawain", "Robber", 20))) == [12]
