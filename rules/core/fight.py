"""An encounter in play: the questions that every system asks of it, and the changes that they all make."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, Generic

from msgspec.structs import replace

from rules.core import colours, ground, numbering, routes
from rules.core import distance as distances
from rules.core.dice import Dice, EnteredRolls
from rules.core.effects import NO_EFFECT, Effect
from rules.core.events import (
    Attacked,
    AttackResult,
    ConditionChanged,
    Did,
    Event,
    Moved,
    PoolChanged,
    Recalled,
    Ref,
    Resolved,
    Rolled,
    RolledUnder,
)
from rules.core.names import fold
from rules.core.refusal import Refusal
from rules.core.state import BYSTANDER, B, Encounter, Fighter, Pending, Pool, R, S, T
from rules.core.words import Words, msg, vocab

if TYPE_CHECKING:
    from rules.core.system import Step, System


class Fight(Generic[S, T, R, B]):
    """Changes go straight into the encounter, so whoever means to make any hands in a copy."""

    def __init__(self, system: System[S, T, R, B], encounter: Encounter[S, T, R, B], dice: Dice | None = None) -> None:
        self.system = system
        self.encounter = encounter
        self.fighters = encounter.fighters
        self.round_state = encounter.table
        self.dice = dice or _UNROLLED
        self.events: list[Event] = []
        self.emit = self.events.append
        self._out = system.out
        self._disabling = _disabling_conditions(system)
        self._asked: int | None = None

    # Questions

    def setting(self, name: str) -> str:
        # A fight stored before a setting existed has its default.
        return self.encounter.settings.get(name) or self.system.settings[name].default

    def step(self) -> Step:
        """Of a round that is open."""
        return self.system.step(self)

    def standing(self, fighter: Fighter[S, T]) -> bool:
        return not fighter.conditions or self._out.isdisjoint(fighter.conditions)

    def gone(self, fighter: Fighter[S, T]) -> bool:
        """Whether the fighter is beyond any attack, as the dead and the fled are."""
        return not self.system.gone.isdisjoint(fighter.conditions)

    def counts(self, fighter: Fighter[S, T]) -> bool:
        """Whether the fighter keeps their side in the fight."""
        return not fighter.conditions or self.system.uncounted.isdisjoint(fighter.conditions)

    def yet_to_arrive(self, fighter: Fighter[S, T]) -> bool:
        """Whether the fighter waits, hidden, for a later round, where nothing on the scene can touch them."""
        return fighter.hidden and self.encounter.round < fighter.orders.from_round

    def effect_of(self, fighter: Fighter[S, T] | None, condition: str) -> Effect:
        """The figures of a fighter's condition, or of the scene's: those given, on top of any built-in ones."""
        given = (fighter or self.encounter).effects.get(condition)
        built_in = self.system.conditions.get(condition)
        if built_in is None:
            return given or NO_EFFECT
        return built_in.effect.plus(given) if given else built_in.effect

    def effects_on(self, fighter: Fighter[S, T]) -> list[tuple[str, Effect]]:
        """The fighter's conditions, then the scene's and their places'. Of two with one name, the first counts."""
        found = [(name, self.effect_of(fighter, name)) for name in fighter.conditions]
        if self.encounter.conditions and not self.yet_to_arrive(fighter):
            own = set(map(fold, fighter.conditions))
            found += [(name, self.effect_of(None, name)) for name in self.encounter.conditions if fold(name) not in own]
        if self.encounter.places:
            found += ground.effects_at(self, fighter, [name for name, _ in found])
        return found

    def helpless(self, fighter: Fighter[S, T]) -> str | None:
        """The condition that keeps the fighter from any action or defence, as all do that put them out of the fight."""
        if fighter.effects or self.encounter.conditions or not self._disabling.isdisjoint(fighter.conditions):
            if not self.standing(fighter):
                return min(self._out.intersection(fighter.conditions))
            for name, effect in self.effects_on(fighter):
                if effect.helpless:
                    return name
        return None

    def sits_out(self, fighter: Fighter[S, T]) -> bool:
        """Whether the round goes by without waiting for a fighter who is standing."""
        if self.encounter.round < fighter.orders.from_round:
            return True
        if not (fighter.conditions or self.encounter.conditions):
            return False
        return BYSTANDER in fighter.conditions or self.helpless(fighter) is not None

    def all_standing(self) -> list[Fighter[S, T]]:
        out = self._out
        return [each for each in self.fighters.values() if not each.conditions or out.isdisjoint(each.conditions)]

    def standing_sides(self) -> list[str]:
        """Those with a fighter who counts, in order of joining."""
        out = self.system.uncounted
        present = {each.side for each in self.fighters.values() if out.isdisjoint(each.conditions)}
        return [side for side in self.encounter.sides if side in present]

    def enemies(self, fighter: Fighter[S, T]) -> list[Fighter[S, T]]:
        """Those standing on other sides. Nobody knows of a hidden one, so none is counted, nor is a bystander."""
        side, out = fighter.side, self.system.uncounted
        return [
            other
            for other in self.fighters.values()
            if other.side != side and not other.hidden and (not other.conditions or out.isdisjoint(other.conditions))
        ]

    def enemies_by_distance(self, fighter: Fighter[S, T]) -> list[Fighter[S, T]]:
        return distances.nearest_first(fighter, self.enemies(fighter))

    def nearest_enemy(self, fighter: Fighter[S, T]) -> Fighter[S, T] | None:
        return distances.nearest(fighter, self.enemies(fighter))

    def attacks_by(self, fighters: Iterable[Fighter[S, T]]) -> dict[int, int]:
        """How many of these fighters have gone for each target in this round, by the target's id."""
        now = self.encounter.round
        counts: dict[int, int] = {}
        for fighter in fighters:
            if fighter.marked_in == now:
                for mark in fighter.marks:
                    counts[mark] = counts.get(mark, 0) + 1
        return counts

    def gap(self, one: Fighter[S, T], other: Fighter[S, T]) -> int:
        return distances.between(one, other)

    def target(self, attacker: Fighter[S, T], target: int | None) -> Fighter[S, T]:
        """The fighter of that id, if it can be attacked at all."""
        found = self.fighters.get(target or 0)
        if found is None:
            raise Refusal("Name a target who is in the fight.")
        if found is attacker:
            raise Refusal("{attacker} can't be their own target. Name someone else.", attacker=attacker.name)
        if self.gone(found):
            gone = self.system.gone.intersection(found.conditions)
            raise Refusal(
                "{target} is out of the fight ({condition}). Choose another target.",
                target=found.name,
                condition=vocab(min(gone)),
            )
        return found

    def require_reach(self, attacker: Fighter[S, T], target: Fighter[S, T], reach: int) -> None:
        gap = distances.between(attacker, target)
        if gap > reach:
            unit = self.system.unit
            too_far = msg(
                "{target} is {gap} {unit} away, and {attacker} reaches {reach} {unit}. /move closer first.",
                target=target.name,
                gap=gap,
                unit=vocab(unit),
                attacker=attacker.name,
                reach=reach,
            )
            raise routes.out_of_reach(self, attacker, target, too_far)

    def require_round(self) -> None:
        if self.encounter.in_round:
            return
        if self.encounter.round == 0:
            raise Refusal("The fight has not begun. The GM begins it with /next.")
        if self.encounter.winner:
            raise Refusal("The fight is decided. The GM can add fighters and go on with /next, or use /encounter end.")
        raise Refusal("No {round} is open. The GM's /next opens one.", round=vocab(self.system.round_name))

    def require_no_pending(self) -> None:
        if self.encounter.pending:
            name = self.fighters[self.encounter.pending[0].target].name
            raise Refusal(
                "An attack waits for {defender}'s defence. That comes first; the GM can answer for anyone.",
                defender=name,
            )

    def pending(self, attack: int | None) -> Pending[B] | None:
        for pending in self.encounter.pending:
            if pending.id == attack:
                return pending
        return None

    def just_asked(self) -> Pending[B] | None:
        """The latest attack that this command has left waiting."""
        return self.pending(self._asked)

    def heading(self, fighter: Fighter[S, T], target: int | None) -> Fighter[S, T] | None:
        """Whom a move goes by: the target, or else the nearest enemy."""
        return self.nearest_enemy(fighter) if target is None else self.target(fighter, target)

    def destination(self, fighter: Fighter[S, T], distance: int, mark: Fighter[S, T] | None) -> int:
        """Where a move towards the mark ends, at melee reach or where it is stopped. A negative distance is away."""
        return routes.route(self, fighter, distance, mark).end

    def ref(self, fighter: Fighter[S, T]) -> Ref:
        return Ref(fighter.name, fighter.owner is None, fighter.hidden)

    def side_ref(self, side: str) -> Ref:
        for each in self.fighters.values():
            if each.side == side and not each.hidden:
                return Ref(side)
        return Ref(side, hidden=True)

    # Changes

    def next_id(self) -> int:
        self.encounter.serial += 1
        return self.encounter.serial

    def did(
        self,
        who: Fighter[S, T] | None,
        deed: str,
        whom: Fighter[S, T] | None = None,
        thing: Words = "",
        amount: int = 0,
    ) -> None:
        self.emit(Did(self.ref(who) if who else None, deed, self.ref(whom) if whom else None, thing, amount))

    def change_pool(self, fighter: Fighter[S, T], name: str, change: int) -> None:
        """Healing stops at the maximum. What follows from the new figure is the system's affair."""
        pool = fighter.pools[name]
        current = min(pool.current + change, pool.max)
        if fighter.excess:
            fighter.mend_excess(name, pool.current + change - current)
        fighter.pools = {**fighter.pools, name: Pool(current, pool.max)}
        self.emit(PoolChanged(self.ref(fighter), name, current - pool.current, current, pool.max))
        if change < 0 and name not in self.system.tiring_pools:
            fighter.tended = False
            self._wake(fighter)

    def _wake(self, fighter: Fighter[S, T]) -> None:
        for name in fighter.conditions:
            if name in self.system.conditions and self.system.conditions[name].ends_when_hurt:
                self.relieve(fighter, name)

    def call_gm(self) -> None:
        """Have the GM pinged to apply something, and hold the autopilot until their /next."""
        self.encounter.paused = self.next_id()

    def afflict(
        self, fighter: Fighter[S, T], condition: str, rounds: int | None = None, effect: Effect = NO_EFFECT
    ) -> None:
        if condition not in fighter.conditions or fighter.conditions[condition] != rounds:
            fighter.conditions = {**fighter.conditions, condition: rounds}
            if effect != NO_EFFECT:
                fighter.effects = {**fighter.effects, condition: effect}
                effect = self.effect_of(fighter, condition)
            self.emit(ConditionChanged(self.ref(fighter), condition, True, rounds, effect.described()))
            if condition in self._out or self.effect_of(fighter, condition).helpless:
                self.end_unsustained()

    def end_unsustained(self) -> None:
        """Lift each sustained condition whose giver has fallen, is helpless or has left."""
        for bearer in self.fighters.values():
            if not bearer.sustained:
                continue
            for condition, key in bearer.sustained.items():
                giver = self.fighters.get(key)
                lapses = giver is None or not self.standing(giver) or self.helpless(giver)
                if lapses and condition in bearer.conditions:
                    self.relieve(bearer, condition)
                    self.system.condition_changed(self, bearer, condition, False)

    def relieve(self, fighter: Fighter[S, T], condition: str, quietly: bool = False) -> None:
        if condition in fighter.conditions:
            fighter.conditions = {name: left for name, left in fighter.conditions.items() if name != condition}
            if condition in fighter.effects:
                fighter.effects = {name: effect for name, effect in fighter.effects.items() if name != condition}
            if condition in fighter.sustained:
                fighter.sustained = {name: key for name, key in fighter.sustained.items() if name != condition}
            if not quietly:
                self.emit(ConditionChanged(self.ref(fighter), condition, False))

    def place(self, fighter: Fighter[S, T], position: int, mark: Fighter[S, T] | None) -> None:
        distance = distances.to_spot(fighter, position)
        fighter.position = position
        gap = self.gap(fighter, mark) if mark else 0
        self.emit(Moved(self.ref(fighter), distance, position, self.ref(mark) if mark else None, gap))

    def reveal(self, fighter: Fighter[S, T]) -> None:
        if fighter.hidden:
            colours.keep_for(self.encounter, fighter.side)
            fighter.hidden = False
            numbering.take_number(self, fighter)
            self.did(fighter, "revealed")

    def open_attack(
        self, attacker: Fighter[S, T], target: Fighter[S, T], weapon: Words, manner: tuple[Words, ...] = ()
    ) -> None:
        """Begin an attack's working. `close_attack` or `ask` must follow."""
        self.reveal(attacker)
        self.emit(Attacked(self.ref(attacker), self.ref(target), weapon, manner))

    def close_attack(self, outcome: AttackResult) -> None:
        self.emit(Resolved(None, outcome))

    def ask(self, attacker: Fighter[S, T], target: Fighter[S, T], blow: B) -> None:
        """Leave the open attack waiting for the target's defence."""
        start = max(i for i, event in enumerate(self.events) if isinstance(event, Attacked))
        so_far = [e for e in self.events[start:] if isinstance(e, Attacked | RolledUnder | Rolled | Moved | Did)]
        self._asked = self.next_id()
        self.encounter.pending += (Pending(self._asked, attacker.id, target.id, blow, Recalled(None, tuple(so_far))),)
        self.close_attack("waiting")

    def drop(self, pending: Pending[B]) -> None:
        self.encounter.pending = tuple(other for other in self.encounter.pending if other.id != pending.id)

    def call_off_moot_attacks(self) -> None:
        """Nobody could answer for a defender who has given up, or whom the GM has put out of the fight."""
        for pending in self.encounter.pending:
            target = self.fighters[pending.target]
            if not self.standing(target):
                self.drop(pending)
                self.did(target, "called-off")

    def follow_new_names(self, before: Encounter[S, T, R, B]) -> None:
        """An attack that waits is told again beside its defence, whose names it must share."""
        waiting = self.encounter.pending
        if not waiting:
            return
        names = {
            old.name: self.fighters[key].name
            for key, old in before.fighters.items()
            if key in self.fighters and self.fighters[key].name != old.name
        }
        if names:
            self.encounter.pending = tuple(replace(each, so_far=each.so_far.renamed(names)) for each in waiting)

    def resume(self, pending: Pending[B]) -> None:
        """Open a waiting attack's working again, with the dice that were kept for it."""
        self.drop(pending)
        self.emit(pending.so_far)
        self.dice.given.bring_back(pending.dice)

    def shelve_dice(self) -> None:
        """Keep unused entered rolls for the attack that has just been left waiting, or else list them."""
        asked, self._asked = self.just_asked(), None
        rest = self.dice.take_unused()
        if not rest:
            return
        if asked:
            kept = replace(asked, dice=tuple(rest))
            self.encounter.pending = tuple(kept if each is asked else each for each in self.encounter.pending)
        self.did(None, "kept" if asked else "leftover", thing=" ".join(map(str, rest[:30])))

    @contextmanager
    def other_dice(self, entered: Sequence[int] = ()) -> Iterator[None]:
        """Set the command's entered rolls aside while an attack that is not the command's own resolves."""
        given, asked = self.dice.given, self._asked
        self.dice.given, self._asked = EnteredRolls(entered), None
        yield
        self.shelve_dice()
        self.dice.given, self._asked = given, asked


class SettledFight(Fight[S, T, R, B]):
    """One that is never changed, and so can keep its answers to the commonest questions. Don't change those either."""

    def __init__(self, system: System[S, T, R, B], encounter: Encounter[S, T, R, B]) -> None:
        super().__init__(system, encounter)
        self._step: Step | None = None
        self._enemies: dict[str, list[Fighter[S, T]]] = {}

    def step(self) -> Step:
        if self._step is None:
            self._step = super().step()
        return self._step

    def enemies(self, fighter: Fighter[S, T]) -> list[Fighter[S, T]]:
        if fighter.side not in self._enemies:
            self._enemies[fighter.side] = super().enemies(fighter)
        return self._enemies[fighter.side]


@cache
def _disabling_conditions(system: System[Any, Any, Any, Any]) -> frozenset[str]:
    return system.out.union(name for name, condition in system.conditions.items() if condition.effect.helpless)


_UNROLLED = Dice()  # for a fight that is only asked questions
AnyFight = Fight[Any, Any, Any, Any]
