"""What a game says about play: its fighters, rounds and actions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic

from msgspec import Struct

from rules.core import front_line
from rules.core.actions import ActionTable, Plan
from rules.core.book import COMMON, Book, Condition, Setting, own_file
from rules.core.casting import Casting
from rules.core.checks import Checks
from rules.core.events import Terms, Working
from rules.core.refusal import Refusal
from rules.core.state import BYSTANDER, AnyFighter, B, Encounter, Fighter, Intent, Order, Pending, Pool, R, S, T
from rules.core.words import N_, Words

if TYPE_CHECKING:
    from rules.core.fight import Fight
    from rules.core.modifiers import Kind

Wounding = Callable[[int], tuple[int, Working]]
"""What a damage roll costs one target, with the steps from the roll to that."""


class Step(Struct, frozen=True):
    """What the round waits for, attacks aside. It waits for nobody when the round is spent."""

    key: str  # changes when the turn passes, which retires the buttons made for it
    waiting: Sequence[AnyFighter] = ()
    task: Words = N_("to act")  # completes "Waiting for Gawain …"
    choices: tuple[Intent, ...] = ()  # if the step is one pick from a few, these become its buttons
    whole_round: bool = False  # skipping it closes the round
    holding: Sequence[AnyFighter] = ()  # those who have let their turn go by, and may still take it


class Defence(Struct, frozen=True):
    """A legal answer to a waiting attack. `label` starts with Parry, Block, Dodge, Feint or Take."""

    intent: Intent
    label: Words
    chance: float | None = None
    cost: Words = ""  # what choosing it gives up, in a few words


class Odds(Struct, frozen=True):
    """Exact figures for one attack on its first target, who answers by their orders (`ask` as `auto`)."""

    intent: Intent  # with its words in full, and the weapon filled in
    hit: float  # the attack roll succeeds
    lands: float  # and no defence stops it outright
    damage: float  # expected
    down: float  # the target is put out of the fight


class Rules(ABC, Generic[S, T, R, B]):
    title: str
    sheet_type: type[S]
    stance_type: type[T]
    table_type: type[R]  # of the round's state
    blow_type: type[B]

    pools: tuple[str, ...]
    reach: int
    actions = ActionTable()
    checks: Checks[S] = Checks()  # how the game rolls a check
    casting = Casting()  # and how it rolls and pays for an ability
    missing: Mapping[str, Words] = {}  # what to say of a command that the game lacks
    tiring_pools: tuple[str, ...] = ()  # those whose loss is effort, not hurt
    evasion = ("", 0)  # the check that both roll when one evades the other, and the evader's modifier
    surprise_check = False  # whether /encounter surprise takes check:true

    @cached_property
    def book(self) -> Book:
        """The book.toml in the game's folder."""
        return own_file(self, "book.toml", Book)

    @cached_property
    def verbs(self) -> Mapping[str, frozenset[str]]:
        """Each command of the game, with the Intent fields that it has a use for."""
        return self.actions.options_by_verb()

    @cached_property
    def rolled_defences(self) -> frozenset[str]:
        return frozenset(action.name for action in self.actions if action.rolled)

    @cached_property
    def settings(self) -> dict[str, Setting]:
        return {setting.name: setting for setting in (*self.book.settings, *COMMON.settings)}

    @cached_property
    def conditions(self) -> dict[str, Condition]:
        """The built-in conditions by name: the game's own, then those of every game."""
        conditions = {condition.name: condition for condition in self.book.conditions}
        for condition in COMMON.conditions:
            conditions.setdefault(condition.name, condition)
        return conditions

    @cached_property
    def out(self) -> frozenset[str]:
        return frozenset(name for name, condition in self.conditions.items() if condition.out)

    @cached_property
    def down(self) -> frozenset[str]:
        """The conditions of the fallen: those who are out of the fight by no choice of their own."""
        return self.out - {"fled", "surrendered"}

    @cached_property
    def uncounted(self) -> frozenset[str]:
        """The conditions with which a fighter counts for no side, and is nobody's enemy."""
        return self.out | {BYSTANDER}

    @cached_property
    def gone(self) -> frozenset[str]:
        return frozenset(name for name, condition in self.conditions.items() if condition.gone)

    @cached_property
    def encounter_type(self) -> type[Encounter[S, T, R, B]]:
        generic: Any = Encounter
        return generic[self.sheet_type, self.stance_type, self.table_type, self.blow_type]  # type: ignore[no-any-return]

    # Fighters

    @abstractmethod
    def pools_of(self, sheet: S) -> dict[str, Pool]: ...

    def own_terms(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], kind: Kind, missile: bool) -> Terms:
        """What the fighter's stance adds to a number. Only `modifiers.terms` asks, and adds the conditions."""
        return ()

    def new_stance(self, sheet: S, carried: T | None) -> T:
        """`carried` is the stance at the end of the last fight, when wounds carry over."""
        return self.stance_type()

    def enter(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> None:
        """A fighter has just joined, perhaps in mid-round. May refuse."""

    def refit(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], before: S) -> None:
        """The GM has changed a figure of the sheet, perhaps its weapons. May refuse."""

    @abstractmethod
    def settle(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], pool: str, change: int) -> None:
        """Apply at once what follows from a changed pool, without a roll for injury."""

    def settle_change(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], pool: str, change: int) -> None:
        """As `settle`, with any rolls that injury brings: for an ability, a drain, or the GM's damage and healing."""
        self.settle(fight, fighter, pool, change)

    def injure(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], amount: int) -> None:
        """Take an ability's damage off the first pool, with what follows from it."""
        fight.change_pool(fighter, self.pools[0], -amount)
        self.settle_change(fight, fighter, self.pools[0], -amount)

    def mend(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], amount: int) -> None:
        """Apply what follows from an ability that has healed the first pool by that much."""
        self.settle(fight, fighter, self.pools[0], amount)

    def torso_armour(self, sheet: S) -> int:
        return 0

    def damage_kind(self, typed: str) -> tuple[str, str]:
        """Typed damage as its dice, and the usual spelling of the kind that follows them, if the game has any."""
        return typed, ""

    def type_named(self, name: str) -> str:
        """The type of damage that a place or a condition is by its name alone, as fire is burning."""
        return ""

    def wounding(self, fight: Fight[S, T, R, B], target: Fighter[S, T], kind: str, past_armour: bool) -> Wounding:
        """Asked only of a kind that `damage_kind` has given."""
        raise NotImplementedError

    def note_wound(self, fight: Fight[S, T, R, B], target: Fighter[S, T], damage_type: str, injury: int) -> None:
        """Damage with a type is about to come off the first pool."""

    def lasting(self, sheet: S, damage_type: str) -> float:
        """What the autopilot counts a point of such injury for: less, on one who will heal it by themself."""
        return 1.0

    def settle_falls(self, fight: Fight[S, T, R, B]) -> None:
        """Apply the falls that the open round's close would bring, when the fight ends before it."""

    def rest(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], minutes: int) -> None:
        """Recovery between fights, for one who is not dead."""

    def condition_changed(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], condition: str, on: bool) -> None:
        """The GM gave or cleared a condition, or its time ran out."""

    def surprise(self, fight: Fight[S, T, R, B], victims: list[Fighter[S, T]], check: bool) -> None:
        for fighter in victims:
            fight.afflict(fighter, "surprised")

    def check_state(self, fight: Fight[S, T, R, B]) -> None:
        """Refuse stances, a round's state or blows, from an imported file, that play could not have made."""

    # The ground

    def holders(self, fight: Fight[S, T, R, B]) -> list[Fighter[S, T]]:
        """Everyone who holds."""
        return [each for each in fight.fighters.values() if front_line.holds(fight, each)]

    def spot_of(self, fighter: Fighter[S, T]) -> int:
        """Where others find the fighter, and are held by them."""
        return fighter.position

    def overruled(self, fight: Fight[S, T, R, B], before: Encounter[S, T, R, B]) -> None:
        """In an open round, the fight has been changed from that by a command that is no fighter's action."""

    def stride(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> int:
        """The most movement that a /move can spend now."""
        return self.run_left(fight, fighter)

    def run_left(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> int:
        """The movement that is left for a charge or an evasion."""
        return 0

    def take_missile(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> None:
        """Put the best missile weapon in hand, if there is one, at no cost and without a word."""

    # Rounds

    @abstractmethod
    def open_round(self, fight: Fight[S, T, R, B]) -> None: ...

    def before_drains(self, fight: Fight[S, T, R, B]) -> None:
        """What comes first as a round closes."""

    def close_round(self, fight: Fight[S, T, R, B]) -> None:
        """Called after the drains, and before anyone flees or surrenders by their orders."""

    def after_morale(self, fight: Fight[S, T, R, B]) -> None:
        """The rest of a round's close, before timed conditions run down and the winner is looked for."""

    @abstractmethod
    def step(self, fight: Fight[S, T, R, B]) -> Step:
        """Asked only in an open round. Changes nothing."""

    @abstractmethod
    def end_turn(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> None:
        """Stop waiting for a fighter whom the step waits for."""

    def skip(self, fight: Fight[S, T, R, B]) -> list[Fighter[S, T]]:
        """The GM's /next passes over the step. Returns those who were passed over."""
        skipped = list(self.step(fight).waiting)
        for fighter in skipped:
            self.end_turn(fight, fighter)
        return skipped

    def give_turn(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> None:
        """The GM gives a standing fighter the turn now, in an open round. Those passed over keep theirs."""
        raise Refusal("In {game} the order of turns can't be changed.", game=self.title)

    def set_initiative(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], value: int) -> None:
        """The GM changes a fighter's initiative, until it is next rolled."""
        raise Refusal("{game} has no initiative.", game=self.title)

    def advance(self, fight: Fight[S, T, R, B]) -> None:
        """Called in an open round after every change, a removal included: pass spent turns, resolve what is due."""

    # Actions

    def plan(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], intent: Intent) -> Plan:
        """The one judge of what is legal: raises a Refusal, or returns the action. Changes and rolls nothing.

        The fighter is standing. Outside an open round it is asked only about /act and defences, and before
        round 1 about /ready, which is then free.
        """
        return self.actions.plan(fight, fighter, intent)

    def plan_handling(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> Plan:
        """Paying what /ready costs, for an item that changes hands in a round. Refuses one who can't now."""
        return lambda: None

    @abstractmethod
    def attacks(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], target: Fighter[S, T]) -> Iterable[Intent]:
        """The ways worth weighing to attack the target, legal now or not."""

    def options(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> Iterable[Intent]:
        """Everything else that the fighter might do, legal now or not; moves towards the enemy go longest first."""
        return self.actions.offered(fight, fighter)

    def words(self, fighter: Fighter[S, T], verb: str, option: str) -> Iterable[str]:
        """What an Intent's weapon, maneuver, location or choice may be, legal now or not."""
        return self.actions.words(fighter, verb, option)

    def defences(self, fight: Fight[S, T, R, B], pending: Pending[B]) -> list[Defence]:
        """The legal answers, the best of each kind first and Take last."""
        return []

    def ordered_defence(self, fight: Fight[S, T, R, B], pending: Pending[B], order: Order) -> Intent:
        """The legal answer that a standing order gives."""
        return Intent("take", answers=pending.id)

    def threat(self, fight: Fight[S, T, R, B], blow: B) -> tuple[float, float]:
        """If the blow is taken: its chance to fell, and its expected damage as a share of what the target has left."""
        return 1.0, 1.0

    @abstractmethod
    def choose(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T]) -> Iterable[Intent]:
        """The autopilot's choices, best first. The first legal one is taken; with none, the turn ends."""

    def odds(self, fight: Fight[S, T, R, B], fighter: Fighter[S, T], intent: Intent) -> Odds:
        """Refuses an attack that can't be made from here, but not one that is merely out of turn."""
        raise Refusal("{game} has no odds.", game=self.title)
