"""Whole fights, with every roll entered."""

from rules.core.events import Damaged, Did, Rolled, RolledUnder, total
from tests.rules.heroic_combat.fighters import duellists


def contest(table):
    """Both target numbers, and the margin by which the contest was won."""
    attack, defence = table.told(RolledUnder)[:2]
    return total(attack.terms), total(defence.terms), table.told(Did)[0].amount


def injuries(table):
    return [hit.total for hit in table.told(Damaged)]


def test_the_sources_duel_roll_for_roll():
    t = duellists().do('/next dice:"1 4"')
    t.do("/tactic fighter:Swordsman tactic:defensive", "/tactic fighter:Bandit tactic:hold-ground")
    assert t.waiting == ["Bandit Captain"]
    t.refuses("/act action:wait", "No enemy can still move into")
    t.do("/ready weapon:bow", '/attack target:Swordsman shots:3 modifier:1 dice:"8 14 1 5"')
    assert (contest(t), injuries(t), t.pool("Swordsman")) == ((15, 16, 5), [0, 2], 10)
    t.refuses("/move distance:13", "can move 12 yards")
    t.do("/move distance:12")
    t.refuses("/attack target:Bandit", "3 yards away")

    t.do('/next dice:"2 4 6"')
    assert (t.pool("Swordsman", "fp"), t.pool("Bandit Captain", "fp")) == (8, 10)
    t.do("/tactic fighter:Swordsman tactic:all-out-defensive", "/tactic fighter:Bandit tactic:neutral")
    t.do("/ready weapon:broadsword", "/next", "/move distance:2", '/attack target:Bandit dice:"12 8"')
    assert (contest(t), injuries(t)) == ((10, 14, 8), [])

    t.do('/next dice:"5 1 3"', "/tactic fighter:Swordsman tactic:all-out-offensive", "/tactic tactic:all-out-offensive")
    t.do('/attack target:Swordsman weapon:thrust dice:"14 12 3 4"')
    assert (contest(t), injuries(t), t.pool("Swordsman")) == ((18, 10, 6), [2, 4], 4)
    assert not t["Swordsman"].conditions
    t.do('/attack target:Bandit weapon:swing dice:"11 16 3 1 1 6"')
    assert (contest(t), injuries(t), t.pool("Bandit Captain")) == ((18, 10, 13), [3, 0, 0, 7], 3)

    t.do('/next dice:"6 15"')
    assert [roll.roll.total + total(roll.terms) for roll in t.told(Rolled)] == [11, 20]
    assert (set(t["Bandit Captain"].conditions), t.encounter.winner) == ({"reeling", "fled"}, "party")
    t.do("/act action:pursue target:Bandit")
    assert (t.told(Did)[0].deed, t.encounter.winner) == ("too-slow", "party")


def test_a_shields_db_a_swap_of_weapons_and_a_fall():
    t = duellists(**{"shield-db": "on", "morale": "off"})
    t.do('/next dice:"3 3 1 4"', "/tactic fighter:Swordsman tactic:defensive", "/next", "/ready weapon:bow")
    t.do('/attack target:Swordsman shots:3 modifier:1 dice:"8 14 6 6"')
    assert (contest(t), t.pool("Swordsman")) == ((15, 18, 3), 8)
    t.do("/move distance:12", '/next dice:"6 1 4"', "/tactic fighter:Swordsman tactic:neutral", "/next")
    t.do("/ready weapon:broadsword")
    t.refuses("/aim", "none left")
    t.do("/move distance:10", '/attack target:Swordsman weapon:thrust dice:"8 17 6 12"')
    assert (t["Bandit Captain"].position, contest(t), t.pool("Swordsman")) == (13, (8, 16, 1), 0)
    assert "unconscious" in t["Swordsman"].conditions
