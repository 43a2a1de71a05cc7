"""/rules topics drawn from the tables."""

from collections.abc import Iterator

from rules.core.book import Topic
from rules.dawn_of_legends.tables import ARMOURS, LOCATIONS, MANEUVERS, WEAPONS, Location, Maneuver, Weapon


def topics() -> Iterator[Topic]:
    for maneuver in MANEUVERS.values():
        yield Topic(maneuver.name, _maneuver(maneuver), "maneuver")
    for weapon in WEAPONS.values():
        yield Topic(weapon.name, _weapon(weapon), "weapon")
    worn = [armour for armour in ARMOURS.values() if armour.value]
    for armour in worn:
        text = f"Armour {armour.value}{_mark(armour.house)}. Named alone on a sheet, it covers the whole body [R]."
        yield Topic(armour.name, text, "armour")
    yield Topic(
        "armour",
        "Comes off the damage before the location's multiplier. A name or a number covers the whole body [R]; a table "
        "gives it by location, with torso for shoulder to vitals.\n"
        + ", ".join(f"{armour.name} {armour.value}{_mark(armour.house)}" for armour in worn),
    )
    yield Topic(
        "location chart",
        "location: chooses a spot at its modifier. Otherwise a hit is to the chest at no modifier [R], or to where "
        "3d6 says when locations is random. The multiplier applies after armour, and halves round up.\n"
        + "\n".join(map(_row, LOCATIONS.values())),
    )


def _mark(house: bool) -> str:
    return " [H]" if house else ""


def _signed(figure: int) -> str:
    return f"{figure:+}".replace("-", "−")


def _row(place: Location) -> str:
    rolls = f"{place.first}–{place.last}" if place.last > place.first else place.first
    multiplier = f"{place.multiplier:g}".replace("0.5", "½").replace(".5", "½")
    return f"{rolls}: {place.name}, {_signed(place.av)} AV, × {multiplier}"


def _maneuver(maneuver: Maneuver) -> str:
    figures = (("{} AV", maneuver.av), ("{} DV", maneuver.dv), ("{}d6", maneuver.dice))
    parts = [form.format(_signed(figure)) for form, figure in figures if figure]
    if maneuver.location:
        parts.append(f"always at the {'neck' if maneuver.effect == 'choke' else maneuver.location}")
    return f"{', '.join(parts) or 'No modifier'}.\n{maneuver.text}"


def _weapon(weapon: Weapon) -> str:
    figures = (
        f"Skill {weapon.skill}, WA {_signed(weapon.wa)}, DC {weapon.dc}, STR minimum {weapon.minimum}, "
        f"initiative {_signed(weapon.initiative)}{_mark(weapon.house)}."
    )
    size = f"range {weapon.range} m" if weapon.range else f"{weapon.length} length"
    return f"{figures}\n{'Two hands' if weapon.hands > 1 else 'One hand'}, {size} [H]."
