"""Fighters who play by themselves: each takes the first legal choice that its system has for it."""

from collections.abc import Callable, Iterable

from rules.core.fight import AnyFight
from rules.core.refusal import Refusal
from rules.core.state import AnyFighter, Intent

MOST_ACTIONS = 8  # for one fighter at a stretch, so that no choice can go round in circles

Chooser = Callable[[AnyFight, AnyFighter], Iterable[Intent]]


def due(fight: AnyFight) -> AnyFighter | None:
    """A fighter on autopilot who can play now."""
    for fighter in _free_to_act(fight):
        if fighter.autopilot:
            return fighter
    return None


def _free_to_act(fight: AnyFight) -> Iterable[AnyFighter]:
    encounter = fight.encounter
    if not encounter.in_round or encounter.paused:
        return ()
    step = fight.system.step(fight)
    if not encounter.pending:
        return step.waiting
    if not step.whole_round:
        return ()
    # Where all act at once, only those who owe a defence are held up, so a defender gets every blow in one prompt.
    asked = {pending.target for pending in encounter.pending}
    return [fighter for fighter in step.waiting if fighter.id not in asked]


def run(fight: AnyFight, choose: Chooser | None = None) -> None:
    """Plays on until the fight waits for a person, or for the round to be closed."""
    choose = choose or fight.system.choose
    taken: dict[int, int] = {}
    while fighter := due(fight):
        taken[fighter.id] = taken.get(fighter.id, 0) + 1
        _act(fight, fighter, choose(fight, fighter) if taken[fighter.id] <= MOST_ACTIONS else ())


def stand_in(fight: AnyFight, fighter: AnyFighter) -> None:
    """Plays what the fight now waits for from an absent player's fighter, who stays off autopilot."""
    key = fight.system.step(fight).key
    for taken in range(MOST_ACTIONS + 1):
        if fight.system.step(fight).key != key or not any(each is fighter for each in _free_to_act(fight)):
            return
        if not taken:
            fight.did(fighter, "stands-in")
        _act(fight, fighter, fight.system.choose(fight, fighter) if taken < MOST_ACTIONS else ())


def _act(fight: AnyFight, fighter: AnyFighter, choices: Iterable[Intent]) -> None:
    """Takes the first legal choice. With none, the turn ends."""
    system = fight.system
    for intent in choices:
        try:
            action = system.plan(fight, fighter, intent)
        except Refusal:
            continue
        action()
        break
    else:
        system.end_turn(fight, fighter)
    system.advance(fight)
