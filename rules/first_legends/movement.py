"""Moving and charging. All act at once, so two who close on each other fare alike, whichever moves first."""

from collections.abc import Iterator

from rules.core import evading, front_line, modifiers, routes
from rules.core.distance import moved_away, shift_to
from rules.core.refusal import Refusal
from rules.core.routes import Goal, Route
from rules.core.state import Intent
from rules.core.system import Plan
from rules.core.words import N_, Text, joined, msg
from rules.first_legends.state import (
    Fight,
    Fighter,
    engaged,
    engaged_at_start,
    gap_at_start,
    require_turn,
    require_upright,
    run_left,
    spend,
)
from rules.first_legends.tables import ENGAGED_STRIDE, REACH


def stride(fight: Fight, fighter: Fighter) -> int:
    if engaged(fight, fighter):
        return min(run_left(fighter), modifiers.movement(fighter, ENGAGED_STRIDE))
    return run_left(fighter)


def move(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    require_turn(fight, fighter, 1)
    require_upright(fighter, N_("{fighter} is prone and can't move. /act action:stand takes one action."))
    if fighter.stance.moved:
        raise Refusal("{fighter} has moved in this base, and may move once in each.", fighter=fighter.name)
    distance, most = intent.distance or 0, stride(fight, fighter)
    if abs(distance) > most:
        raise Refusal(_why_no_further(fighter, most))
    goal = routes.goal_of(fight, fighter, intent)
    way = routes.planned_move(fight, fighter, distance, goal, most)

    def go() -> None:
        spend(fighter, 1)
        fighter.stance.moved = True
        run(fight, fighter, way, goal)

    return go


def evade(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    require_turn(fight, fighter, 1)
    require_upright(fighter, N_("{fighter} is prone and can't move. /act action:stand takes one action."))
    stance = fighter.stance
    if stance.attacks:
        raise Refusal("Evading takes the attack, and {fighter} has made theirs in this base.", fighter=fighter.name)
    attempt = evading.planned(fight, fighter, intent)

    def try_it() -> None:
        spend(fighter, 1)
        stance.attacks += 1
        stance.moved = stance.evaded = True
        stance.rushing = False
        run(fight, fighter, evading.roll(fight, fighter, attempt), attempt.goal)

    return try_it


def note_the_line(fight: Fight) -> None:
    fight.round_state.slack = tuple([key for key, each in fight.fighters.items() if not front_line.holds(fight, each)])


def holders(fight: Fight) -> list[Fighter]:
    """Those who held as the base began."""
    slack = fight.round_state.slack
    if slack is None:
        return [each for each in fight.fighters.values() if front_line.holds(fight, each)]
    return [each for key, each in fight.fighters.items() if key not in slack and not each.hidden]


def overruled(fight: Fight, before: Fight) -> None:
    """There is no moment between two bases, so what the GM changes counts at once."""
    if fight.round_state.slack is None:
        return
    slack = []
    for key, fighter in fight.fighters.items():
        holds, old = front_line.holds(fight, fighter), before.fighters.get(key)
        unchanged = old is not None and front_line.holds(before, old) == holds
        if (unchanged and key in fight.round_state.slack) or not (unchanged or holds):
            slack.append(key)
    fight.round_state.slack = tuple(slack)


def _why_no_further(fighter: Fighter, most: int) -> Text:
    if most < run_left(fighter):
        return msg(
            "{fighter} can move {most} m with an enemy in reach; /act action:disengage frees them.",
            fighter=fighter.name,
            most=most,
        )
    if fighter.stance.shift:
        return msg(
            "{fighter} can move {most} m more: a move and a charge share one run.", fighter=fighter.name, most=most
        )
    return msg("{fighter} can move {most} m in a base.", fighter=fighter.name, most=most)


def moves(fight: Fight, fighter: Fighter) -> Iterator[Intent]:
    most = stride(fight, fighter)
    half = (most + 1) // 2
    for distance in dict.fromkeys((most, half, -half, -most)):
        if distance:
            yield Intent("move", distance=distance)


def run(fight: Fight, fighter: Fighter, way: Route, goal: Goal) -> None:
    """Cover the ground of a move or a charge, and let those whom it brings together still strike."""
    stance = fighter.stance
    spent = abs(stance.shift) + stance.waded + way.cost
    stance.shift += shift_to(fighter, way.end)
    stance.waded = spent - abs(stance.shift)
    routes.travel(fight, fighter, way, goal)
    meet(fight, fighter)


def meet(fight: Fight, fighter: Fighter) -> None:
    for enemy in fight.enemies(fighter):
        if fight.gap(fighter, enemy) <= REACH < gap_at_start(fighter, enemy):
            _come_to_blows(fight, fighter, enemy)
            if not fighter.hidden:
                _come_to_blows(fight, enemy, fighter)


def _come_to_blows(fight: Fight, fighter: Fighter, enemy: Fighter) -> None:
    """One who ended their turn with nobody in reach is waited for again, and a move of theirs becomes a charge."""
    stance = fighter.stance
    first_meeting, stance.met = not stance.met, True
    if not first_meeting or stance.attacks or stance.disengaging or engaged_at_start(fight, fighter):
        return
    stance.passed = False
    stance.rushing = stance.moved and not _backed_away(fighter, enemy)


def _backed_away(fighter: Fighter, enemy: Fighter) -> bool:
    return moved_away(fighter, fighter.stance.shift, enemy, enemy.stance.shift)


def require_run_up(fight: Fight, fighter: Fighter, target: Fighter) -> Route:
    """The run of a charge. Refuses one that doesn't start from out of reach, or can't arrive."""
    if gap_at_start(fighter, target) <= REACH or engaged_at_start(fight, fighter):
        raise Refusal(
            "A charge starts from out of reach, and {fighter} is in the melee. Attack without it.", fighter=fighter.name
        )
    if _backed_away(fighter, target):
        raise Refusal(
            "{fighter} has moved away from {target} in this base, so can't charge them.",
            fighter=fighter.name,
            target=target.name,
        )
    gap, most = fight.gap(fighter, target), REACH + run_left(fighter)
    if gap > most:
        too_far = msg(
            "{target} is {gap} m away, and a charge strikes up to {most} m.", target=target.name, gap=gap, most=most
        )
        advice = msg("A move and a charge share one run.") if fighter.stance.shift else msg("/move closer.")
        raise Refusal(joined((too_far, advice), " "))
    return routes.planned_charge(fight, fighter, target, run_left(fighter))
