"""Fighters coming and going: their names, numbers and sides."""

import re

from rules.core import distance, limits
from rules.core.events import Did, Joined, Ref
from rules.core.fight import AnyFight
from rules.core.names import checked_name, fold, shortened
from rules.core.refusal import Refusal
from rules.core.state import DRAW, AnyFighter, Applicant, Fighter, Sheet
from rules.engine import access, groups
from rules.engine.commands import AddNpc, Admit, Caller, Join, Remove, Reveal
from rules.sheets.character import Character


def add_npc(fight: AnyFight, caller: Caller, command: AddNpc) -> None:
    access.require_gm(fight, caller)
    if command.count < 1:
        raise Refusal("count is at least 1.")
    sheet = _sheet_for(fight, command.character)
    _require_room(fight, command.count)
    typed = command.name is not None
    for name in _names(fight, checked_name(command.name or sheet.name), command.count, shorten=not typed):
        fighter = enlist(fight, sheet, name, command.side or "enemies", None)
        fighter.defence, fighter.autopilot, fighter.hidden = command.defence, command.autopilot, command.hidden
        announce(fight, fighter)


def join(fight: AnyFight, caller: Caller, command: Join) -> None:
    sheet, side = _sheet_for(fight, command.character), checked_side(command.side or "party")
    require_place(fight, caller)
    if access.is_gm(fight, caller) or fight.encounter.round == 0:
        _seat(fight, sheet, side, caller.id)
        return
    # Asking again replaces the first request, and brings its buttons back into view.
    others = tuple(each for each in fight.encounter.applicants if each.owner != caller.id)
    if len(others) >= limits.APPLICANTS:
        raise Refusal(f"{limits.APPLICANTS} latecomers wait for the GM already. Ask again when one has been answered.")
    fight.encounter.applicants = (*others, Applicant(fight.next_id(), caller.id, side, sheet))
    fight.emit(Did(Ref(sheet.name), "applies"))


def require_place(fight: AnyFight, caller: Caller) -> None:
    """Refuse someone who can't /join, whatever their character."""
    if not access.is_gm(fight, caller):
        _require_no_fighter(fight, caller.id)
    _require_room(fight, 1)


def admit(fight: AnyFight, caller: Caller, command: Admit) -> None:
    access.require_gm(fight, caller)
    applicants = fight.encounter.applicants
    applicant = next((each for each in applicants if each.id == command.applicant), None)
    if applicant is None:
        raise Refusal("That request to join has been answered already.")
    fight.encounter.applicants = tuple(each for each in applicants if each is not applicant)
    if not command.welcome:
        fight.emit(Did(Ref(applicant.sheet.name), "turned-away"))
        return
    _require_no_fighter(fight, applicant.owner)
    _require_room(fight, 1)
    _seat(fight, applicant.sheet, applicant.side, applicant.owner)


def remove(fight: AnyFight, caller: Caller, command: Remove) -> None:
    access.require_gm(fight, caller)
    for fighter in access.find_group(fight, caller, command.name):
        fight.did(fighter, "removed")
        for pending in fight.encounter.pending:
            if fighter.id in (pending.attacker, pending.target):
                fight.drop(pending)
                fight.did(fight.fighters[pending.target], "called-off")
        del fight.fighters[fighter.id]


def reveal(fight: AnyFight, caller: Caller, command: Reveal) -> None:
    access.require_gm(fight, caller)

    def show(fighter: AnyFighter) -> None:
        if not fighter.hidden:
            raise Refusal(f"{fighter.name} is not hidden.")
        fight.reveal(fighter)

    groups.each(fight, access.find_group(fight, caller, command.name), show)


def checked_side(typed: str) -> str:
    name = checked_name(typed, "side's name")
    if fold(name) == DRAW:
        raise Refusal("A side can't be called draw: that is the word for a fight that nobody wins.")
    return name


def side_named(fight: AnyFight, typed: str) -> str:
    """The side of that name, which is founded if it is new."""
    name, sides = checked_side(typed), fight.encounter.sides
    known = next((side for side in sides if fold(side) == fold(name)), None)
    if known is None:
        needed = {fight.encounter.winner, *sides[:1], *(fighter.side for fighter in fight.fighters.values())}
        fight.encounter.sides = (*(side for side in sides if side in needed), name)
    return known or name


def rename(fight: AnyFight, fighter: AnyFighter, typed: str) -> None:
    name = checked_name(typed)
    if any(fold(other.name) == fold(name) for other in fight.fighters.values() if other is not fighter):
        raise Refusal(f"There is a {name} in the fight already. Choose another name.")
    fighter.name = name
    _note_number(fight, name)


def enlist(fight: AnyFight, sheet: Sheet, name: str, side: str, owner: int | None) -> AnyFighter:
    side = side_named(fight, side)
    fighter = Fighter(
        id=fight.next_id(),
        name=name,
        side=side,
        owner=owner,
        position=distance.starting_spot(fight.encounter, side),
        pools=fight.system.pools_of(sheet),
        sheet=sheet,
        stance=fight.system.new_stance(sheet, None),
    )
    fight.fighters[fighter.id] = fighter
    _note_number(fight, name)
    return fighter


def announce(fight: AnyFight, fighter: AnyFighter) -> None:
    pools = tuple((name, pool.current, pool.max) for name, pool in fighter.pools.items())
    figures = () if fighter.owner is None else tuple(fight.system.figures(fighter.sheet))
    fight.emit(Joined(fight.ref(fighter), fighter.side, pools, figures))
    fight.system.enter(fight, fighter)


def _seat(fight: AnyFight, sheet: Sheet, side: str, owner: int) -> None:
    # A character who comes back is the same person, not another of that name.
    taken = any(fold(other.name) == fold(sheet.name) for other in fight.fighters.values())
    (name,) = _names(fight, sheet.name, 1, shorten=True) if taken else (sheet.name,)
    announce(fight, enlist(fight, sheet, name, side, owner))


def _sheet_for(fight: AnyFight, character: Character) -> Sheet:
    if character.system is not fight.system:
        raise Refusal(
            f"{character.sheet.name} is a {character.system.title} sheet, and this fight is {fight.system.title}."
        )
    return character.sheet


def _require_room(fight: AnyFight, count: int) -> None:
    if len(fight.fighters) + count > limits.FIGHTERS:
        raise Refusal(f"A fight holds at most {limits.FIGHTERS} fighters. The GM can make room with /fighter remove.")


def _require_no_fighter(fight: AnyFight, user: int) -> None:
    for fighter in access.visible(fight, gm=False):
        if fighter.owner == user:
            raise Refusal(
                f"A player has one fighter, and {fighter.name} is in already. The GM can /fighter remove them."
            )


def _stem(name: str) -> tuple[str, int]:
    """ "Bandit 3" is the third Bandit, and a lone "Bandit" the first."""
    numbered = re.fullmatch(r"(.+) ([1-9][0-9]{0,3})", name)
    return (numbered[1], int(numbered[2])) if numbered else (name, 1)


def _note_number(fight: AnyFight, name: str) -> None:
    stem, number = _stem(name)
    numbers = fight.encounter.numbers
    fight.encounter.numbers = {**numbers, fold(stem): max(number, numbers.get(fold(stem), 0))}


def _names(fight: AnyFight, name: str, count: int, shorten: bool) -> list[str]:
    taken = {fold(fighter.name) for fighter in fight.fighters.values()}
    stem, _ = _stem(name)
    last = fight.encounter.numbers.get(fold(stem), 0)
    if count == 1 and fold(name) not in taken and (stem != name or not last):
        return [name]
    if shorten:
        stem = shortened(stem, limits.NAME - len(f" {last + count}"))
        last = max(last, fight.encounter.numbers.get(fold(stem), 0))
    names: list[str] = []
    while len(names) < count:
        last += 1
        numbered = checked_name(f"{stem} {last}")
        if fold(numbered) not in taken:
            names.append(numbered)
    return names
