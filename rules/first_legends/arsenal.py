"""What each of a fighter's weapons can do to one enemy, by the exact odds."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from rules.core.planning import sparring
from rules.core.planning.caches import by_sheets
from rules.core.planning.sparring import Look, Scene
from rules.core.refusal import Refusal
from rules.core.state import Intent
from rules.first_legends import odds
from rules.first_legends.sheet import Arm
from rules.first_legends.state import Fight, Fighter
from rules.first_legends.tables import LOCATIONS

UNGUARDED = 0.45  # what shooting is still worth in the melee, where it leaves no defence and is easily spoilt
_WORTH_CALLING = [place.name for place in LOCATIONS.values() if place.damage > 0]


class Way(Struct, frozen=True):
    """An attack with one weapon, and the damage to expect of it."""

    arm: Arm
    in_hand: bool
    damage: float = 0
    location: str | None = None
    maneuver: str | None = None
    at_best: float = 0  # a missile's damage within its short range

    @property
    def thrown(self) -> bool:
        return self.maneuver == "throw" or self.arm.weapon.skill == "javelin"

    @property
    def point_blank(self) -> float:
        """What a missile does in a base, with the enemy in reach."""
        return 0 if self.thrown else UNGUARDED * self.at_best / self.arm.weapon.bases


class Arsenal(Struct, frozen=True):
    best: Way | None  # in the melee
    held: Way | None  # the best of those in hand
    weapon: str | None  # its name, if a plain /attack would take another
    missiles: tuple[tuple[Way, Way], ...]  # each within its short range and beyond, the quickest to hurt first
    shoots_in_melee: bool  # a missile beats every other weapon even there
    shields: tuple[str, ...]  # those that could be taken up beside what is held
    harm: float

    @property
    def melee(self) -> float:
        return self.best.damage if self.best else 0

    def at_range(self, gap: int) -> Iterator[Way]:
        """The missiles that would hurt from that far, or from the end of their range."""
        for short, long in self.missiles:
            way = short if gap <= short.arm.weapon.short else long
            if way.damage:
                yield way


@by_sheets()
def between(scene: Scene, attacker: Look, target: Look) -> Arsenal:
    """The attacker's look counts weapons that lie out of reach as broken."""
    fight, fighter, other = sparring.stage(scene, attacker, target)
    other.stance.answered = True  # a dodge would cost them the base, so the odds should not count on one
    held = [fighter.sheet.arms[slot] for slot in fighter.stance.held]
    stowed = [arm for arm in fighter.sheet.arms if arm.slot not in (*fighter.stance.held, *fighter.stance.broken)]
    # Of several copies of a weapon, one in hand stands for all.
    arms = list({arm.weapon.name: arm for arm in (*stowed, *held) if not arm.weapon.shield}.values())
    weapons_held = [arm for arm in held if not arm.weapon.shield]

    melee = [_way(fight, fighter, other, arm, arm in held, 0) for arm in arms if not arm.weapon.missile_only]
    if not weapons_held:
        melee.append(_way(fight, fighter, other, fighter.sheet.bare_hands, True, 0))
    melee = sorted((way for way in melee if way.damage), key=lambda way: (-way.damage, not way.in_hand))
    best, best_held = next(iter(melee), None), next((way for way in melee if way.in_hand), None)
    plain = best_held is None or best_held.arm.slot < 0 or best_held.arm is held[0]

    # The best melee weapon is not thrown away, unless there is another like it.
    if best and sum(arm.weapon is best.arm.weapon for arm in (*held, *stowed)) == 1:
        arms = [arm for arm in arms if arm is not best.arm]
    missiles = _missiles(fight, fighter, other, arms, held)
    melee_harm = best.damage if best else 0.0
    return Arsenal(
        best,
        best_held,
        best_held.arm.weapon.name if best_held and not plain else None,
        missiles,
        any(short.point_blank > melee_harm or not best for short, _ in missiles),
        _spare_shields(held, stowed),
        max([melee_harm, *(short.damage / short.arm.weapon.bases for short, _ in missiles)]),
    )


def _missiles(
    fight: Fight, fighter: Fighter, target: Fighter, arms: list[Arm], held: list[Arm]
) -> tuple[tuple[Way, Way], ...]:
    found = []
    for arm in arms:
        if arm.weapon.bases:
            short = _way(fight, fighter, target, arm, arm in held, arm.weapon.short)
            if short.damage:
                long = _way(fight, fighter, target, arm, arm in held, arm.weapon.long)
                found.append((replace(short, at_best=short.damage), replace(long, at_best=short.damage)))
    return tuple(sorted(found, key=lambda ways: -ways[0].damage / ways[0].arm.weapon.bases))


def _spare_shields(held: list[Arm], stowed: list[Arm]) -> tuple[str, ...]:
    if sum(arm.hands for arm in held) != 1 or any(arm.weapon.shield for arm in held):
        return ()
    return tuple(arm.weapon.name for arm in stowed if arm.weapon.shield and arm.hands == 1)


def _way(fight: Fight, fighter: Fighter, target: Fighter, arm: Arm, in_hand: bool, gap: int) -> Way:
    """The best attack with that weapon on the stage: in the melee at a gap of 0, and else as a missile."""
    fighter.stance.held = (arm.slot,) if arm.slot >= 0 else ()
    fighter.stance.aimed = arm.weapon.bases
    target.position = gap
    maneuver = "throw" if gap and not arm.weapon.missile_only else None
    best = Way(arm, in_hand, maneuver=maneuver)
    for location in (None, *_WORTH_CALLING) if fight.setting("locations") == "on" else (None,):
        intent = Intent("attack", target.id, weapon=arm.weapon.name, maneuver=maneuver, location=location)
        try:
            damage = odds.odds(fight, fighter, intent).damage
        except Refusal:  # too weak for it, or out of ammunition
            break
        if damage > best.damage:
            best = Way(arm, in_hand, damage, location, maneuver)
    return best
