"""Who may see and command whom, and which fighters a typed name means."""

import re
from collections.abc import Sequence

from rules.core import limits
from rules.core.fight import AnyFight
from rules.core.names import candidates, fold, in_english, in_translation, match_own
from rules.core.numbering import numbered
from rules.core.refusal import Refusal, quoted
from rules.core.state import AnyFighter
from rules.core.words import N_, listed, msgn, slash
from rules.engine.commands import Caller, Who

_NUMBERS = re.compile(r"[0-9]{1,4}(?: ?[-–—−] ?[0-9]{1,4})?")
_AFTER_A_NAME = " 0123456789-–—−*"
_RANGE = re.compile(r"(?P<stem>.*?[^0-9\s]) ?(?P<first>[0-9]{1,4}) ?[-–—−] ?(?P<last>[0-9]{1,4})")


class Away(Refusal):
    """A command between fights is meant for members who are in an open fight."""

    def __init__(self, names: Sequence[str] = ()) -> None:
        self.names = names
        super().__init__(
            msgn(
                "{members} is in an open fight. Do that there, or wait for its /encounter end.",
                "{members} are in an open fight. Do that there, or wait for its /encounter end.",
                len(names),
                members=listed(names),
            )
        )


def player_of(fighter: AnyFighter) -> int | None:
    """Their owner, or whoever brought a saved character that the GM now plays."""
    if fighter.owner is None and fighter.link:
        return fighter.link.owner
    return fighter.owner


def is_gm(fight: AnyFight, caller: Caller) -> bool:
    return caller.id in fight.encounter.gms


def require_may_enter_dice(fight: AnyFight, caller: Caller) -> None:
    allowed = fight.setting("entered-dice")
    if allowed == "off":
        raise Refusal("In this fight the bot rolls all dice (entered-dice is off). Leave dice out.")
    if allowed == "gm" and not is_gm(fight, caller):
        raise Refusal("In this fight only a GM may enter dice (entered-dice is gm). Leave dice out and the bot rolls.")


def require_gm(fight: AnyFight, caller: Caller, or_manager: bool = False) -> None:
    if is_gm(fight, caller) or (or_manager and caller.manages):
        return
    if fight.encounter.between_fights:
        raise Refusal("Only a GM of {party} can do that.", party=fight.encounter.name)
    if or_manager:
        raise Refusal(
            "Only a GM of this fight, or someone with Manage Channels, can do that. "
            "A GM can name another with /encounter gm."
        )
    raise Refusal("Only a GM of this fight can do that. A GM can name another with /encounter gm.")


def sees_figures(fight: AnyFight, gm: bool) -> bool:
    """Whether NPCs' pools, and the odds that would betray them, are open to a GM or to a player."""
    return gm or fight.setting("npc-health") == "shown"


def require_open_figures(fight: AnyFight, caller: Caller, command: str) -> None:
    if not sees_figures(fight, is_gm(fight, caller)):
        raise Refusal("While npc-health is hidden, only a GM has {command}.", command=slash(command))


def visible(fight: AnyFight, gm: bool) -> list[AnyFighter]:
    return [fighter for fighter in fight.fighters.values() if gm or not fighter.hidden]


def owned(fight: AnyFight, caller: Caller) -> list[AnyFighter]:
    """The caller's own fighters, which for a GM include the NPCs."""
    gm = is_gm(fight, caller)
    own = [each for each in visible(fight, gm) if each.owner == caller.id or (gm and each.owner is None)]
    if fight.encounter.away:
        return [each for each in own if each.id not in fight.encounter.away]
    return own


def commanded(fight: AnyFight, caller: Caller) -> list[AnyFighter]:
    return visible(fight, True) if is_gm(fight, caller) else owned(fight, caller)


def _at_hand(fight: AnyFight, group: list[AnyFighter]) -> list[AnyFighter]:
    """Between fights, members who are in an open fight are left out, and named. Refuses if that leaves nobody."""
    away = fight.encounter.away
    if not away:
        return group
    if all(member.id in away for member in group):
        raise Away([member.name for member in group])
    for member in group:
        if member.id in away:
            fight.did(member, "left-out")
    return [member for member in group if member.id not in away]


def find(fight: AnyFight, caller: Caller, who: Who) -> AnyFighter:
    return _at_hand(fight, [_find(fight, caller, who)])[0]


def _find(fight: AnyFight, caller: Caller, who: Who) -> AnyFighter:
    known = visible(fight, is_gm(fight, caller))
    for fighter in known:
        if who == fighter.name or who == fighter.id:
            return fighter
    if isinstance(who, int):
        raise Refusal("That fighter has left the fight.")
    by_name = {fighter.name: fighter for fighter in known}
    return by_name[match_own(_as_named(who, known), by_name, N_("fighter"))]


def _as_named(typed: str, known: list[AnyFighter]) -> str:
    """A ready-made fighter joins under their name in the fight's language, and answers to the English one too."""
    stem = typed[:200].rstrip(_AFTER_A_NAME)
    return in_translation(stem, (numbered(fighter.name)[0] for fighter in known)) + typed.removeprefix(stem)


def find_group(fight: AnyFight, caller: Caller, who: Who) -> list[AnyFighter]:
    """One fighter, a side, `Bandit*`, a range such as `Skeleton 1-4`, or a list of these. An exact name wins."""
    if not fight.encounter.between_fights:
        return _group(fight, caller, who, "/encounter status")
    if not fight.fighters:
        raise Refusal("{party} has no members yet. Players enter it with /join.", party=fight.encounter.name)
    return _at_hand(fight, _group(fight, caller, who, "/party show"))


def _group(fight: AnyFight, caller: Caller, who: Who, listed_by: str) -> list[AnyFighter]:
    """`listed_by` is the command to which a refusal points."""
    if isinstance(who, int):
        return [_find(fight, caller, who)]
    known = visible(fight, is_gm(fight, caller))
    for fighter in known:
        if fighter.name == who:
            return [fighter]
    items = _items(who, known)
    if len(items) < 2:
        return _members(fight, caller, known, items[0] if items else who, listed_by)
    if len(items) > limits.FIGHTERS:
        raise Refusal("A list names at most {most} fighters.", most=limits.FIGHTERS)
    group: dict[int, AnyFighter] = {}
    stem = ""
    for item in items:
        # In "Skeleton 1, 3" the bare number is another Skeleton.
        if stem and _NUMBERS.fullmatch(item):
            item = f"{stem} {item}"
        members = _members(fight, caller, known, item, listed_by)
        group |= {fighter.id: fighter for fighter in members}
        stem, _ = numbered(members[-1].name)
    return list(group.values())


def _items(typed: str, known: list[AnyFighter]) -> list[str]:
    """The parts of a list. A comma that is part of a name, as in "Orc, Warrior 1-2", parts nothing."""
    if "," not in typed or candidates(typed, (fighter.name for fighter in known)):
        return [typed]
    parts = [part.strip() for part in typed.split(",") if part.strip()]
    names = {name for fighter in known for name in (numbered(fighter.name)[0], fighter.side) if "," in name}
    if not names or len(parts) > limits.FIGHTERS * limits.NAME:
        return parts
    spellings = {fold(", ".join(map(str.strip, name.split(",")))): name for name in names}
    lengths = sorted({name.count(",") + 1 for name in names}, reverse=True)
    items = []
    while parts:
        item, used = parts[0], 1
        for length in lengths:
            together = ", ".join(parts[:length])[:200]
            stem = together.rstrip(_AFTER_A_NAME)
            if fold(stem) in spellings:
                item, used = spellings[fold(stem)] + together.removeprefix(stem), length
                break
        items.append(item)
        del parts[:used]
    return items


def _members(fight: AnyFight, caller: Caller, known: list[AnyFighter], typed: str, listed_by: str) -> list[AnyFighter]:
    wanted = fold(typed)
    side = fold(in_english(typed, {fighter.side for fighter in known}))
    group = [fighter for fighter in known if fold(fighter.name) == wanted]
    group = group or [fighter for fighter in known if fold(fighter.side) == side]
    if group:
        return group
    typed = _as_named(typed, known)
    if wanted.endswith("*"):
        start = fold(typed).rstrip("*")
        group = [fighter for fighter in known if fold(fighter.name).startswith(start)]
        if not group:
            raise Refusal(
                "No fighter's name starts with {start}. {command} lists them all.",
                start=quoted(start),
                command=slash(listed_by),
            )
        return group
    span = _RANGE.fullmatch(typed.strip()[:200])
    if span and not candidates(typed, (fighter.name for fighter in known)):
        first, last = sorted((int(span["first"]), int(span["last"])))
        return _in_range(known, span["stem"], first, last, listed_by)
    return [_find(fight, caller, typed)]


def _in_range(known: list[AnyFighter], typed: str, first: int, last: int, listed_by: str) -> list[AnyFighter]:
    names = {fighter.id: numbered(fighter.name) for fighter in known}
    stem = match_own(typed, {fold(stem): stem for stem, _ in names.values()}.values(), N_("fighter"))
    group = [each for each in known if fold(names[each.id][0]) == fold(stem) and first <= names[each.id][1] <= last]
    if not group:
        raise Refusal(
            "There is no {name} numbered {first} to {last}. {command} lists them all.",
            name=stem,
            first=first,
            last=last,
            command=slash(listed_by),
        )
    return group


def find_commanded(fight: AnyFight, caller: Caller, who: Who) -> list[AnyFighter]:
    group = find_group(fight, caller, who)
    if is_gm(fight, caller):
        return group
    mine = [fighter for fighter in group if fighter.owner == caller.id]
    if mine:
        return mine
    raise Refusal("{fighter} is not yours to command. Only their owner or a GM can.", fighter=group[0].name)


def require_fighters(fight: AnyFight, caller: Caller) -> list[AnyFighter]:
    mine = owned(fight, caller)
    if mine:
        return mine
    if fight.encounter.between_fights:
        away = [each.name for each in fight.fighters.values() if each.owner == caller.id]
        if away:
            raise Away(away)
        raise Refusal(
            "You have no member in {party}. /join enters one, and its GM can name one with fighter:.",
            party=fight.encounter.name,
        )
    if is_gm(fight, caller):
        raise Refusal("You have no fighter of your own here. Use /npc add, or name a player's with fighter:.")
    raise Refusal("You have no fighter in this fight. Bring one in with /join.")
