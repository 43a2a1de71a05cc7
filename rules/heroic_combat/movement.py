"""Moving, evading, and being halted by an enemy who waits."""

from collections.abc import Iterator

from rules.core import distance as distances
from rules.core import evading, ground, routes
from rules.core.refusal import Refusal
from rules.core.routes import Goal, Route
from rules.core.state import Intent
from rules.core.system import Plan
from rules.core.words import msg, vocab
from rules.heroic_combat import turns
from rules.heroic_combat.state import Fight, Fighter, move_of, yards, yards_left
from rules.heroic_combat.tables import REACH, TACTICS


def move(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    turns.require_turn(fight, fighter)
    distance, left = intent.distance or 0, yards_left(fighter)
    if abs(distance) > left:
        raise _too_far(fighter, left)
    goal = routes.goal_of(fight, fighter, intent)
    way = routes.planned_move(fight, fighter, distance, goal, left)
    return lambda: _go(fight, fighter, way, goal)


def evade(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    fight.require_round()
    turns.require_turn(fight, fighter)
    attempt = evading.planned(fight, fighter, intent)

    def try_it() -> None:
        way = evading.roll(fight, fighter, attempt)
        turns.end_turn(fight, fighter)
        _go(fight, fighter, way, attempt.goal)

    return try_it


def _go(fight: Fight, fighter: Fighter, way: Route, goal: Goal) -> None:
    round_state = fight.round_state
    end, waiters = _interception(fight, fighter, way.end)
    if end != way.end:
        way = Route(end, routes.cost_to(fight, fighter, end))
    fighter.stance.moved += way.cost
    round_state.fleeing = ()
    routes.travel(fight, fighter, way, goal)
    for waiter in waiters:
        fight.did(waiter, "springs", fighter)
    if waiters:
        round_state.sprung = tuple(each.id for each in waiters)
        round_state.mover = fighter.id
        round_state.turns += 1


def _too_far(fighter: Fighter, left: int) -> Refusal:
    tactic = fighter.stance.tactic
    allowance = msg(
        "Move {move} × {pace} for {tactic}", move=move_of(fighter), pace=TACTICS[tactic].pace, tactic=vocab(tactic)
    )
    if fighter.stance.moved:
        return Refusal(
            "{fighter} can move {yards} more in this turn: {allowance}.",
            fighter=fighter.name,
            yards=yards(left),
            allowance=allowance,
        )
    return Refusal(
        "{fighter} can move {yards} in this turn: {allowance}.",
        fighter=fighter.name,
        yards=yards(left),
        allowance=allowance,
    )


def _can_spring(fight: Fight, waiter: Fighter, mover: Fighter) -> bool:
    return fight.standing(waiter) and not (fight.sits_out(waiter) or mover.hidden)


def _interception(fight: Fight, mover: Fighter, end: int) -> tuple[int, list[Fighter]]:
    """Where a move is halted, on first coming into the reach of enemies who wait, and who they are."""
    halts = []
    for other in fight.fighters.values():
        if other.stance.waiting and other.side != mover.side and _can_spring(fight, other, mover):
            reach = turns.wait_reach(other)
            edge = distances.beside(other, mover, reach)
            if fight.gap(mover, other) > reach and distances.passes(mover, end, edge):
                if ground.closed_between(fight.encounter, edge, other.position):
                    continue
                halts.append((edge, other))
    end = min((edge for edge, _ in halts), key=lambda edge: distances.to_spot(mover, edge), default=end)
    return end, [waiter for edge, waiter in halts if edge == end]


def moves(fight: Fight, fighter: Fighter) -> Iterator[Intent]:
    left = yards_left(fighter)
    if not left:
        return
    enemies = fight.enemies_by_distance(fighter)
    nearest = max(0, fight.gap(fighter, enemies[0]) - REACH) if enemies else left
    closing = min(left, nearest)
    if closing:
        for distance in dict.fromkeys((closing, (closing + 1) // 2)):
            yield Intent("move", distance=distance)
    # Enemies who stand elsewhere than the nearest can be reached only by naming them.
    further = (enemy for enemy in enemies if fight.gap(fighter, enemy) - REACH > nearest)
    for enemy in distances.one_for_each_spot(further)[:3]:
        yield Intent("move", enemy.id, distance=min(left, fight.gap(fighter, enemy) - REACH))
    for distance in dict.fromkeys(((left + 1) // 2, left)):
        yield Intent("move", distance=-distance)
