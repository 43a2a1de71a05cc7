"""What runs out: an ability's uses, and ammunition.

A fighter counts what is spent, and the sheet says how much. What they were given comes on top, and is spent first.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from rules.core import limits
from rules.core.effects import Ability
from rules.core.fight import AnyFight
from rules.core.names import fold
from rules.core.refusal import Refusal
from rules.core.state import AnyFighter
from rules.core.words import vocab

FEW_SHOTS = 5  # from here down, each shot says what is left


class Counter(NamedTuple):
    name: str
    left: int
    most: int


def left(fighter: AnyFighter) -> list[Counter]:
    found = [
        (ability.name, uses_left(fighter, ability) or 0, ability.uses)
        for ability in fighter.abilities
        if ability.uses is not None
    ]
    found += [(key, shots_left(fighter, key) or 0, most) for key, most in fighter.sheet.ammunition.items()]
    return [Counter(name, count, max(count, most)) for name, count, most in found]


def carried(fighter: AnyFighter, name: str) -> int:
    if not fighter.carried:
        return 0
    wanted = fold(name)
    return sum(count for key, count in fighter.carried.items() if fold(key) == wanted)


def take_carried(fighter: AnyFighter, name: str, count: int) -> int:
    """Takes up to that many, and returns how many are still to be found."""
    key = next((key for key in fighter.carried if fold(key) == fold(name)), None)
    if key is None:
        return count
    stock = dict(fighter.carried)
    taken = min(count, stock[key])
    stock[key] -= taken
    if not stock[key]:
        del stock[key]
    fighter.carried = stock
    return count - taken


def uses_left(fighter: AnyFighter, ability: Ability) -> int | None:
    """None if it never runs out."""
    if ability.uses is None:
        return None
    own = max(0, ability.uses - fighter.used.get(ability.name, 0))
    return own if ability.renews else own + carried(fighter, ability.name)


def spend_use(fighter: AnyFighter, ability: Ability, count: int = 1) -> None:
    if ability.is_item:
        count = take_carried(fighter, ability.name, count)
    if count and ability.uses is not None:
        fighter.used = {**fighter.used, ability.name: fighter.used.get(ability.name, 0) + count}


def renew(fighter: AnyFighter) -> None:
    """A night's rest brings back the uses of abilities that renew."""
    renewing = {ability.name for ability in fighter.sheet.abilities if ability.renews}
    fighter.used = {name: spent for name, spent in fighter.used.items() if name not in renewing}


def shots_left(fighter: AnyFighter, weapon: str) -> int | None:
    """None if the sheet lists no ammunition for that weapon, which then never runs out."""
    stock: Mapping[str, int] = fighter.sheet.ammunition
    if not stock or fold(weapon) not in stock:
        return None
    return max(0, stock[fold(weapon)] - fighter.fired.get(fold(weapon), 0)) + carried(fighter, weapon)


def out_of_shots(fighter: AnyFighter) -> tuple[str, ...]:
    """The weapons that have no ammunition left."""
    empty: tuple[str, ...] = ()
    for weapon, stock in fighter.sheet.ammunition.items():
        if fighter.fired.get(weapon, 0) >= stock and shots_left(fighter, weapon) == 0:
            empty += (weapon,)
    return empty


def require_shots(fighter: AnyFighter, weapon: str, shots: int = 1) -> None:
    stock = shots_left(fighter, weapon)
    if stock == 0:
        raise Refusal(
            "{fighter} has no ammunition left for the {weapon}. /ready another weapon.",
            fighter=fighter.name,
            weapon=vocab(weapon),
        )
    if stock is not None and stock < shots:
        raise Refusal(
            "{fighter}'s {weapon} has ammunition for only {shots}. Ask for no more shots than that.",
            fighter=fighter.name,
            weapon=vocab(weapon),
            shots=stock,
        )


def spend_shots(fighter: AnyFighter, weapon: str, shots: int = 1) -> None:
    if shots_left(fighter, weapon) is not None:
        shots = take_carried(fighter, weapon, shots)
        fighter.fired = {**fighter.fired, fold(weapon): fighter.fired.get(fold(weapon), 0) + shots}


def shoot(fight: AnyFight, fighter: AnyFighter, weapon: str, shots: int = 1) -> None:
    stock = shots_left(fighter, weapon)
    if stock is None:
        return
    spend_shots(fighter, weapon, shots)
    if stock - shots <= FEW_SHOTS:
        fight.did(fighter, "few-shots" if stock > shots else "last-shot", thing=weapon, amount=stock - shots)


def set_left(fighter: AnyFighter, counter: Counter, count: int) -> None:
    """Leave the fighter with that many. More than the sheet has raises the sheet's figure.

    A party member carries the further items instead, since those outlast their sheet.
    """
    sheet = fighter.sheet
    listed = next((each for each in sheet.abilities if each.name == counter.name and each.uses is not None), None)
    take_carried(fighter, counter.name, counter.left)
    if fighter.member is not None and (listed is None or listed.is_item):
        on_the_sheet = (listed.uses or 0) if listed else sheet.ammunition.get(counter.name, 0)
        if count > on_the_sheet:
            fighter.carried = {**fighter.carried, counter.name: count - on_the_sheet}
            count = on_the_sheet
    if listed:
        most = max(listed.uses or 0, count)
        abilities = [replace(each, uses=most) if each.name == counter.name else each for each in sheet.abilities]
        fighter.sheet = replace(sheet, abilities=tuple(abilities))
        fighter.used = {**fighter.used, counter.name: most - count}
    elif counter.name in sheet.ammunition:
        most = max(sheet.ammunition[counter.name], count)
        fighter.sheet = replace(sheet, ammunition={**sheet.ammunition, counter.name: most})
        fighter.fired = {**fighter.fired, counter.name: most - count}
    elif count:
        fighter.carried = {**fighter.carried, counter.name: count}


def follow_sheet(fighter: AnyFighter) -> None:
    """After an edit, what was spent stays spent: under a new spelling, and should something be put back later."""
    fighter.used = _respelled(fighter.used, [ability.name for ability in fighter.sheet.abilities])
    fighter.fired = _respelled(fighter.fired, fighter.sheet.ammunition)


def _respelled(spent: Mapping[str, int], names: Iterable[str]) -> dict[str, int]:
    spellings = {fold(name): name for name in names}
    dropped = [(name, count) for name, count in spent.items() if fold(name) not in spellings]
    listed = {spellings[fold(name)]: count for name, count in spent.items() if fold(name) in spellings}
    return dict(dropped[-limits.ITEMS :]) | listed
