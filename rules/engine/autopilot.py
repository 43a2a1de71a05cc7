"""Fighters who play by themselves: each takes the first legal wish that its system has for it."""

from rules.core.fight import AnyFight
from rules.core.refusal import Refusal
from rules.core.state import AnyFighter

MOST_ACTIONS = 8  # for one fighter at a stretch, so that no wish can go round in circles


def due(fight: AnyFight) -> AnyFighter | None:
    if fight.encounter.in_round and not fight.encounter.pending:
        for fighter in fight.system.step(fight).waiting:
            if fighter.autopilot:
                return fighter
    return None


def run(fight: AnyFight) -> None:
    """Play on until the fight waits for a person, or for the round to be closed."""
    system = fight.system
    taken: dict[int, int] = {}
    while fighter := due(fight):
        count = taken[fighter.id] = taken.get(fighter.id, 0) + 1
        for intent in system.choose(fight, fighter) if count <= MOST_ACTIONS else ():
            try:
                action = system.plan(fight, fighter, intent)
            except Refusal:
                continue
            action()
            break
        else:
            system.end_turn(fight, fighter)
        system.advance(fight)
