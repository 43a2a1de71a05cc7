"""The order of turns in the GM's hands."""

import re

from rules.core.events import FieldSet
from rules.core.fight import AnyFight
from rules.core.refusal import Refusal, quoted
from rules.core.state import AnyFighter
from rules.engine import access, legality
from rules.engine.commands import Caller, GiveTurn


def give_turn(fight: AnyFight, caller: Caller, command: GiveTurn) -> None:
    """Of a group, the turn goes to the first who can have it."""
    access.require_gm(fight, caller)
    group = access.find_group(fight, caller, command.name)
    fight.require_round()
    fight.require_no_pending()
    refusals = []
    for fighter in group:
        try:
            _require_present(fight, fighter)
            fight.system.give_turn(fight, fighter)
        except Refusal as refusal:
            refusals.append(refusal.detached())
        else:
            fight.did(fighter, "has-the-turn")
            return
    raise refusals[0].detached()


def _require_present(fight: AnyFight, fighter: AnyFighter) -> None:
    legality.require_able(fight, fighter)
    if fight.sits_out(fighter):
        raise Refusal(
            "{fighter} is a bystander, and has no turn. /fighter clear makes them a fighter again.",
            fighter=fighter.name,
        )


def set_initiative(fight: AnyFight, fighter: AnyFighter, value: str) -> None:
    if not re.fullmatch(r"[-−+]?\d{1,3}", value):
        raise Refusal("An initiative is a whole number of up to three digits, not {value}.", value=quoted(value))
    fight.emit(FieldSet(fight.ref(fighter), "initiative", value))
    fight.system.set_initiative(fight, fighter, int(value.replace("−", "-")))
