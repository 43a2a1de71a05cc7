import pytest

from rules.core.events import Attacked
from tests.rules.first_legends.cast import ARCHER, GAWAIN, ROBBER, armed, deeds, duel, hit, muster, targets
from tests.table import ANN, Table


def attackers(table):
    return [event.who.name for event in table.told(Attacked)]


def surprised(table):
    return [each.name for each in table.encounter.fighters.values() if "surprised" in each.conditions]


def test_the_base_waits_for_those_who_have_not_attacked_passed_or_spent_both_actions():
    table = duel(count=3)
    assert len(table.do('/move fighter:"Robber 1" distance:-1').waiting) == 4
    table.do(hit("Gawain", "Robber 1", 20), '/act fighter:"Robber 2" action:pass', '/dodge fighter:"Robber 3"')
    assert table.waiting == ["Robber 1"]
    assert (table.do("/next").encounter.round, len(table.waiting)) == (2, 4)


def test_a_players_next_ends_only_their_own_turn():
    table = Table("first-legends").add(ROBBER).join(GAWAIN).do("/next").do("/next", by=ANN)
    assert (table.encounter.round, table.waiting) == (1, ["Robber"])
    table.refuses("/attack target:Robber", "ended their turn", by=ANN)
    assert table.do(hit("Robber", "Gawain", 20)).do("/next", by=ANN).encounter.round == 2


def test_attacks_go_on_while_a_defence_is_waited_for():
    table = duel(orders=("ask", "ask")).do(hit("Gawain", "Robber", 8), hit("Robber", "Gawain", 8))
    assert table.waiting == ["Robber", "Gawain"]


def test_the_surprised_have_no_action_and_no_defence():
    table = muster(orders=("none", "ask")).do("/encounter surprise side:enemies", "/next")
    assert table.waiting == ["Gawain"]
    for line in (hit("Robber", "Gawain"), "/dodge fighter:Robber", "/act fighter:Robber action:disengage"):
        table.refuses(line, "surprised")
    assert table.do(hit("Gawain", "Robber", 8)).pool("Robber") == 7


def test_surprise_lasts_a_second_base_for_those_over_their_rapidity_and_no_third():
    table = muster(count=2).do("/encounter surprise side:enemies", "/next")
    table.refuses("/next dice:11", "1 to 10")
    assert surprised(table.do('/next dice:"5 6"')) == ["Robber 2"]
    assert (surprised(table.do("/next dice:10")), deeds(table)) == ([], ["leftover"])
    table.refuses("/encounter surprise side:party", "has begun")


@pytest.mark.parametrize(("roll", "caught"), [(8, ["Robber"]), (9, [])])
def test_the_ambush_is_rolled_against_the_lowest_skill(roll, caught):
    table = muster(GAWAIN | {"skills": {"surprise": 15}}).add(ARCHER | {"nature": 8}, side="party")
    table.do(f"/encounter surprise side:enemies check:true dice:{roll}")
    assert (targets(table), surprised(table)) == ([8], caught)


def test_rapidity_records_attacks_and_a_felled_fighter_loses_theirs():
    table = duel(order="rapidity").do("/fighter damage name:Gawain amount:10")
    table.refuses(hit("Gawain", "Robber"), "Robber's turn")
    table.refuses(hit("Robber", "Gawain", 21), "1 to 20")
    table.do(hit("Robber", "Gawain", 3))
    assert (table.pool("Gawain"), table.waiting) == (5, ["Gawain"])
    table.refuses("/move fighter:Robber distance:-1", "ended their declaration")
    table.do(hit("Gawain", "Robber", 8))
    assert (table.pool("Gawain"), table.pool("Robber"), list(table["Gawain"].conditions)) == (-4, 15, ["coma"])
    assert "loses-attack" in deeds(table)


def test_a_move_leaves_the_declaration_open_and_the_gm_skips_one_at_a_time():
    table = duel(order="rapidity").do("/move fighter:Robber distance:-1")
    assert table.waiting == ["Robber"]
    assert table.do("/next").waiting == ["Gawain"]
    assert (table.do("/next").encounter.round, table.waiting) == (2, ["Robber"])


@pytest.mark.parametrize(("weapon", "first"), [("longsword", "Gawain"), ("mace", "Gawain"), ("dagger", "Robber")])
def test_on_a_tie_the_longer_weapon_strikes_first_and_then_the_first_to_join(weapon, first):
    table = duel(armed(weapon, rapidity=5), order="rapidity")
    assert attackers(table.do(hit("Gawain", "Robber", 20), hit("Robber", "Gawain", 20)))[0] == first


def test_resolution_waits_for_each_defence():
    table = duel(orders=("ask", "ask"), order="rapidity").do(
        hit("Robber", "Gawain", "5 10"), hit("Gawain", "Robber", 8)
    )
    assert (attackers(table), table.waiting) == (["Robber"], ["Gawain"])
    table.refuses("/move fighter:Gawain distance:-1", "declarations of this base are over")
    table.refuses("/parry weapon:longsword", "has served")
    table.do("/parry")
    assert (table.pool("Gawain"), attackers(table), table.waiting) == (10, ["Gawain"], ["Robber"])
    assert (table.do("/take").pool("Robber"), table.waiting, table.encounter.round) == (7, [], 1)


def test_a_wound_counts_against_an_attack_already_declared():
    table = duel(order="rapidity", wounds="on").do(hit("Robber", "Gawain", 5), hit("Gawain", "Robber", 20))
    assert targets(table) == [15, 16]
    assert targets(table.do("/next", hit("Robber", "Gawain", 20), hit("Gawain", "Robber", 20))) == [15, 16]


def test_a_disarmed_fighter_loses_the_declared_attack():
    table = duel(order="rapidity").do(hit("Robber", "Gawain", 1, "maneuver:disarm"), hit("Gawain", "Robber", 8))
    assert (table.pool("Robber"), "loses-attack" in deeds(table)) == (15, True)


def archers(order):
    """Two slow archers who have aimed, and quick Gawain."""
    slow = ARCHER | {"rapidity": 1, "strain": 10}
    table = muster(slow, slow | {"name": "Poacher"}, orders=(order, order), order="rapidity").add(GAWAIN, side="party")
    table.do("/next", "/aim fighter:Archer", "/aim fighter:Poacher", "/next")
    return table.do(hit("Archer", "Poacher", 1), hit("Poacher", "Archer", 1))


def test_missiles_follow_melee_and_fly_together():
    table = archers("none").do(hit("Gawain", "Poacher", 20))
    assert attackers(table) == ["Gawain", "Archer", "Poacher"]
    assert [list(table[name].conditions) for name in ("Archer", "Poacher")] == [["coma"], ["coma"]]


def test_an_archer_felled_in_melee_never_shoots():
    table = archers("none").do(hit("Gawain", "Poacher", 5))
    assert (attackers(table), table.pool("Archer")) == (["Gawain", "Archer"], 10)


def test_missiles_wait_together_and_nobody_falls_before_the_last_is_answered():
    table = muster(ARCHER, count=2, orders=("ask", "ask"), order="rapidity").add(
        ARCHER | {"name": "Bowman"}, side="party"
    )
    table.do("/next", "/next", "/next", "/aim fighter:Archer", "/aim fighter:Bowman", "/next", "/next", "/next")
    table.do(hit("Archer", "Robber 1", 1, "modifier:5"), hit("Bowman", "Robber 2", 18, "modifier:6"))
    assert table.waiting == ["Robber 1", "Robber 2"]
    assert not table.do('/take fighter:"Robber 1"')["Robber 1"].conditions
    assert "coma" in table.do("/take")["Robber 1"].conditions


def test_a_spell_comes_last_under_rapidity():
    table = duel(order="rapidity").do("/act fighter:Robber action:cast", hit("Gawain", "Robber", 8), "/next")
    assert deeds(table) == ["interrupted"]


def test_removing_a_fighter_drops_the_attacks_by_and_on_them():
    table = duel(count=2, order="rapidity").do(hit("Robber 1", "Gawain", 5), '/fighter remove name:"Robber 1"')
    assert table.waiting == ["Robber 2"]
    assert attackers(table.do(hit("Robber 2", "Gawain", 20), hit("Gawain", "Robber 2", 20))) == ["Robber 2", "Gawain"]


def test_leaving_rapidity_in_mid_base_resolves_what_was_declared():
    table = duel(order="rapidity").do(hit("Robber", "Gawain", 5), "/encounter set option:order value:simultaneous")
    assert (table.pool("Gawain"), table.waiting) == (8, ["Gawain"])
