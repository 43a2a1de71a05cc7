"""Who may see and command whom, and which fighters a typed name means."""

from rules.core.fight import AnyFight
from rules.core.names import fold, match
from rules.core.refusal import Refusal, quoted
from rules.core.state import AnyFighter
from rules.engine.commands import Caller, Who


def is_gm(fight: AnyFight, caller: Caller) -> bool:
    return caller.id in fight.encounter.gms


def require_gm(fight: AnyFight, caller: Caller, or_manager: bool = False) -> None:
    if not (is_gm(fight, caller) or (or_manager and caller.manages)):
        also = ", or someone with Manage Channels," if or_manager else ""
        raise Refusal(f"Only a GM of this fight{also} can do that. A GM can name another with /encounter gm.")


def sees_figures(fight: AnyFight, gm: bool) -> bool:
    """Whether NPCs' pools, and the odds that would betray them, are open to a GM or to a player."""
    return gm or fight.setting("npc-health") == "shown"


def require_open_figures(fight: AnyFight, caller: Caller, command: str) -> None:
    if not sees_figures(fight, is_gm(fight, caller)):
        raise Refusal(f"While npc-health is hidden, only a GM has {command}.")


def visible(fight: AnyFight, gm: bool) -> list[AnyFighter]:
    return [fighter for fighter in fight.fighters.values() if gm or not fighter.hidden]


def owned(fight: AnyFight, caller: Caller) -> list[AnyFighter]:
    """The caller's own fighters, which for a GM include the NPCs."""
    gm = is_gm(fight, caller)
    return [each for each in visible(fight, gm) if each.owner == caller.id or (gm and each.owner is None)]


def commanded(fight: AnyFight, caller: Caller) -> list[AnyFighter]:
    return visible(fight, True) if is_gm(fight, caller) else owned(fight, caller)


def find(fight: AnyFight, caller: Caller, who: Who) -> AnyFighter:
    known = visible(fight, is_gm(fight, caller))
    for fighter in known:
        if who == fighter.name or who == fighter.id:
            return fighter
    if isinstance(who, int):
        raise Refusal("That fighter has left the fight.")
    by_name = {fighter.name: fighter for fighter in known}
    return by_name[match(who, by_name, "fighter")]


def find_group(fight: AnyFight, caller: Caller, who: Who) -> list[AnyFighter]:
    """One fighter, or all of `Bandit*` or of a side. A fighter's exact name wins over both."""
    if isinstance(who, str):
        wanted = fold(who)
        if wanted.endswith("*") or any(fold(side) == wanted for side in fight.encounter.sides):
            known = visible(fight, is_gm(fight, caller))
            if exact := [fighter for fighter in known if fold(fighter.name) == wanted]:
                return exact
            if side := [fighter for fighter in known if fold(fighter.side) == wanted]:
                return side
            if wanted.endswith("*"):
                stem = wanted.rstrip("*")
                if group := [fighter for fighter in known if fold(fighter.name).startswith(stem)]:
                    return group
                raise Refusal(f"No fighter's name starts with {quoted(stem)}. /encounter status lists them all.")
    return [find(fight, caller, who)]


def find_commanded(fight: AnyFight, caller: Caller, who: Who) -> list[AnyFighter]:
    group = find_group(fight, caller, who)
    if is_gm(fight, caller):
        return group
    mine = [fighter for fighter in group if fighter.owner == caller.id]
    if mine:
        return mine
    raise Refusal(f"{group[0].name} is not yours to command. Only their owner or a GM can.")


def require_fighters(fight: AnyFight, caller: Caller) -> list[AnyFighter]:
    mine = owned(fight, caller)
    if mine:
        return mine
    if is_gm(fight, caller):
        raise Refusal("You have no fighter of your own here. Use /npc add, or name a player's with fighter:.")
    raise Refusal("You have no fighter in this fight. Bring one in with /join.")
