"""Aiming, readying, and everything under /act."""

from collections.abc import Callable, Iterator

from rules.core.events import Rolled, total
from rules.core.names import fold, match
from rules.core.refusal import Refusal, quoted
from rules.core.state import Intent
from rules.core.system import Plan
from rules.dawn_of_legends import guards, hands, holds, movement, presence, turns
from rules.dawn_of_legends.state import Fight, Fighter
from rules.dawn_of_legends.tables import MOST_AIM, REACH, WIDE_OPEN

AIM_CHOICES = 8  # the nearest enemies, so that the menu has room for the rest


def aim(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    turns.require_turn(fight, fighter)
    stance = fighter.stance
    earlier = fight.fighters.get(stance.aim_at or 0)
    target = earlier if intent.target is None and earlier and fight.standing(earlier) else None
    target = target or fight.heading(fighter, intent.target)
    if target is None:
        raise Refusal(f"{fighter.name} has no enemy to aim at. Name a target.")

    def take_aim() -> None:
        rounds = min(MOST_AIM, stance.aimed + 1) if target is earlier else 1
        turns.spend(fighter, "aim", -rounds)
        stance.aim_at, stance.aimed = target.id, rounds
        fight.did(fighter, "aims", target, amount=rounds)

    return take_aim


def ready(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    turns.require_turn(fight, fighter)
    named = hands.named(fighter, intent.weapon or "")
    arm = next((arm for arm in named if not hands.why_not_ready(fighter, arm)), None)
    if arm is None:
        raise Refusal(hands.why_not_ready(fighter, named[0]))

    def draw() -> None:
        turns.spend(fighter)
        hands.take_up(fighter, arm)
        fight.did(fighter, "ready", thing=arm.weapon.name)

    return draw


def _stand(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    if "prone" not in fighter.conditions:
        raise Refusal(f"{fighter.name} is not prone, so has no need to get up.")

    def stand() -> None:
        turns.spend(fighter)
        fight.relieve(fighter, "prone", quietly=True)
        fight.did(fighter, "stand")

    return stand


def _recover(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    def recover() -> None:
        turns.spend(fighter, "recover", WIDE_OPEN)
        fight.did(fighter, "recovers", amount=-WIDE_OPEN)
        fight.change_pool(fighter, "stun", fighter.sheet.recovery)

    return recover


def _escape(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    if "grabbed" not in fighter.conditions:
        raise Refusal(f"{fighter.name} is not grabbed, so has nothing to escape from. /move leaves a melee.")
    if intent.target is not None and all(holder.id != intent.target for holder in holds.holders(fight, fighter)):
        raise Refusal(f"That is not who holds {fighter.name}. Leave target out.")

    def escape() -> None:
        turns.spend(fighter)
        if hold := holds.to_escape(fight, fighter):
            roll, grip = fight.dice.roll(3, 6, "the escape"), fighter.sheet.grip
            margin = total(grip) + roll.total - total(hold)
            verdict = guards.verdict(margin, "breaks free", "fails")
            fight.emit(Rolled(fight.ref(fighter), "Escape", roll, grip, hold, "Hold", verdict))
            if margin < 0:
                return
        fight.relieve(fighter, "grabbed")
        holds.tend(fight)

    return escape


def _presence(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    def overawe() -> None:
        turns.spend(fighter)
        presence.attack(fight, fighter)

    return overawe


OTHERS: dict[str, Callable[[Fight, Fighter, Intent], Plan]] = {
    "stand": _stand,
    "escape": _escape,
    "recover": _recover,
    "dive": movement.dive,
    "presence": _presence,
}
_CHART_NAMES = {"get up": "stand", "cover": "dive", "dive/cover": "dive", "presence attack": "presence"}
_OWN_COMMANDS = {
    **dict.fromkeys(("combat run", "run", "sprint"), "move"),
    "aim": "aim",
    "block": "parry",
    "dodge": "dodge",
    "draw weapon": "ready",
    "strike": "attack",
}


def act(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    typed = intent.choice or ""
    if command := _OWN_COMMANDS.get(fold(typed)):
        raise Refusal(f"{quoted(typed)} has a command of its own. Use /{command}.")
    action = _CHART_NAMES.get(fold(typed)) or match(typed, OTHERS, "action")
    turns.require_turn(fight, fighter)
    if intent.target is not None and action not in ("dive", "escape", "presence"):
        raise Refusal(f"{action} takes no target. Leave it out.")
    return OTHERS[action](fight, fighter, intent)


def options(fight: Fight, fighter: Fighter) -> Iterator[Intent]:
    sheet = fighter.sheet
    enemies = fight.enemies_by_distance(fighter)
    paces = (sheet.sprint, sheet.run, sheet.combat_run) if sheet.run else ()
    # With an enemy in reach a plain move goes nowhere, so it must name one who is further off.
    if far := next((enemy for enemy in enemies if fight.gap(fighter, enemy) > REACH), None):
        room, mark = fight.gap(fighter, far) - REACH, None if far is enemies[0] else far.id
        for distance in dict.fromkeys(min(pace, room) for pace in paces):
            yield Intent("move", mark, distance=distance)
    for pace in reversed(paces):
        yield Intent("move", distance=-pace)
    yield Intent("parry")
    yield Intent("dodge")
    for action in OTHERS:
        yield Intent("act", choice=action)
    for name in dict.fromkeys(arm.weapon.name for arm in sheet.arms):
        yield Intent("ready", weapon=name)
    for enemy in enemies[:AIM_CHOICES]:
        yield Intent("aim", enemy.id)
