import pytest

from rules.core.events import RolledUnder
from rules.engine.commands import ResolveAll
from tests.rules.first_legends.cast import GAWAIN, ROBBER, armed, buttons, deeds, duel, hit, targets


def beset(hero=GAWAIN, order="ask", **settings):
    return duel(hero, count=3, orders=(order, "none"), **settings)


def blow(number, dice=5):
    """At 5, a margin of 10: 7 strain through mail."""
    return hit(f"Robber {number}", "Gawain", dice)


def rolled(table):
    return [roll.label for roll in table.told(RolledUnder)]


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("/parry dice:1", 15),
        ("/parry dice:10", 10),
        ("/parry dice:12", 8),
        ("/parry dice:20", 8),
        ("/parry dice:12 modifier:2", 10),
        ("/feint dice:6", 15),
        ("/feint dice:7", 8),
        ("/dodge dice:11", 15),
        ("/dodge dice:12", 8),
        ("/take", 8),
    ],
)
def test_each_answer(answer, left):
    assert beset().do(blow(1), answer).pool("Gawain") == left


def test_a_miss_asks_nothing():
    table = beset().do(blow(1, 16))
    assert not table.encounter.pending
    table.refuses("/parry fighter:Gawain", "No attack waits")


def test_two_parries_each_with_its_own_weapon_leave_nothing():
    table = beset().do(blow(1), "/parry weapon:shield dice:4", blow(2))
    table.refuses("/parry weapon:shield", "has served")
    table.refuses("/next", "waits for Gawain")
    table.do("/parry dice:13", blow(3, 10))
    assert (table.pool("Gawain"), table.encounter.pending) == (6, ())
    table.refuses(hit("Gawain", "Robber 1"), "both actions")


def test_a_lone_weapon_attacks_or_parries_and_a_feint_is_left():
    table = beset(armed("mace")).do(hit("Gawain", "Robber 1", 20), blow(1))
    assert list(buttons(table)) == ["Feint", "Take"]
    table.refuses("/parry", "mace has served")
    beset(armed("mace")).do(blow(1), "/parry").refuses(hit("Gawain", "Robber 1"), "mace has served")


def test_a_refused_parry_speaks_of_the_weapon_that_could_have_made_it():
    beset(armed("mace", "sling")).do(blow(1), "/parry", blow(2)).refuses("/parry", "mace has served")


def test_two_feints():
    table = beset(armed()).do(blow(1), "/feint dice:1", blow(2), "/feint dice:1")
    assert (table.pool("Gawain"), table.do(blow(3)).pool("Gawain")) == (15, 8)


def test_the_default_parry_is_the_best_unused_one():
    table = beset(armed("mace", "buckler"))
    assert targets(table.do(blow(1), "/parry")) == [11]
    assert targets(table.do(blow(2), "/parry")) == [6]
    assert targets(beset().do(blow(1), "/parry", hit("Gawain", "Robber 1", 20))) == [17]


def test_a_dodge_avoids_waiting_and_later_blows_which_are_spent():
    table = beset().do(blow(1), blow(2), "/dodge dice:11")
    assert (table.encounter.pending, list(table["Gawain"].conditions)) == ((), ["prone"])
    assert (deeds(table.do(blow(3, 1))), table.pool("Gawain")) == (["dodged"], 15)
    table.refuses(blow(3), "has served")
    table.refuses("/act fighter:Gawain action:stand", "both actions")


def test_after_a_failed_dodge_the_fighter_stays_up_and_every_blow_lands():
    table = beset().do(blow(1, 10), blow(2, 10), "/dodge dice:12", blow(3, 10))
    assert (table.pool("Gawain"), table["Gawain"].conditions) == (9, {})


def test_a_dodge_may_come_before_any_attack_and_lasts_one_base():
    table = beset().do("/dodge fighter:Gawain dice:1", blow(1))
    assert table.pool("Gawain") == 15
    assert table.do("/next", blow(1), "/take").pool("Gawain") == 8


@pytest.mark.parametrize("before", [[blow(1), "/take"], [blow(1), "/feint"], ["/move fighter:Gawain distance:-1"]])
def test_no_dodge_after_an_action_or_an_answer(before):
    beset().do(*before, blow(2)).refuses("/dodge", "acted or answered")


def test_take_is_free():
    table = beset().do(blow(1, 11), "/take", blow(2), "/parry weapon:shield")
    assert targets(table.do(hit("Gawain", "Robber 1", 20))) == [17]


def test_prone():
    table = beset().do("/dodge fighter:Gawain dice:1", "/next")
    for line in (hit("Gawain", "Robber 1"), "/move fighter:Gawain distance:1", "/dodge fighter:Gawain"):
        table.refuses(line, "prone")
    assert list(buttons(table.do(blow(1)))) == ["Parry (knight shield)", "Parry (longsword)", "Feint", "Take"]
    assert table.do("/act fighter:Gawain action:stand", hit("Gawain", "Robber 1", 8)).pool("Robber 1") == 7
    # Both actions have gone, so the blow that waited has landed.
    assert (table.pool("Gawain"), table["Gawain"].conditions) == (8, {})


def test_answers_go_to_the_oldest_attack_with_the_dice_kept_for_it():
    table = beset().do(blow(1, "5 10"), blow(2, "10 1"))
    assert table.do("/parry").pool("Gawain") == 10
    assert table.do("/parry dice:20").pool("Gawain") == 8


def test_the_buttons_carry_their_chances():
    assert buttons(beset().do(blow(1))) == pytest.approx(
        {"Parry (knight shield)": 0.6, "Parry (longsword)": 0.6, "Feint": 0.3, "Dodge": 0.55, "Take": None}
    )
    chances = buttons(beset(armed("mace", combat=30, skills={"dodge": 4})).do(blow(1)))
    assert (chances["Parry"], chances["Feint"]) == (1, 0)


@pytest.mark.parametrize(
    ("order", "answers"),
    [
        ("parry", [["Parry"], ["Parry"], []]),
        ("feint", [["Feint"], ["Feint"], []]),
        ("dodge", [["Dodge"], [], []]),
        ("none", [[], [], []]),
        ("auto", [["Parry"], [], []]),
    ],
)
def test_an_order_is_followed_for_as_long_as_it_can_be(order, answers):
    table = beset(order=order)
    assert [rolled(table.do(blow(number)))[1:] for number in (1, 2, 3)] == answers


def test_auto_keeps_the_attack_and_spends_what_is_left_after_it():
    table = duel(orders=("none", "auto"))
    assert rolled(table.do(hit("Gawain", "Robber", 8))) == ["Attack", "Feint"]
    assert targets(table.do(hit("Robber", "Gawain", 20))) == [15]
    table = beset(order="auto").do(hit("Gawain", "Robber 1", 20))
    assert rolled(table.do(blow(1))) == ["Attack", "Parry"]


@pytest.mark.parametrize(("roll", "answer"), [(10, ["Parry"]), (1, ["Feint"]), (13, [])])
def test_auto_weighs_the_margin(roll, answer):
    # A parry of 11 is worth most against a light blow, a feint of 8 against a heavy one; mail alone stops the lightest.
    table = beset(armed("mace", "buckler", skills={"dodge": 13}), "auto")
    assert rolled(table.do(blow(1, roll)))[1:] == answer


def test_resolve_all_answers_as_auto():
    table = duel(foe=ROBBER, orders=("none", "ask")).do(hit("Gawain", "Robber", "8 5"), ResolveAll())
    assert (rolled(table), table.pool("Robber")) == (["Feint"], 15)
