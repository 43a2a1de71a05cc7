from rules.core.events import Rolled
from rules.engine import legality
from tests.rules.heroic_combat.fighters import begun, facing, fighter
from tests.table import ANN, BOB, Table


def sides(*names):
    table = Table("heroic-combat")
    for name in names:
        table.add(fighter(name), side=f"{name}s")
    return table


def test_tied_sides_roll_again_in_order_of_joining_for_their_own_places():
    t = sides("Ann", "Bob", "Cid", "Dee").do('/next dice:"2 5 2 5  6 1 6 2  1 3"')
    assert t.encounter.table.order == ("Dees", "Bobs", "Cids", "Anns")
    assert len(t.told(Rolled)) == 10


def test_a_tie_with_a_hidden_side_leaves_no_public_trace():
    t = facing().add(fighter("Spy"), side="spies", hidden=True).do('/next dice:"3 1 3 2 5"')
    public = [event for event in t.events if not event.secret]
    assert [event.who.name for event in public if isinstance(event, Rolled)] == ["party", "enemies"]
    assert "spies" not in repr(public)
    t.do("/next")
    t.refuses("/attack fighter:Ann target:Orc", "waits for the GM")


def test_the_loser_is_asked_first_but_any_order_is_accepted():
    t = facing().do('/next dice:"6 1"')
    assert (t.waiting, len(legality.step(t.fight).choices)) == (["Orc"], 7)
    t.do('/tactic fighter:Ann tactic:"All-Out Defense"')
    t.refuses("/tactic fighter:Ann tactic:neutral", "all-out-defensive for this round")
    t.refuses("/attack fighter:Ann target:Orc", "Tactics come before turns")
    assert t.do("/tactic tactic:hold").waiting == ["Ann"]


def test_random_draws_every_tactic_and_takes_no_entered_die():
    t = facing().do("/next")
    start, drawn = t.encounter, set()
    for _ in range(60):
        t.encounter = start
        drawn.add(t.do("/tactic fighter:Ann tactic:random dice:1")["Ann"].stance.tactic)
    assert len(drawn) == 6


def test_next_keeps_the_last_tactic():
    t = Table("heroic-combat").join(fighter("Ann")).add(fighter("Orc")).do('/next dice:"1 6"')
    t.do("/tactic tactic:defensive", by=ANN).do("/next", "/next", '/next dice:"6 1 6"')
    assert t.do("/next", by=ANN).waiting == ["Orc"]
    t.do("/next")
    assert (t["Ann"].stance.tactic, t["Orc"].stance.tactic, t.waiting) == ("defensive", "neutral", ["Orc"])


def test_skipping_declarations_leaves_the_autopilot_its_own():
    t = facing().do("/orders fighter:Orc autopilot:true", '/next dice:"6 1"')
    assert (t["Orc"].stance.declared, t.waiting) == (True, ["Ann"])
    t = facing().do("/orders fighter:Ann autopilot:true", '/next dice:"6 1"', "/next")
    assert (t["Ann"].stance.tactic, t["Ann"].stance.done) == ("all-out-offensive", True)


def test_a_side_acts_in_any_order_and_each_fighter_once():
    t = Table("heroic-combat").join(fighter("Ann")).join(fighter("Bob"), by=BOB).add(fighter("Orc"))
    t.do('/next dice:"6 1"', "/next").do("/next", by=BOB)
    t.refuses("/attack target:Orc", "has had their turn", by=BOB)
    t.refuses("/attack fighter:Orc target:Ann", "waits for Ann")
    assert t.do("/next", by=ANN).waiting == ["Orc"]


def test_latecomers_get_one_turn_without_taking_anyones():
    t = begun().do("/next").add(fighter("Bob"), side="party").add(fighter("Imp"), side="imps")
    assert t.waiting == ["Orc"]
    assert t.do("/tactic fighter:Bob tactic:offensive", "/next").waiting == ["Bob"]
    assert t.do("/next").waiting == ["Imp"]
    assert t.do("/next").encounter.round == 2


def test_changing_sides_neither_skips_nor_repeats_a_turn():
    t = begun().add(fighter("Imp")).do("/next")
    t.do("/fighter set name:Ann field:side value:enemies", "/fighter set name:Imp field:side value:party")
    assert t.waiting == ["Orc"]
    assert t.do("/fighter remove name:Orc").waiting == ["Imp"]


def test_a_surprised_side_is_neutral_and_has_no_turn_in_round_one():
    t = facing().do("/encounter surprise side:enemies").add(fighter("Imp")).do('/next dice:"1 6"')
    t.refuses("/tactic fighter:Imp tactic:defensive", "surprised")
    assert t.do("/tactic tactic:offensive").waiting == ["Ann"]
    t.do('/next dice:"6 6 1"')
    assert (t.encounter.round, t.waiting, t["Orc"].conditions) == (2, ["Orc", "Imp"], {})
