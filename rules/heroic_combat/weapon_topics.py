"""/rules topics for weapons. The game has no table of them, so the ready-made sheets serve as examples."""

from collections.abc import Iterator

from rules.core.book import Topic
from rules.core.system import AnySystem
from rules.heroic_combat.sheet import Sheet, Weapon
from rules.sheets.character import ready_made

_FROM_THE_SHEET = (
    "This game has no weapon table: a weapon's skill, damage and reach or range come from its wielder's sheet, "
    "with a line for each way to use it."
)


def weapon_topics(system: AnySystem) -> Iterator[Topic]:
    examples: dict[str, list[str]] = {}
    for wielder, character in ready_made(system).items():
        assert isinstance(character.sheet, Sheet)
        for weapon in character.sheet.entries:
            examples.setdefault(weapon.name.lower(), []).append(_example(wielder, weapon))
    yield Topic("weapon lines", f"{_FROM_THE_SHEET} Any weapon can be written so.", aliases=("weapon",))
    for name, lines in examples.items():
        yield Topic(name, "\n".join([f"{_FROM_THE_SHEET} On the ready-made sheets [H]:", *lines]), "weapon")


def _example(wielder: str, weapon: Weapon) -> str:
    usage = f", {weapon.usage}" if weapon.usage else ""
    carries = f"Acc {weapon.acc}, range {weapon.range}" if weapon.range else f"reach {weapon.reach}"
    return f"{wielder}{usage}: skill {weapon.skill}, {weapon.damage}, {carries}"
