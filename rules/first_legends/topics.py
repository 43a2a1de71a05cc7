"""/rules topics drawn from the tables."""

from collections.abc import Iterator

from rules.core.book import Topic
from rules.first_legends.tables import ARMOURS, BARE_HANDS, CALLED_SHOT, LOCATIONS, WEAPONS, Location, Weapon


def topics() -> Iterator[Topic]:
    for weapon in WEAPONS.values():
        yield Topic(weapon.name, _weapon(weapon), "weapon")
    bare = f"Attack {BARE_HANDS.attack:+}. They serve a fighter who holds no weapon, and can't parry [R]."
    yield Topic(BARE_HANDS.name, bare, "weapon")
    armours = ", ".join(f"{name} {value}" for name, value in ARMOURS.items() if value)
    yield Topic("armour", f"Comes off the damage last. It is a number, or: {armours}. Leather and mail are [P].")
    chart = "\n".join(_location(place) for place in LOCATIONS.values())
    yield Topic(
        "location chart",
        f"With locations on, a d20 [R] adds to damage that got past the defence, before armour [P].\n{chart}\n"
        f"location: chooses one, at {CALLED_SHOT} to hit [R].",
    )


def _location(place: Location) -> str:
    rolls = f"{place.first}–{place.last}" if place.last > place.first else str(place.first)
    return f"{rolls}: {place.name} {place.damage:+}"


def _weapon(weapon: Weapon) -> str:
    uses = [f"{use} {bonus:+}" for use, bonus in weapon.uses.items()]
    grips = []
    if weapon.one_hand:
        grips.append(f"{weapon.one_hand} in one hand")
    if weapon.two_hands:
        grips.append(f"{weapon.two_hands} in two")
    lines = [
        f"Skill {weapon.skill}, {', '.join(uses)}.",
        f"Needs Strength {' or '.join(grips)}, and Coordination {weapon.coordination}.",
    ]
    if weapon.bases:
        time = "1 base" if weapon.bases == 1 else f"{weapon.bases} bases"
        lines.append(f"As a missile: {time}, range {weapon.short} m to {weapon.long} m.")
    if weapon.against_missiles:
        lines.append(f"{weapon.against_missiles:+} to parry a missile [P].")
    return "\n".join(lines)
