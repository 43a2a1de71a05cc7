"""A fight as it is stored.

An encounter that `decide` has returned is never changed: the next command works on a `copy`. To keep that copy
cheap, only encounters, fighters, stances and the round's state are assigned to; all that they hold is immutable.
"""

from collections.abc import Mapping
from copy import copy
from typing import Any, Generic, Literal, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.core.events import Recalled


class Sheet(Struct, frozen=True, kw_only=True, omit_defaults=True, rename="kebab", dict=True):
    """A system's subclass has the keys that users write. What follows from them goes in cached properties."""

    name: str


S = TypeVar("S", bound=Sheet)
T = TypeVar("T", bound=Struct)  # stance: what the system tracks for each fighter
R = TypeVar("R", bound=Struct)  # the round's state: what it tracks for the whole fight
B = TypeVar("B", bound=Struct)  # blow: what it remembers of an attack that waits

Order = Literal["ask", "auto", "parry", "dodge", "feint", "none"]
ATTACKS = frozenset({"attack", "gut"})
DEFENCES = frozenset({"parry", "dodge", "feint", "take"})
DRAW = "draw"


class Intent(Struct, frozen=True, omit_defaults=True):
    """What a fighter means to do. Fighters are given by id; the other words are as typed, for the system to match."""

    verb: str
    target: int | None = None
    also: int | None = None
    weapon: str | None = None
    maneuver: str | None = None
    location: str | None = None
    shots: int | None = None
    choice: str | None = None  # the action of /act, or the tactic
    distance: int | None = None
    modifier: int = 0
    answers: int | None = None  # the waiting attack that a defence is for


PASS = Intent("pass")


class Pool(Struct, frozen=True):
    current: int
    max: int


class Fighter(Struct, Generic[S, T], kw_only=True):
    id: int
    name: str
    side: str
    owner: int | None  # an NPC has none, and answers to the GMs
    position: int
    pools: Mapping[str, Pool]
    conditions: Mapping[str, int | None] = {}  # with the closes of a round that each has left
    defence: Order = "ask"
    autopilot: bool = False
    hidden: bool = False
    last_attack: Intent | None = None
    sheet: S
    stance: T


class Pending(Struct, Generic[B], frozen=True):
    """An attack that waits for its defence."""

    id: int
    attacker: int
    target: int
    blow: B
    so_far: Recalled
    dice: tuple[int, ...] = ()


class Applicant(Struct, Generic[S], frozen=True):
    """A latecomer who waits for the GM."""

    id: int
    owner: int
    side: str
    sheet: S


class Encounter(Struct, Generic[S, T, R, B], kw_only=True):
    system: str
    name: str
    gms: tuple[int, ...]
    distance: int = 0
    settings: Mapping[str, str]
    round: int = 0
    in_round: bool = False
    winner: str | None = None
    ended: bool = False
    serial: int = 0  # the last id given to a fighter, an attack or an applicant
    sides: tuple[str, ...] = ()  # in order of joining
    numbers: Mapping[str, int] = {}  # the highest number yet given to each name
    pending: tuple[Pending[B], ...] = ()
    applicants: tuple[Applicant[S], ...] = ()
    table: R  # the round's state, under its stored key; play reads it as Fight.round_state
    fighters: dict[int, Fighter[S, T]] = {}  # in order of joining, which is the order of their ids

    def copy(self) -> Self:
        fighters = {key: replace(each, stance=copy(each.stance)) for key, each in self.fighters.items()}
        return replace(self, table=copy(self.table), fighters=fighters)


AnyFighter = Fighter[Any, Any]
AnyEncounter = Encounter[Any, Any, Any, Any]
