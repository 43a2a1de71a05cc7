"""One fighter's view of the fight, for one decision. Each game's autopilot is a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic

from rules.core import distance, front_line, ground, routes
from rules.core.effects import Ability
from rules.core.fight import Fight
from rules.core.place import Place
from rules.core.planning.sparring import Look, Scene, scene_of
from rules.core.state import AnyFighter, B, Fighter, Intent, R, S, T

HOLD_BACK = Intent("pass", choice="baffled")
"""Ends the turn of a fighter who can hurt nobody, and says so."""

PATIENCE = 4  # rounds without an attack, after which a fighter gives up good ground to get at the enemy
_MOST_CROWD = 3


class Pilot(ABC, Generic[S, T, R, B]):
    """It knows of no hidden enemy, no enemy's orders or abilities, and no figure that is kept from its side.

    Its `enemies` are only those on this side of any closed place.
    """

    between: Callable[[AnyFighter, AnyFighter], int] = staticmethod(distance.between)
    waits_for_shots = True  # whether it pays the front to stand while the rear shoots

    def __init__(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> None:
        self.fight = fight
        self.fighter = fighter
        self.places = fight.encounter.places
        self.enemies = fight.enemies(fighter)
        if self.places and any(place.closed for place in self.places):
            here = fighter.position
            self.enemies = [
                each for each in self.enemies if not ground.closed_between(fight.encounter, here, each.position)
            ]
        self.scene = scene_of(fight)
        self.own = self.look(fighter)
        self.options: list[Ability] | None = None  # the abilities to weigh, once `uses` has listed them
        # Many abilities share a range or a radius, so `uses` keeps whom each of those takes in.
        self.within: dict[tuple[int, int | None], list[AnyFighter]] = {}
        self.around: dict[tuple[int, int | None], list[AnyFighter]] = {}
        self._closes_on: dict[int, bool] = {}  # by enemy, whether the fighter may and can come into reach
        self._open: dict[int, int] = {}  # by direction, how far the fighter could go
        self.guesses = fight.setting("npc-health") == "hidden" and _has_players(fight, fighter.side)

    # What a game says

    @abstractmethod
    def look(self, fighter: Fighter[S, T]) -> Look: ...

    @staticmethod
    @abstractmethod
    def harm_between(scene: Scene, attacker: Look, target: Look) -> float:
        """The damage to expect in a round from the attacker's best weapon, once it is in hand and in range."""

    @abstractmethod
    def speed(self, fighter: Fighter[S, T]) -> int:
        """The ground that the fighter covers in a round of closing in."""

    @abstractmethod
    def left(self, fighter: Fighter[S, T]) -> int:
        """The damage that would put the fighter down."""

    def shoots(self, fighter: Fighter[S, T]) -> bool:
        """Whether their weapon in hand is one to shoot with."""
        return False

    def missile_range(self, enemy: Fighter[S, T]) -> int:
        """From how far one of the fighter's missiles, in hand or not, really hurts that enemy. 0 if none does."""
        return 0

    def opening(self, enemy: Fighter[S, T]) -> int:
        """How far the enemy has lowered their guard."""
        return 0

    def price(self, ability: Ability, attack: float) -> float:
        """What using the ability gives up, if the fighter could otherwise expect that much from an attack."""
        return attack

    def is_on_its_way(self, ability: Ability) -> bool:
        """Whether an ally has begun the same ability, which has yet to take effect."""
        return False

    # What follows from that

    def gap(self, other: Fighter[S, T]) -> int:
        return self.between(self.fighter, other)

    def holds_missile(self) -> bool:
        return self.shoots(self.fighter)

    def can_strike(self, enemy: Fighter[S, T]) -> bool:
        """Whether the ground and the fighter's post allow a melee attack on the enemy, now or after closing in."""
        fight, fighter = self.fight, self.fighter
        reach, spot = fight.system.reach, fighter.position
        if not -reach <= enemy.position - spot <= reach:
            if enemy.id not in self._closes_on:
                self._closes_on[enemy.id] = not self.keeps_off(enemy) and self._gets_to(enemy)
            if not self._closes_on[enemy.id]:
                return False
            spot = distance.beside(enemy, fighter, reach)
        return not (fight.encounter.room and any(place.touches(spot, enemy.position) for place in self._full))

    @cached_property
    def _full(self) -> list[Place]:
        return ground.full_places(self.fight, self.fighter)

    def _gets_to(self, enemy: Fighter[S, T]) -> bool:
        """Whether no holder or closed place would stop the fighter short of reach."""
        fight, fighter = self.fight, self.fighter
        shift = distance.shift_to(fighter, fight.system.spot_of(enemy))
        way, gap = (1 if shift > 0 else -1), abs(shift)
        if way not in self._open:
            if not (self.places or front_line.enemies_ahead(fight, fighter, way, gap)):
                return True
            self._open[way] = routes.open_length(fight, fighter, way)
        return gap <= self._open[way] + fight.system.reach

    def keeps_off(self, enemy: Fighter[S, T]) -> bool:
        """Whether the fighter's post, or ground that is worth keeping, forbids closing to melee."""
        post = self.fighter.orders.post
        if post == "back":
            return self._is_screened or self.missile_range(enemy) > 0
        if post == "fixed":
            return True
        return bool(self.places or self.waits_for_shots) and self._stands_ground

    @cached_property
    def _stands_ground(self) -> bool:
        """The outnumbered let the enemy come for a while: to a narrow place, or under the shots of their rear."""
        fight, fighter = self.fight, self.fighter
        if not (self.places or self._has_rear()) or fight.encounter.round - fighter.marked_in > PATIENCE:
            return False
        allies = [each for each in fight.all_standing() if each.side == fighter.side and not each.hidden]
        if len(allies) >= len(self.enemies):
            return False
        if any(place.width and place.covers(fighter.position) for place in self.places):
            return not any(map(self.shoots, self.enemies))
        if not (self.waits_for_shots and self._has_rear()):
            return False
        return not any(each.marked_in or self.shoots(each) for each in self.enemies)

    def _has_rear(self) -> bool:
        fight, side = self.fight, self.fighter.side
        for each in fight.fighters.values():
            if each.orders.post == "back" and each.side == side and fight.standing(each) and not each.hidden:
                return True
        return False

    @cached_property
    def _is_screened(self) -> bool:
        fight, side = self.fight, self.fighter.side
        front = (each for each in fight.fighters.values() if each.side == side and each.orders.post == "front")
        return any(fight.counts(each) and not each.hidden for each in front)

    def harm(self, attacker: Fighter[S, T], target: Fighter[S, T]) -> float:
        return self.harm_between(self.scene, self.look(attacker), self.look(target))

    def life(self, fighter: Fighter[S, T]) -> int:
        """`left`, as far as this side knows it."""
        left = self.left(fighter)
        if not self.guesses or fighter.owner is not None or left <= 0:
            return left
        # Players get a word for an NPC's health, which tells unhurt from each third. They judge it by their own.
        pool = self.fight.system.pools[0]
        most, own = fighter.pools[pool].max, self.fighter.pools[pool].max
        if left >= most:
            return own
        thirds = (3 * left - 1) // most
        return max(1, own * (2 * thirds + 1) // 6)

    def usual_life(self) -> int:
        """What an enemy has left, on average."""
        return sum(map(self.life, self.enemies)) // len(self.enemies)

    def is_busy(self, enemy: Fighter[S, T]) -> bool:
        """Whether an enemy who is out of reach has someone nearer to deal with first."""
        gap, between = self.gap(enemy), self.between
        if gap > self.fight.system.reach:
            for other in self.fight.enemies(enemy):
                if between(enemy, other) < gap:
                    return True
        return False

    def crowd(self) -> float:
        """Roughly how many attacks to expect in a round, from the fighter's share and from those of late."""
        fight, fighter = self.fight, self.fighter
        lately = fight.encounter.round - 1
        allies, on_them, on_anyone = 1, 0, False
        for other in fight.all_standing():
            if other.side == fighter.side and other is not fighter and not other.hidden:
                allies += 1
        for enemy in self.enemies:
            if enemy.marks and enemy.marked_in >= lately:
                on_anyone = True
                if fighter.id in enemy.marks:
                    on_them += 1
        share = len(self.enemies) / allies
        expected = (share + on_them) / 2 if on_anyone else share
        return min(_MOST_CROWD, int(expected + 0.5)) if expected > 0.75 else 0.5


AnyPilot = Pilot[Any, Any, Any, Any]


def _has_players(fight: Fight[S, T, R, B], side: str) -> bool:
    return any(each.side == side and each.owner is not None for each in fight.fighters.values())
