"""Changes made to fighters by hand: pools, conditions, figures and standing orders."""

import re

from rules.core import limits
from rules.core.events import FieldSet
from rules.core.fight import AnyFight
from rules.core.names import checked_name, fold, match, tidy
from rules.core.refusal import Refusal, quoted
from rules.core.state import AnyFighter, Pool
from rules.engine import access, acting, groups, roster
from rules.engine.commands import Caller, ChangePool, ClearCondition, GiveCondition, GiveOrders, SetField
from rules.sheets.fields import field_named, field_names, with_field

OWN_FIELDS = ("name", "side", "position", "owner")


def give_orders(fight: AnyFight, caller: Caller, command: GiveOrders) -> None:
    if command.defence is None and command.autopilot is None:
        raise Refusal("Give an order: defence (ask, auto, parry, dodge, feint or none), autopilot, or both.")
    if command.fighter is None:
        group = [acting.only(access.require_fighters(fight, caller))]
    else:
        group = access.find_commanded(fight, caller, command.fighter)
    for fighter in group:
        fighter.defence = command.defence or fighter.defence
        fighter.autopilot = fighter.autopilot if command.autopilot is None else command.autopilot
        fight.did(fighter, "orders", thing=orders_of(fighter))


def orders_of(fighter: AnyFighter) -> str:
    return f"defence {fighter.defence}, autopilot {'on' if fighter.autopilot else 'off'}"


def change_pool(fight: AnyFight, caller: Caller, command: ChangePool) -> None:
    access.require_gm(fight, caller)
    if not 1 <= command.amount <= limits.FIGURE:
        raise Refusal(f"An amount lies between 1 and {limits.FIGURE:,}.")
    pool = match(command.pool, fight.system.pools, "pool") if command.pool else fight.system.pools[0]
    for fighter in access.find_group(fight, caller, command.name):
        before = fighter.pools[pool].current
        fight.change_pool(fighter, pool, command.amount if command.heal else -command.amount)
        fight.system.settle(fight, fighter, pool, fighter.pools[pool].current - before)


def _own_condition(fight: AnyFight, typed: str) -> str | None:
    for condition in fight.system.book.conditions:
        if fold(typed) in map(fold, (condition.name, *condition.aliases)):
            return condition.name
    return None


def checked_condition(typed: str) -> str:
    return checked_name(typed, "condition", limits.CONDITION_TEXT)


def give_condition(fight: AnyFight, caller: Caller, command: GiveCondition) -> None:
    access.require_gm(fight, caller)
    if command.rounds is not None and not 1 <= command.rounds <= limits.FIGURE:
        raise Refusal(f"rounds lies between 1 and {limits.FIGURE:,}. Leave it out for a condition that lasts.")
    typed = _own_condition(fight, command.condition) or checked_condition(command.condition)

    def give(fighter: AnyFighter) -> None:
        condition = next((name for name in fighter.conditions if fold(name) == fold(typed)), typed)
        if condition not in fighter.conditions and len(fighter.conditions) >= limits.CONDITIONS:
            raise Refusal(f"{fighter.name} has {limits.CONDITIONS} conditions, the most there can be. Clear one first.")
        fight.relieve(fighter, condition, quietly=True)
        fight.afflict(fighter, condition, command.rounds)
        fight.system.condition_changed(fight, fighter, condition, True)

    groups.each(fight, access.find_group(fight, caller, command.name), give)


def clear_condition(fight: AnyFight, caller: Caller, command: ClearCondition) -> None:
    access.require_gm(fight, caller)
    group = access.find_group(fight, caller, command.name)
    held = dict.fromkeys(condition for fighter in group for condition in fighter.conditions)
    whom = group[0].name if len(group) == 1 else "those fighters"
    if not held:
        raise Refusal(f"There is no condition on {whom} to clear.")
    # Each fighter keeps a condition as it was first typed for them.
    spellings = {fold(condition): condition for condition in held}
    typed = _own_condition(fight, command.condition) or command.condition
    meant = match(typed, spellings.values(), f"condition on {whom}")

    def clear(fighter: AnyFighter) -> None:
        condition = next((name for name in fighter.conditions if fold(name) == fold(meant)), None)
        if condition is None:
            raise Refusal(f"{fighter.name} is not {meant}.")
        fight.relieve(fighter, condition)
        fight.system.condition_changed(fight, fighter, condition, False)

    groups.each(fight, group, clear)


def fields_of(fight: AnyFight, fighter: AnyFighter) -> list[str]:
    return [*OWN_FIELDS, *field_names(fight.system, fighter.sheet)]


def set_field(fight: AnyFight, caller: Caller, command: SetField) -> None:
    access.require_gm(fight, caller)
    group = access.find_group(fight, caller, command.name)
    if len(group) > 1 and fold(command.field) == "name":
        raise Refusal(f"{len(group)} fighters can't share one name. Rename them one at a time.")

    def change(fighter: AnyFighter) -> None:
        before, value = fight.ref(fighter), tidy(command.value[:1000])
        field = field_named(command.field, fields_of(fight, fighter))
        if field == "name":
            roster.rename(fight, fighter, value)
        elif field == "side":
            value = fighter.side = roster.side_named(fight, value)
        elif field == "position":
            if not re.fullmatch(r"[-−+]?\d{1,6}", value):
                raise Refusal(f"A position is a whole number of up to six digits, not {quoted(value)}.")
            fighter.position = int(value.replace("−", "-"))
        elif field == "owner":
            fighter.owner = _owner(value)
            value = str(fighter.owner or "the GM")
        fight.emit(FieldSet(before, field, value[:200]))
        if field not in OWN_FIELDS:
            _refit(fight, fighter, field, value)

    groups.each(fight, group, change)


def _owner(value: str) -> int | None:
    if fold(value) in ("gm", "the gm", "npc", "none", "nobody"):
        return None
    user = re.fullmatch(r"<@!?([0-9]{1,19})>|([0-9]{15,19})", value)
    if not user or not 0 < int(user[1] or user[2]) < 2**63:
        raise Refusal(f"{quoted(value)} is no owner. Type @ and pick a person from the list, or gm for an NPC.")
    return int(user[1] or user[2])


def _refit(fight: AnyFight, fighter: AnyFighter, field: str, value: str) -> None:
    system, before = fight.system, fighter.sheet
    fighter.sheet = with_field(system, before, field, value)
    system.refit(fight, fighter, before)
    old = system.pools_of(before)
    for name, new in system.pools_of(fighter.sheet).items():
        if new != old[name]:
            # A new maximum leaves the wounds as they were.
            change = new.current - old[name].current
            fighter.pools = {**fighter.pools, name: Pool(min(fighter.pools[name].current + change, new.max), new.max)}
            fight.change_pool(fighter, name, 0)
            system.settle(fight, fighter, name, change)
