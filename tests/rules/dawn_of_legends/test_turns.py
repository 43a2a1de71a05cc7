"""Initiative, surprise, and fighters who come and go."""

from rules.engine.commands import AddNpc
from tests.rules.dawn_of_legends.cast import ARCHER, BRENNA, SOLDIER, duel, like, lined_up, next_round, rolled
from tests.table import Table


def order(table):
    return [fighter.name for fighter in table.system.order(table.fight)]


def soldiers(count, rolls):
    return Table("dawn-of-legends").add(SOLDIER, count=count).add(BRENNA, side="party").do(f'/next dice:"{rolls}"')


def test_initiative_holds_for_four_rounds():
    table = duel()
    for _ in range(3):
        assert not rolled(next_round(table), "Initiative")
    table.do("/next", '/next dice:"3 18"')
    assert (table.encounter.round, table.waiting) == (5, ["Soldier"])


def test_ref_adds_when_it_is_set_to():
    assert duel()["Brenna"].stance.initiative == (19,)
    assert duel(initiative_ref="on")["Brenna"].stance.initiative == (24,)


def test_only_those_still_tied_roll_again():
    assert order(soldiers(2, "11 11 9 4 2 4 1 6")) == ["Brenna", "Soldier 1", "Soldier 2"]


def test_removals_neither_skip_nor_repeat_a_turn():
    table = soldiers(3, "15 12 9 10 2 5")
    assert table.do("/next").waiting == ["Brenna"]
    assert table.do('/fighter remove name:"Soldier 1"').waiting == ["Brenna"]
    assert table.do("/next").waiting == ["Soldier 2"]
    assert table.do('/fighter remove name:"Soldier 2"').waiting == ["Soldier 3"]
    assert (table.do("/next").encounter.round, table.waiting) == (2, ["Brenna"])


def test_a_fall_passes_the_turn_and_healing_gives_no_second_one():
    table = lined_up(BRENNA, SOLDIER, ARCHER).do("/next", "/fighter damage name:Soldier amount:20")
    assert table.waiting == ["Archer"]
    table.do("/fighter damage name:Brenna amount:25", "/fighter heal name:Brenna amount:25", "/dodge")
    assert table.waiting == []


def test_the_fallen_roll_initiative_only_once_they_are_up():
    table = Table("dawn-of-legends").add(ARCHER).add(BRENNA, side="party").add(SOLDIER)
    table.do("/fighter damage name:Archer amount:15", '/next dice:"18 3"', "/fighter heal name:Archer amount:5")
    assert [each.who.name for each in rolled(table.do("/next"), "Initiative")] == ["Archer"]


def test_a_latecomer_rolls_at_once_and_waits_for_the_turn_under_way():
    table = duel().add(like(ARCHER, talents={"combat sense": 30}))
    assert rolled(table, "Initiative") and table.waiting == ["Brenna"]
    assert [table.do("/next").waiting for _ in range(4)] == [["Archer"], ["Soldier"], ["Archer"], ["Brenna"]]


def test_a_latecomers_tie_leaves_the_others_in_their_order():
    table = soldiers(1, "11 9 2 5")
    table.do(AddNpc(table.character(ARCHER), dice="10 5 1 6"))
    assert order(table) == ["Archer", "Brenna", "Soldier"]


def test_a_hidden_fighter_leaves_no_trace_in_ties_or_refusals():
    table = Table("dawn-of-legends").add(BRENNA, side="party").add(SOLDIER, hidden=True).do('/next dice:"9 11 1 6"')
    assert [each.secret for each in rolled(table, "Tie-break")] == [True, True]
    table.refuses("/dodge fighter:Brenna", r"turn yet\. The fight waits for the GM\.$")


def test_the_surprised_lose_round_one_and_are_not_asked():
    table = Table("dawn-of-legends").add(BRENNA, side="party").add(SOLDIER, "ask")
    table.do("/encounter surprise side:enemies", '/next dice:"3 18"', '/attack target:Soldier dice:"9 13"')
    assert (table.pool("Soldier"), table.waiting) == (19, [])
    assert (table.do("/next").waiting, table["Soldier"].conditions) == (["Soldier"], {})
