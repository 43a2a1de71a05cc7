import pytest

from rules.core.events import RolledUnder, total
from tests.rules.heroic_combat.fighters import BOW, SWORD, begun, facing, fighter, hitting

MISS = 'dice:"18 3"'


@pytest.mark.parametrize(
    ("tactic", "most"),
    [
        ("all-out-offensive", 50),
        ("offensive", 25),
        ("neutral", 25),
        ("defensive", 20),
        ("all-out-defensive", 10),
        ("hold-ground", 5),
    ],
)
def test_a_move_may_be_made_in_several_goes(tactic, most):
    t = facing(distance=99).do('/next dice:"6 1"', f"/tactic fighter:Ann tactic:{tactic}", "/next")
    t.do(f"/move distance:{most - 2}", "/move distance:-1")
    t.refuses("/move distance:2", "1 yard more")
    assert t.do("/move distance:1")["Ann"].position == most - 2


def test_reeling_and_tired_each_halve_move():
    t = begun(distance=99).do("/fighter damage name:Ann amount:9")
    t.refuses("/move distance:16", "15 yards")
    t.do("/fighter damage name:Ann amount:9 pool:fp")
    t.refuses("/move distance:11", "10 yards")


def test_readying_from_empty_hands_leaves_time_to_aim():
    t = begun({"weapons": [{**SWORD, "name": "Punch"}, BOW]})
    t.refuses("/ready weapon:punch", "needs no readying")
    t.refuses("/aim", "nothing to aim")
    t.do("/ready weapon:bow", "/aim", f"/attack target:Orc {MISS}")
    assert total(t.told(RolledUnder)[0].terms) == 14


def test_aim_counts_once_and_only_in_its_turn():
    t = begun({"weapons": [BOW, SWORD]}).do("/aim")
    t.refuses("/aim", "aimed already")
    t.refuses("/ready weapon:sword", "takes 2 short actions")
    t.do("/next", '/next dice:"6 6 1"', "/next", f"/attack target:Orc {MISS}")
    assert total(t.told(RolledUnder)[0].terms) == 12


def test_a_wait_halts_the_enemy_and_then_their_turn_goes_on():
    t = begun(hitting("1d cr", reach=2), distance=10).do("/act action:wait")
    assert t.do("/move distance:3").waiting == ["Orc"]
    t.do("/move distance:20")
    assert (t.waiting, t["Orc"].position) == (["Ann"], 2)
    t.refuses("/move fighter:Orc distance:1", "attack kept by Ann")
    t.refuses("/move fighter:Ann distance:1", "kept only an attack")
    assert t.do(f"/attack target:Orc {MISS}").waiting == ["Orc"]
    assert t.do("/move distance:-3", "/move distance:9", f"/attack target:Ann {MISS}").waiting == []


def test_the_gm_can_skip_a_kept_attack_without_skipping_the_mover():
    assert begun(distance=10).do("/act action:wait", "/move distance:9", "/next").waiting == ["Orc"]


def test_a_second_waiter_keeps_waiting_when_the_mover_falls():
    t = begun(distance=10).add(fighter("Bob"), side="party").add(fighter("Imp"))
    t.do("/act fighter:party action:wait", "/move fighter:Orc distance:9")
    assert t.waiting == ["Ann", "Bob"]
    t.refuses("/attack fighter:Ann target:Imp", "kept their attack for Orc")
    assert t.do("/fighter remove name:Orc").waiting == ["Imp"]
    assert t.do("/move distance:9").waiting == ["Ann", "Bob"]


def test_a_wait_needs_an_enemy_who_can_still_come():
    begun(distance=27).refuses("/act action:wait", "No enemy")
    assert begun(distance=26).do("/act action:wait")["Ann"].stance.waiting
    begun(distance=5).do("/next").refuses("/act action:wait", "No enemy")


def routed(ann_move):
    t = begun({"move": ann_move}, distance=30)
    return t.do("/fighter damage name:Orc amount:4", "/next")


def test_pursuit_reopens_a_decided_fight():
    t = routed(6).do("/next dice:14")
    assert t.encounter.winner == "party"
    t.do("/act action:pursue target:Orc")
    assert (t.encounter.winner, t["Orc"].conditions, t["Orc"].position) == (None, {}, 1)
    assert t.do("/next").encounter.round == 2


def test_an_equal_move_is_too_slow():
    assert "fled" in routed(5).do("/next dice:14", "/act action:pursue")["Orc"].conditions


def test_pursuit_is_open_until_the_next_turn_and_the_caught_get_theirs():
    t = routed(6).add(fighter("Imp")).do('/next dice:"14 6 6 1"', "/next")
    start = t.encounter
    assert t.do("/act fighter:Ann action:pursue target:Orc", "/next").waiting == ["Orc", "Imp"]
    t.encounter = start
    t.refuses("/act fighter:Imp action:pursue target:Orc", "own side")
    t.refuses("/act fighter:Ann action:pursue target:Imp", "not fleeing")
    t.do("/move distance:1").refuses("/act fighter:Ann action:pursue target:Orc", "long gone")


def test_a_fighter_may_choose_to_flee():
    t = begun().do("/act action:flee", "/next")
    assert t.encounter.winner == "enemies"
