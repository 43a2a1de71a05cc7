"""The fight as a whole: opening it, its settings, surprise and GMs, and ending it."""

from collections.abc import Mapping

from rules.core import limits
from rules.core.dice import Dice
from rules.core.events import Entry
from rules.core.fight import AnyFight, Fight
from rules.core.names import checked_name, match
from rules.core.refusal import Refusal
from rules.core.settings import checked_value
from rules.core.state import AnyEncounter, Encounter
from rules.core.system import AnySystem
from rules.engine import access, roster
from rules.engine.commands import AddGm, Caller, End, SetOption, Surprise


def start(
    system: AnySystem,
    gm: int,
    name: str | None = None,
    distance: int = 0,
    defaults: Mapping[str, str] | None = None,
) -> tuple[AnyEncounter, Entry]:
    """Makes a new encounter, with the GM's default settings."""
    if not 0 <= distance <= limits.FIGURE:
        raise Refusal(f"distance lies between 0 and {limits.FIGURE:,}.")
    encounter: AnyEncounter = Encounter(
        system=system.key,
        name=checked_name(name) if name else "The fight",
        gms=(gm,),
        distance=distance,
        settings={key: (defaults or {}).get(key, setting.default) for key, setting in system.settings.items()},
        table=system.table_type(),
    )
    fight = Fight(system, encounter)
    fight.did(None, "started", thing=encounter.name)
    for key, value in encounter.settings.items():
        if value != system.settings[key].default:
            fight.did(None, "setting", thing=f"{key} {value}")
    return encounter, tuple(fight.events)


def carry(system: AnySystem, encounter: AnyEncounter, last: AnyEncounter | None) -> tuple[AnyEncounter, Entry]:
    """Bring the last fight's player characters into a new one, as they were left."""
    if last is None:
        raise Refusal("This channel has had no fight to carry anyone from. Start without carry.")
    if last.system != system.key:
        raise Refusal(f"The last fight here was {last.system}, so its fighters can't be carried into {system.key}.")
    fight = Fight(system, encounter.copy(), Dice())
    fleeting = {condition.name for condition in system.book.conditions if condition.fleeting}
    for old in last.fighters.values():
        if old.owner is not None:
            new = roster.enlist(fight, old.sheet, old.name, old.side, old.owner)
            new.pools, new.defence, new.autopilot, new.hidden = old.pools, old.defence, old.autopilot, old.hidden
            new.conditions = {name: left for name, left in old.conditions.items() if name not in fleeting}
            new.stance = system.new_stance(old.sheet, old.stance)
            roster.announce(fight, new)
    return fight.encounter, tuple(fight.events)


def chosen_setting(system: AnySystem, command: SetOption) -> tuple[str, str]:
    option = match(command.option, system.settings, f"setting of {system.title}")
    return option, checked_value(system.settings[option], command.value)


def set_option(fight: AnyFight, caller: Caller, command: SetOption) -> None:
    access.require_gm(fight, caller)
    option, value = chosen_setting(fight.system, command)
    fight.encounter.settings = {**fight.encounter.settings, option: value}
    fight.did(None, "setting", thing=f"{option} {value}")


def surprise(fight: AnyFight, caller: Caller, command: Surprise) -> None:
    access.require_gm(fight, caller)
    system = fight.system
    if fight.encounter.round:
        raise Refusal(f"Surprise is set before {system.round_name} 1, and the fight has begun.")
    if command.check and not system.surprise_check:
        raise Refusal(f"{system.title} has no roll for surprise. Leave check out.")
    side = match(command.side, fight.standing_sides(), "side")
    victims = [fighter for fighter in fight.all_standing() if fighter.side == side]
    if all("surprised" in fighter.conditions for fighter in victims):
        raise Refusal(f"The side {side} is surprised already.")
    system.surprise(fight, victims, command.check)


def add_gm(fight: AnyFight, caller: Caller, command: AddGm) -> None:
    access.require_gm(fight, caller, or_manager=True)
    gms = fight.encounter.gms
    if command.user in gms:
        raise Refusal(f"{command.name} is a GM of this fight already.")
    if len(gms) >= limits.GMS:
        raise Refusal(f"A fight has at most {limits.GMS} GMs.")
    fight.encounter.gms = (*gms, command.user)
    fight.did(None, "gm", thing=command.name)


def end(fight: AnyFight, caller: Caller, command: End) -> None:
    access.require_gm(fight, caller, or_manager=True)
    encounter = fight.encounter
    encounter.ended, encounter.in_round, encounter.pending, encounter.applicants = True, False, (), ()
    fight.did(None, "ended")
