"""Combat Run, Run, Sprint and Dive."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rules.core import evading, modifiers, routes
from rules.core.distance import to_spot
from rules.core.refusal import Refusal
from rules.core.routes import Goal, Route
from rules.core.state import Intent
from rules.core.system import Plan
from rules.core.words import N_, Words, msg
from rules.dawn_of_legends import holds, turns
from rules.dawn_of_legends.state import Fight, Fighter
from rules.dawn_of_legends.tables import REACH, WIDE_OPEN


class Paces(NamedTuple):
    combat_run: int
    run: int
    sprint: int


def require_free(fighter: Fighter, refusal: str) -> None:
    """`refusal` is a template that names the {fighter}."""
    if "grabbed" in fighter.conditions:
        raise Refusal(refusal, fighter=fighter.name)


def go(fight: Fight, fighter: Fighter, way: Route, goal: Goal) -> None:
    if way.end != fighter.position:
        holds.let_go(fight, fighter)
    routes.travel(fight, fighter, way, goal)


def paces(fighter: Fighter) -> Paces:
    sheet, times = fighter.sheet, modifiers.movement(fighter, 1)
    return Paces(times * sheet.combat_run, times * sheet.run, times * sheet.sprint)


def run_left(fighter: Fighter) -> int:
    return max(0, paces(fighter).run - fighter.stance.ground)


def sprint_left(fighter: Fighter) -> int:
    return max(0, paces(fighter).sprint - fighter.stance.ground)


def _pace(fighter: Fighter, covered: int) -> Literal["combat-run", "runs", "sprints"]:
    """The deed that covering so much more ground amounts to. All of a turn's ground counts."""
    most, in_all = paces(fighter), fighter.stance.ground + covered
    if in_all > most.run:
        return "sprints"
    return "runs" if in_all > most.combat_run or fighter.stance.moved else "combat-run"


def move(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    turns.require_turn(fight, fighter)
    require_free(fighter, N_("{fighter} is grabbed and can't move. /act action:escape comes first."))
    most, stance, distance = paces(fighter), fighter.stance, intent.distance or 0
    if abs(distance) > most.sprint - stance.ground:
        if stance.moved:
            raise Refusal(
                "After {ground} m of Combat Run, {fighter} can move {sprint} m more at a Sprint, or {run} m at a Run.",
                ground=stance.ground,
                fighter=fighter.name,
                sprint=max(0, most.sprint - stance.ground),
                run=max(0, most.run - stance.ground),
            )
        raise Refusal(
            "{fighter} can move {sprint} m at a Sprint, {run} m at a Run, or {combat_run} m and still act.",
            fighter=fighter.name,
            sprint=most.sprint,
            run=most.run,
            combat_run=most.combat_run,
        )
    goal = routes.goal_of(fight, fighter, intent)
    way = routes.planned_move(fight, fighter, distance, goal, most.sprint - stance.ground)
    covered = way.cost

    def run() -> None:
        pace = _pace(fighter, covered)
        if pace == "sprints":
            turns.spend(fighter, N_("sprint"), WIDE_OPEN)
            fight.did(fighter, pace, amount=-WIDE_OPEN)
        elif pace == "runs":
            turns.spend(fighter)
            fight.did(fighter, pace)
        else:
            stance.moved, stance.ground, stance.aim_at, stance.aimed = True, covered, None, 0
            fight.did(fighter, pace)
        go(fight, fighter, way, goal)

    return run


def evade(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    turns.require_turn(fight, fighter)
    require_free(fighter, N_("{fighter} is grabbed and can't move. /act action:escape comes first."))
    attempt = evading.planned(fight, fighter, intent)

    def try_it() -> None:
        turns.spend(fighter)
        go(fight, fighter, evading.roll(fight, fighter, attempt), attempt.goal)

    return try_it


def cost(fight: Fight, fighter: Fighter, intent: Intent) -> Words:
    pace = _pace(fighter, routes.route_of(fight, fighter, intent).cost)
    if pace == "sprints":
        return msg("Sprint, DV −{penalty}", penalty=-WIDE_OPEN)
    return N_("Run, no attack") if pace == "runs" else ""


def dive(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    turns.require_turn(fight, fighter)
    require_free(fighter, N_("{fighter} is grabbed and can't dive. /act action:escape comes first."))
    mark = fight.heading(fighter, intent.target)

    def take_cover() -> None:
        turns.spend(fighter, N_("dive"), WIDE_OPEN)
        fighter.stance.covered = True
        fight.did(fighter, "dives", amount=-WIDE_OPEN)
        go(fight, fighter, routes.route(fight, fighter, -run_left(fighter), mark, run_left(fighter)), mark)

    return take_cover


def offered(fight: Fight, fighter: Fighter) -> Iterator[Intent]:
    covered = fighter.stance.ground
    lengths = [pace - covered for pace in reversed(paces(fighter)) if pace > covered]
    enemies = fight.enemies_by_distance(fighter)
    # With an enemy in reach a plain move goes nowhere, so it must name one who is further off.
    far = next((enemy for enemy in enemies if fight.gap(fighter, enemy) > REACH), None)
    if far:
        mark = None if far is enemies[0] else far.id
        for end in dict.fromkeys(routes.approach(fight, fighter, far, pace).end for pace in lengths):
            if end != fighter.position:
                yield Intent("move", mark, distance=to_spot(fighter, end))
    for pace in reversed(lengths):
        if fight.encounter.places:
            pace = to_spot(fighter, routes.route(fight, fighter, -pace, enemies[0] if enemies else None, pace).end)
        if pace:
            yield Intent("move", distance=-pace)
