"""What each of a fighter's weapons and maneuvers can do to one enemy, and which is worth its cost in DV."""

import operator
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from rules.core import counters, follow_ups, modifiers
from rules.core.events import total
from rules.core.planning import duel, sparring
from rules.core.planning.caches import CACHED, by_sheets
from rules.core.planning.sparring import Look, Scene
from rules.core.state import MOUNTED
from rules.dawn_of_legends import damage, guards, hands, odds
from rules.dawn_of_legends.sheet import Arm, Protection
from rules.dawn_of_legends.state import Fight, Fighter
from rules.dawn_of_legends.tables import LOCATIONS, MANEUVERS, MOST_AIM, Effect, Maneuver

_MOST_ARMS = 3  # worked out for the melee, and as many for missiles
_A_DIE = 3.5
_FOOTING = (0.4, 0.6)
_WOUND = 0.6  # what a wound counts for beside a fall, point for point: the wounded strike back as hard as ever
_KEEPING = 1.5  # a better weapon that is drawn stays in hand, which adds to the worth of its first blow
_POOR_CHARGE = 0.25  # of a round in the melee, below which it is better to arrive and draw

Kind = Literal["melee", "missile", "charge", "sweep"]


class Way(Struct, frozen=True):
    """One way to strike one enemy, at no range and with no aim."""

    kind: Kind
    arm: Arm
    maneuver: Maneuver
    called: str | None
    edge: int  # AV less DV
    damage: float  # of a hit, with its follow-up
    hit: tuple[int, bool, Effect, str | None, Protection]  # as `odds.toll` takes it
    bonus: int  # to the damage
    further: int  # what its follow-up adds to a wound, on average

    @property
    def draws(self) -> bool:
        return self.maneuver.needs == "sheathed"

    def rate(self, edge: int = 0) -> float:
        """The damage in a round, with as much aiming as pays."""
        return _aimed_chance(self.edge + edge) * self.damage

    def share(self, edge: int, life: int) -> float:
        """The share of that life which it is expected to take."""
        down = odds.toll(*self.hit, max(1, life - self.further), self.bonus)[1]
        return odds.reaches(self.edge + edge, 0) * (down + (1 - down) * _WOUND * min(0.8, self.damage / life))


class Arsenal(Struct, frozen=True):
    ways: tuple[Way, ...]  # those that are open with the hands as they are
    blade: Arm | None  # the best weapon for the melee, in hand or not
    melee: float  # what it does in a round
    bows: tuple[Way, ...]  # the best shot of each missile weapon, in hand or not
    harm: float

    def usual(self) -> Way | None:
        """The blow to expect of this fighter."""
        return max((way for way in self.ways if way.kind in ("melee", "missile")), key=Way.rate, default=None)


class Choice(Struct, frozen=True):
    way: Way
    worth: float
    damage: float
    aims: bool = False  # it pays to aim first


@lru_cache(maxsize=256)
def _aimed_chance(edge: int) -> float:
    return max(odds.reaches(edge + wait, 0) / (1 + wait) for wait in range(MOST_AIM + 1))


@by_sheets(4 * CACHED)
def best_blow(
    scene: Scene, own: Look, enemy: Look, kind: Kind, edge: int, aim_left: int, life: int, enemy_life: int, crowd: float
) -> Choice | None:
    """The attack of that kind that adds most to the chance of winning, for what it gives up in DV."""
    arsenal = between(scene, own, enemy)
    usual, answer = _usual_blows(scene, own, enemy)
    taken = answer.share(0, life) if answer else 0
    chance = duel.footing(usual.share(0, enemy_life) if usual else 0, taken, *_FOOTING)
    idle = duel.gain(0, taken, chance, crowd, stops=1)
    best, most, exposed = None, 0.0, {0: taken}
    for way in arsenal.ways:
        # A blow that could never land is not made better by being safe.
        if way.kind != kind or not way.rate(edge):
            continue
        dv = way.maneuver.dv
        if dv not in exposed:
            exposed[dv] = answer.share(-dv, life) if answer else 0
        worth = duel.gain(way.share(edge, enemy_life), exposed[dv], chance, crowd, stops=1) - idle
        if way.draws:
            worth *= _KEEPING if kind == "missile" or way.arm is arsenal.blade else 1 / _KEEPING
        if best is None or worth > most:
            best, most = way, worth
    if best is None:
        return None
    expected = odds.reaches(best.edge + edge, 0) * best.damage
    if kind == "charge":
        return Choice(best, most, expected) if expected > _POOR_CHARGE * arsenal.melee else None
    return Choice(best, most, expected, _pays_to_aim(best.edge + edge, aim_left))


@lru_cache(maxsize=256)
def _pays_to_aim(edge: int, aim_left: int) -> bool:
    now = odds.reaches(edge, 0)
    return any(odds.reaches(edge + wait, 0) > now * (1 + wait) for wait in range(1, aim_left + 1))


@by_sheets()
def _usual_blows(scene: Scene, one: Look, other: Look) -> tuple[Way | None, Way | None]:
    return between(scene, one, other).usual(), between(scene, other, one).usual()


@by_sheets()
def between(scene: Scene, attacker: Look, target: Look) -> Arsenal:
    fight, fighter, other = sparring.stage(scene, attacker, target)
    ready = hands.usable(fighter)
    ways: list[Way] = []
    best_of_each = []
    for arm in _promising(fight, fighter):
        own = _ways(fight, fighter, other, arm)
        plain = [way for way in own if way.kind in ("melee", "missile") and not way.draws and way.rate()]
        if plain:
            best_of_each.append(max(plain, key=Way.rate))
        ways += [way for way in own if way.draws == (arm not in ready)]
    best_of_each.sort(key=lambda way: (-way.rate(), way.arm not in ready))
    blade = next((way for way in best_of_each if way.kind == "melee"), None)
    return Arsenal(
        tuple(_unbeaten(ways)),
        blade.arm if blade else None,
        blade.rate() if blade else 0.0,
        tuple(way for way in best_of_each if way.kind == "missile"),
        best_of_each[0].rate() if best_of_each else 0.0,
    )


def _promising(fight: Fight, fighter: Fighter) -> list[Arm]:
    """Of a dozen weapons, those that look best at a glance. Bare hands are always worked out."""

    def force(arm: Arm) -> float:
        return total(arm.av) * (_A_DIE * arm.dice + follow_ups.at_a_glance(fight, fighter, arm.weapon.name))

    arms = [*hands.usable(fighter)[:-1], *hands.carried(fighter)]
    arms.sort(key=force, reverse=True)
    melee = [arm for arm in arms if not arm.weapon.range]
    bows = [arm for arm in arms if arm.weapon.range and counters.shots_left(fighter, arm.weapon.name) != 0]
    return [*melee[:_MOST_ARMS], *bows[:_MOST_ARMS], fighter.sheet.bare_hands]


def _ways(fight: Fight, fighter: Fighter, target: Fighter, arm: Arm) -> list[Way]:
    missile, setting = arm.weapon.range > 0, fight.setting("locations")
    edge = total(arm.av) + total(modifiers.to_hit(fight, fighter, target, missile))
    edge -= total(guards.dv(fight, target, missile, None))
    protection, bonus = damage.protection_of(fight, target), total(modifiers.terms(fight, fighter, "damage"))
    further = follow_ups.mean(follow_ups.losses(fight, fighter, target, arm.weapon.name)[1])
    found = []
    for kind, maneuver in _repertoire(fighter, arm):
        dice, deadly = damage.force(arm, maneuver)
        for called in (None,) if maneuver.location or setting == "off" else (None, *_worth_calling(protection)):
            place = damage.struck(called or damage.fixed_location(maneuver, setting), setting)
            hit = (dice, deadly, maneuver.effect, place, protection)
            av = edge + maneuver.av + (LOCATIONS[called].av if called else 0)
            expected, hurts = odds.toll(*hit, 1, bonus)
            found.append(Way(kind, arm, maneuver, called, av, expected + hurts * further, hit, bonus, round(further)))
    return _unbeaten(found)


def _unbeaten(ways: list[Way]) -> list[Way]:
    """Those that no other beats in AV, DV and damage alike. Of equals, the first."""
    kept: list[Way] = []
    for way in ways:
        if way.damage and not any(_beats(other, way) for other in kept):
            kept = [*(other for other in kept if not _beats(way, other)), way]
    return kept


def _beats(one: Way, other: Way) -> bool:
    if one.edge < other.edge or one.damage < other.damage or one.maneuver.dv < other.maneuver.dv:
        return False
    return one.kind == other.kind and one.draws == other.draws


@lru_cache(maxsize=256)
def _worth_calling(protection: Protection) -> list[str]:
    """The locations that no other beats in AV, armour and multiplier alike."""
    figures = {
        place.name: (place.av, -armour, place.multiplier)
        for place, armour in zip(LOCATIONS.values(), protection.armour, strict=True)
    }

    def is_beaten(own: tuple[int, int, float]) -> bool:
        return any(other != own and all(map(operator.ge, other, own)) for other in figures.values())

    return [name for name, own in figures.items() if not is_beaten(own)]


def _repertoire(fighter: Fighter, arm: Arm) -> Iterator[tuple[Kind, Maneuver]]:
    kind: Kind = "missile" if arm.weapon.range else "melee"
    for maneuver in fighter.sheet.plain_blows[arm.slot]:
        yield kind, maneuver
    if arm.weapon.hands:
        yield kind, MANEUVERS["draw"]
    if kind == "melee":
        yield "sweep", MANEUVERS["sweep"]
        yield "charge", MANEUVERS["mounted-charge" if MOUNTED in fighter.conditions else "charge"]
