"""/rules topics drawn from the tables."""

from collections.abc import Iterator

from rules.core.book import Topic
from rules.first_legends.tables import ARMOURS, BARE_HANDS, CALLED_SHOT, LOCATIONS, WEAPONS, Weapon


def topics() -> Iterator[Topic]:
    for weapon in WEAPONS.values():
        yield Topic(weapon.name, _weapon(weapon), "weapon")
    bare = f"Attack {BARE_HANDS.attack:+}. They serve a fighter who holds no weapon, and can't parry [R]."
    yield Topic(BARE_HANDS.name, bare, "weapon")
    armours = ", ".join(f"{name} {value}" for name, value in ARMOURS.items() if value)
    yield Topic("armour", f"Comes off the damage last. It is a number, or: {armours}. Leather and mail are [P].")
    chart = "\n".join(
        f"{place.first}{f'–{place.last}' if place.last > place.first else ''}: {place.name} {place.damage:+}"
        for place in LOCATIONS.values()
    )
    yield Topic(
        "location chart",
        f"With locations on, a d20 [R] adds to damage that got past the defence, before armour [P].\n{chart}\n"
        f"location: chooses one, at {CALLED_SHOT} to hit [R].",
    )


def _weapon(weapon: Weapon) -> str:
    uses = [
        f"{use} {bonus:+}" for use, bonus in (("attack", weapon.attack), ("parry", weapon.parry)) if bonus is not None
    ]
    grips = [
        f"{need} {grip}" for need, grip in ((weapon.one_hand, "in one hand"), (weapon.two_hands, "in two")) if need
    ]
    text = f"Skill {weapon.skill}, {', '.join(uses)}.\nNeeds Strength {' or '.join(grips)}"
    text += f", and Coordination {weapon.coordination}."
    if weapon.bases:
        text += (
            f"\nAs a missile: {weapon.bases} base{'s' * (weapon.bases > 1)}, range {weapon.short} m to {weapon.long} m."
        )
    if weapon.against_missiles:
        text += f"\n{weapon.against_missiles:+} to parry a missile [P]."
    return text
