"""Fighters who play by themselves: each takes the first legal choice that its system has for it."""

from collections.abc import Callable, Iterable
from operator import attrgetter

from msgspec.structs import replace

from rules.core.fight import AnyFight
from rules.core.refusal import Refusal
from rules.core.state import ATTACKS, AnyFighter, Intent
from rules.core.system import Step
from rules.engine.play import defending

MOST_ACTIONS = 8  # for one fighter at a stretch, so that no choice can go round in circles

Chooser = Callable[[AnyFight, AnyFighter], Iterable[Intent]]
_NOBODY = Step("")
_ON_AUTOPILOT = attrgetter("autopilot")


def due(fight: AnyFight) -> AnyFighter | None:
    """A fighter on autopilot who can play now."""
    return next((fighter for fighter in _open_step(fight).waiting if fighter.autopilot), None)


def _open_step(fight: AnyFight) -> Step:
    """The fight's step, waiting only for those who are free to act."""
    encounter = fight.encounter
    if not encounter.in_round or encounter.paused:
        return _NOBODY
    step = fight.system.step(fight)
    if not encounter.pending:
        return step
    if not step.whole_round:
        return _NOBODY
    # Where all act at once, only those who owe a defence are held up, so a defender gets every blow in one prompt.
    asked = {pending.target for pending in encounter.pending}
    return replace(step, waiting=[fighter for fighter in step.waiting if fighter.id not in asked])


def run(fight: AnyFight, choose: Chooser | None = None) -> None:
    """Plays on until the fight waits for a person, or for the round to be closed."""
    _play(fight, choose)
    # Only now is it known whether a slight blow has a grave one for company.
    while fight.encounter.pending and defending.answer_slight(fight):
        _play(fight, choose)


def _play(fight: AnyFight, choose: Chooser | None) -> None:
    if not any(map(_ON_AUTOPILOT, fight.fighters.values())):
        return
    choose = choose or fight.system.choose
    taken: dict[int, int] = {}
    first_side = _first_side(fight)
    while group := _next_to_play(_open_step(fight), taken, first_side):
        for fighter in group:
            count = taken[fighter.id] = taken.get(fighter.id, 0) + 1
            _act(fight, fighter, choose(fight, fighter) if count <= MOST_ACTIONS else ())
        fight.system.advance(fight)


def _first_side(fight: AnyFight) -> str | None:
    """Where all act at once, whoever moves first decides where two sides meet. Among places, that is drawn by lot."""
    if not fight.encounter.places:
        return None
    step = _open_step(fight)
    sides = list(dict.fromkeys(each.side for each in step.waiting if each.autopilot and not each.hidden))
    return fight.dice.pick(sides) if step.whole_round and len(sides) > 1 else None


def _next_to_play(step: Step, taken: dict[int, int], first_side: str | None) -> list[AnyFighter]:
    """One fighter, or all who have one pick from a few to make."""
    if step.choices:
        return [fighter for fighter in step.waiting if fighter.autopilot]
    again: list[AnyFighter] = []
    waiting = sorted(step.waiting, key=lambda each: each.side != first_side) if first_side else step.waiting
    for fighter in waiting:
        if fighter.autopilot:
            # Where all act at once, each takes one action before any takes a second, so joining first gains nothing.
            if not (step.whole_round and fighter.id in taken):
                return [fighter]
            again = again or [fighter]
    return again


def stand_in(fight: AnyFight, fighter: AnyFighter) -> None:
    """Plays what the fight now waits for from an absent player's fighter, who stays off autopilot."""
    key = fight.system.step(fight).key
    for taken in range(MOST_ACTIONS + 1):
        step = _open_step(fight)
        if step.key != key or not any(each is fighter for each in step.waiting):
            return
        if not taken:
            fight.did(fighter, "stands-in")
        _act(fight, fighter, fight.system.choose(fight, fighter) if taken < MOST_ACTIONS else ())
        fight.system.advance(fight)


def _act(fight: AnyFight, fighter: AnyFighter, choices: Iterable[Intent]) -> None:
    """Takes the first legal choice. With none, the turn ends."""
    for intent in choices:
        if intent.verb == "pass":
            if intent.choice:  # the deed that says why
                fight.did(fighter, intent.choice)
            break
        try:
            action = fight.system.plan(fight, fighter, intent)
        except Refusal:
            continue
        action()
        if intent.verb in ATTACKS:
            fighter.marks = tuple(filter(None, (intent.target, intent.also)))
            fighter.marked_in = fight.encounter.round
        return
    fight.system.end_turn(fight, fighter)
