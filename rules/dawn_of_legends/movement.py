"""Combat Run, Run, Sprint and Dive."""

from collections.abc import Iterator

from rules.core.distance import to_spot
from rules.core.refusal import Refusal
from rules.core.state import Intent
from rules.core.system import Plan
from rules.dawn_of_legends import holds, turns
from rules.dawn_of_legends.state import Fight, Fighter
from rules.dawn_of_legends.tables import REACH, WIDE_OPEN


def require_free(fighter: Fighter, deed: str) -> None:
    if "grabbed" in fighter.conditions:
        raise Refusal(f"{fighter.name} is grabbed and can't {deed}. /act action:escape comes first.")


def go(fight: Fight, fighter: Fighter, position: int, mark: Fighter | None) -> None:
    if position != fighter.position:
        holds.let_go(fight, fighter)
    fight.place(fighter, position, mark)


def move(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    turns.require_turn(fight, fighter)
    require_free(fighter, "move")
    sheet, stance, distance = fighter.sheet, fighter.stance, intent.distance or 0
    if abs(distance) > sheet.sprint:
        raise Refusal(
            f"{fighter.name} can move {sheet.sprint} m at a Sprint, {sheet.run} m at a Run, "
            f"or {sheet.combat_run} m and still act."
        )
    mark = fight.heading(fighter, intent.target)
    position = fight.destination(fighter, distance, mark)
    covered = to_spot(fighter, position)

    def run() -> None:
        if covered > sheet.run:
            turns.spend(fighter, "sprint", WIDE_OPEN)
            fight.did(fighter, "sprints", amount=-WIDE_OPEN)
        elif covered > sheet.combat_run or stance.moved:
            turns.spend(fighter)
            fight.did(fighter, "runs")
        else:
            stance.moved, stance.aim_at, stance.aimed = True, None, 0
            fight.did(fighter, "combat-run")
        go(fight, fighter, position, mark)

    return run


def dive(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    turns.require_turn(fight, fighter)
    require_free(fighter, "dive")
    mark = fight.heading(fighter, intent.target)

    def take_cover() -> None:
        turns.spend(fighter, "dive", WIDE_OPEN)
        fighter.stance.covered = True
        fight.did(fighter, "dives", amount=-WIDE_OPEN)
        go(fight, fighter, fight.destination(fighter, -fighter.sheet.run, mark), mark)

    return take_cover


def offered(fight: Fight, fighter: Fighter) -> Iterator[Intent]:
    sheet = fighter.sheet
    if not sheet.run:
        return
    paces = (sheet.sprint, sheet.run, sheet.combat_run)
    enemies = fight.enemies_by_distance(fighter)
    # With an enemy in reach a plain move goes nowhere, so it must name one who is further off.
    far = next((enemy for enemy in enemies if fight.gap(fighter, enemy) > REACH), None)
    if far:
        room = fight.gap(fighter, far) - REACH
        mark = None if far is enemies[0] else far.id
        for distance in dict.fromkeys(min(pace, room) for pace in paces):
            yield Intent("move", mark, distance=distance)
    for pace in reversed(paces):
        yield Intent("move", distance=-pace)
