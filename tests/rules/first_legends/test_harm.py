import pytest

from rules.first_legends.damage import force
from tests.rules.first_legends.cast import BEAR, ROBBER, deeds, duel, hit, targets

CHART = [6] * 2 + [3] * 6 + [2] * 3 + [3] + [-2] * 3 + [-4] + [-2] * 3 + [-4]
STURDY = ROBBER | {"strain": 100}


def test_a_multiplier_loses_nothing_to_binary_fractions():
    assert (force(20, 1.15), force(7, 1.5), force(0, 3)) == (23, 10, 0)


def test_two_fighters_can_fell_each_other():
    table = duel().do("/fighter damage name:* amount:10", hit("Gawain", "Robber", 8))
    assert (table.pool("Robber"), table["Robber"].conditions, table.waiting) == (-3, {}, ["Robber"])
    table.do(hit("Robber", "Gawain", 3), "/next")
    assert [list(table[name].conditions) for name in ("Gawain", "Robber")] == [["coma"], ["coma"]]
    assert (table.encounter.winner, table.encounter.round) == ("draw", 1)


@pytest.mark.parametrize(("lost", "conditions"), [(14, []), (15, ["coma"]), (29, ["coma"]), (30, ["dead"])])
def test_coma_and_death(lost, conditions):
    table = duel().do(hit("Gawain", "Robber", 1, f"modifier:{lost - 15}"))
    assert not table["Robber"].conditions
    assert list(table.do("/next")["Robber"].conditions) == conditions
    assert list(duel().do(f"/fighter damage name:Robber amount:{lost}")["Robber"].conditions) == conditions


def test_healing_above_zero_ends_a_coma():
    table = duel().do("/fighter damage name:Robber amount:17", "/fighter heal name:Robber amount:2")
    assert "coma" in table["Robber"].conditions
    assert not table.do("/fighter heal name:Robber amount:1")["Robber"].conditions


@pytest.mark.parametrize(("roll", "bonus"), list(enumerate(CHART, 1)))
def test_the_location_chart(roll, bonus):
    assert duel(locations="on").do(hit("Gawain", "Robber", f"8 {roll}")).pool("Robber") == 15 - (9 + bonus - 1)


def test_dice_go_attack_defence_location_and_a_location_needs_damage_past_the_defence():
    def parried(dice):
        return duel(orders=("none", "parry"), locations="on").do(hit("Gawain", "Robber", dice))

    assert parried("8 2 1").pool("Robber") == 7
    stopped = parried("11 2 1")
    assert (stopped.pool("Robber"), deeds(stopped)) == (15, ["leftover"])
    assert parried("10 2 20").pool("Robber") == 15


def test_a_location_comes_before_armour():
    assert duel(foe=BEAR, locations="on").do(hit("Gawain", "Bear", "16 1")).pool("Bear") == 25


def test_a_chosen_location_costs_five():
    table = duel(foe=BEAR, locations="on").do(hit("Gawain", "Bear", 4, "location:leg"))
    assert (targets(table), table.pool("Bear")) == ([12], 26)


@pytest.mark.parametrize(("setting", "roll", "number"), [("on", 11, 14), ("on", 12, 15), ("off", 11, 15)])
def test_a_third_of_the_strain_is_a_wound(setting, roll, number):
    assert targets(duel(wounds=setting).do(hit("Gawain", "Robber", roll), hit("Robber", "Gawain", 20))) == [number]


def test_wounds_add_up_on_every_d20_until_cleared():
    table = duel(wounds="on").do(*[hit("Gawain", "Robber", 11), "/next"] * 2, "/fighter heal name:Robber amount:10")
    for order, number in (("parry", 6), ("feint", 3), ("dodge", 8)):
        table.do(f"/orders fighter:Robber defence:{order}")
        assert targets(table.do(hit("Gawain", "Robber", "17 20"))) == [17, number]
        table.do("/next")
    assert targets(table.do("/fighter clear name:Robber condition:wounds", hit("Robber", "Gawain", 20))) == [15]


@pytest.mark.parametrize(("roll", "conditions"), [(4, {"wounded", "coma", "sequel"}), (5, {"wounded", "coma"})])
def test_a_sequel(roll, conditions):
    table = duel(wounds="on").do(hit("Gawain", "Robber", 8), "/next", hit("Gawain", "Robber", 8), f"/next dice:{roll}")
    assert set(table["Robber"].conditions) == conditions


@pytest.mark.parametrize(
    ("setting", "dice", "margin"),
    [("on", "1 7", 30), ("on", "1 18", 20), ("on", "1 1", 36), ("on", "2", 15), ("off", "1", 16)],
)
def test_criticals(setting, dice, margin):
    assert duel(foe=STURDY, criticals=setting).do(hit("Gawain", "Robber", dice)).pool("Robber") == 101 - margin


def test_a_critical_can_still_be_parried():
    table = duel(foe=STURDY, orders=("none", "parry"), criticals="on")
    assert table.do(hit("Gawain", "Robber", "1 20 2")).pool("Robber") == 87
