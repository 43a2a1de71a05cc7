import pytest

from tests.rules.first_legends.cast import armed, deeds, duel, hit, holding

DISENGAGE, FLEE, CAST = (f"/act fighter:Gawain action:{action}" for action in ("disengage", "flee", "cast"))
ASKED = ("ask", "none")


def test_a_move_is_six_metres_once_a_base():
    table = duel(distance=20)
    table.refuses("/move fighter:Gawain distance:7", "6 m")
    assert table.do("/move fighter:Gawain distance:6")["Gawain"].position == 6
    table.refuses("/move fighter:Gawain distance:1", "once")
    assert table.do("/next", "/move fighter:Gawain distance:-6")["Gawain"].position == 0


def test_a_move_stops_at_reach_and_leaves_an_action():
    table = duel(distance=5).do("/move fighter:Gawain distance:6", hit("Gawain", "Robber", 8))
    assert (table["Gawain"].position, table.pool("Robber")) == (3, 7)


def test_an_enemy_in_reach_allows_one_metre():
    table = duel(distance=2)
    table.refuses("/move fighter:Gawain distance:-2", "1 m with an enemy in reach")
    assert table.do("/move fighter:Gawain distance:-1")["Gawain"].position == -1


def test_readying_takes_one_action_and_keeps_the_shield():
    table = duel().do("/ready fighter:Gawain weapon:dagger")
    assert holding(table, "Gawain") == "dagger + knight shield"
    table.refuses("/ready fighter:Gawain weapon:dagger", "in hand already")
    table.do(hit("Gawain", "Robber")).refuses("/ready fighter:Gawain weapon:longsword", "both actions")


def test_a_two_handed_weapon_empties_both_hands():
    table = duel(armed("mace", "buckler", "longbow"))
    table.refuses("/aim fighter:Gawain", "nothing that needs aiming")
    assert holding(table.do("/ready fighter:Gawain weapon:longbow"), "Gawain") == "longbow"


def test_disengaging_unhit_frees_for_one_base():
    table = duel(orders=ASKED)
    table.refuses(FLEE, "disengage")
    table.do(DISENGAGE).refuses(hit("Gawain", "Robber"), "only feint or dodge")
    table.do(hit("Robber", "Gawain", 5)).refuses("/parry", "only feint or dodge")
    assert deeds(table.do("/feint dice:1", "/next")) == ["free"]
    free = table.encounter
    assert table.do("/move fighter:Gawain distance:-6")["Gawain"].position == -6
    table.encounter = free
    table.do("/next").refuses(FLEE, "enemy in reach")
    table.encounter = free
    assert list(table.do(FLEE)["Gawain"].conditions) == ["fled"]
    table.refuses(hit("Robber", "Gawain"), "fled")
    assert table.do("/next").encounter.winner == "enemies"


def test_a_hit_holds_a_disengaging_fighter_even_if_armour_stops_it():
    table = duel().do(DISENGAGE, hit("Robber", "Gawain", 14), "/next")
    assert (deeds(table), table.pool("Gawain")) == (["held"], 15)
    table.refuses(FLEE, "enemy in reach")


@pytest.mark.parametrize("before", [[hit("Gawain", "Robber", 20)], ["/ready fighter:Gawain weapon:dagger"], [CAST]])
def test_no_disengaging_after_another_action(before):
    duel().do(*before).refuses(DISENGAGE, "has done more")


@pytest.mark.parametrize("answer", ["/feint dice:1", "/dodge dice:1"])
def test_disengaging_may_follow_a_feint_or_a_dodge(answer):
    assert deeds(duel(orders=ASKED).do(hit("Robber", "Gawain", 5), answer, DISENGAGE, "/next")) == ["free"]


def test_out_of_the_melee_one_may_flee_at_once():
    assert "fled" in duel(distance=3).do(FLEE)["Gawain"].conditions


@pytest.mark.parametrize(
    ("lines", "deed"),
    [
        ([CAST], "spell"),
        ([CAST, hit("Robber", "Gawain", 12)], "spell"),
        ([CAST, hit("Robber", "Gawain", 11)], "interrupted"),
        ([hit("Robber", "Gawain", 11), CAST], "interrupted"),
        ([hit("Robber", "Gawain", 11), "/next", CAST], "spell"),
        ([CAST, "/fighter damage name:Gawain amount:1"], "interrupted"),
    ],
)
def test_a_spell_goes_off_at_the_close_unless_strain_was_lost(lines, deed):
    assert deeds(duel().do(*lines, "/next")) == [deed]


def test_casting_takes_the_whole_base():
    duel().do("/move fighter:Gawain distance:-1").refuses(CAST, "whole base")
    assert duel(orders=ASKED).do(CAST, hit("Robber", "Gawain", 5)).pool("Gawain") == 8
