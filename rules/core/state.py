"""A fight as it is stored.

An encounter that `decide` has returned is never changed: the next command works on a `copy`. To keep that copy
cheap, only encounters, fighters, stances and the round's state are assigned to; all that they hold is immutable.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from rules.core import limits
from rules.core.effects import Ability, Count, Effect, Name
from rules.core.events import Recalled
from rules.core.names import fold
from rules.core.place import Place
from rules.core.words import N_

_MOST_MENTIONED = 1000
_Digits = Annotated[str, Meta(pattern=r"^[0-9]{1,20}\Z")]

Stock = Annotated[dict[Name, Annotated[int, Meta(ge=0, le=limits.ITEM_COUNT)]], Meta(max_length=limits.ITEMS)]
"""Items, by name."""


class Sheet(Struct, frozen=True, kw_only=True, omit_defaults=True, rename="kebab", dict=True):
    """A system's subclass has the keys that users write. What follows from them goes in cached properties."""

    name: str
    ammunition: dict[Name, Count] = {}  # by weapon; one that is not listed never runs out
    abilities: Annotated[tuple[Ability, ...], Meta(max_length=limits.ABILITIES)] = ()
    items: Stock = {}  # what a fighter starts with
    flying: bool = False  # they enter each fight with that condition

    @cached_property
    def encoded(self) -> bytes:
        """The sheet as a key for caches."""
        return msgspec.json.encode(self)

    @property
    def follow_ups(self) -> Mapping[str, str]:
        """The name of the ability that follows a wound, for each weapon that has one."""
        return {}

    @property
    def learned(self) -> Sequence[Ability]:
        """The abilities that a game makes of keys of its own, such as a list of spells."""
        return ()

    @cached_property
    def usable(self) -> tuple[Ability, ...]:
        """All that /use can play."""
        following = set(map(fold, self.follow_ups.values()))
        return tuple(ability for ability in (*self.abilities, *self.learned) if fold(ability.name) not in following)


S = TypeVar("S", bound=Sheet)
T = TypeVar("T", bound=Struct)  # stance: what the system tracks for each fighter
R = TypeVar("R", bound=Struct)  # the round's state: what it tracks for the whole fight
B = TypeVar("B", bound=Struct)  # blow: what it remembers of an attack that waits

Order = Literal["ask", "danger", "auto", "parry", "dodge", "feint", "none"]
RoundOrder = Literal["auto", "parry", "dodge", "feint", "none"]
ASKING = frozenset({"ask", "danger"})  # where these leave a blow to the bot, it is met as by auto
ATTACKS = frozenset({"attack", "gut"})
DEFENCES = frozenset({"parry", "dodge", "feint", "take"})
DRAW = "draw"
PARTY = N_("party")  # the players' side, unless they name another
BYSTANDER, FLYING, MOUNTED = "bystander", "flying", "mounted"  # built-in conditions that the common rules act on
Post = Literal["front", "back", "fixed"]


class Intent(Struct, frozen=True, omit_defaults=True):
    """What a fighter means to do. Fighters are given by id; the other words are as typed, for the system to match."""

    verb: str
    target: int | None = None
    also: int | None = None
    weapon: str | None = None
    maneuver: str | None = None
    location: str | None = None
    shots: int | None = None
    choice: str | None = None  # the action of /act, the tactic, or the ability
    distance: int | None = None
    modifier: int = 0
    answers: int | None = None  # the waiting attack that a defence is for
    targets: tuple[int, ...] = ()  # all whom an ability is used on, if there are several
    power: int | None = None
    place: str | None = None  # the name of the place that a move goes by, in place of a target


PASS = Intent("pass")


class Pool(Struct, frozen=True):
    current: int
    max: int


class Orders(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a fighter behaves when nobody plays them."""

    targets: Name = "spread"  # or weakest, nearest, or a fighter's name
    morale: Literal["rules", "never", "flee", "surrender"] = "rules"
    from_round: Count = 0
    when_late: Literal["skip", "autopilot"] = "skip"
    post: Post = "front"


class Link(Struct, frozen=True):
    """The saved character that its owner brought."""

    character: int  # its id, which outlasts a rename, an edit and a new import
    owner: int
    revision: int  # the last of its saves that has been taken up or overruled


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
    provisional: bool = False  # hidden, and yet to take their number
    last_attack: Intent | None = None
    marks: Annotated[tuple[int, ...], Meta(max_length=2)] = ()  # whom they last went for
    marked_in: int = 0  # and in which round
    effects: Mapping[str, Effect] = {}  # the figures of those conditions that were given some
    used: Mapping[str, Count] = {}  # uses spent, by ability
    recharging: Mapping[str, int] = {}  # the round in which each ability can be used again
    sustained: Mapping[str, int] = {}  # the id of whoever keeps up each of these conditions
    fired: Mapping[str, Count] = {}  # ammunition spent, by its key in the sheet
    carried: Stock = {}  # on top of what is left of the sheet's uses and ammunition
    potions: Annotated[tuple[Ability, ...], Meta(max_length=limits.ITEMS)] = ()  # what those that were given do
    tended: bool = False  # first aid has been tried since they were last hurt
    orders: Orders = Orders()
    queued: Intent | None = None  # to be played when their turn comes
    member: int | None = None  # their number in the fight's party
    link: Link | None = None
    excess: Mapping[str, Annotated[int, Meta(gt=0)]] = {}  # by pool, the wounds that a lowered maximum has no room for
    sheet: S
    stance: T

    def mend_excess(self, pool: str, amount: int) -> None:
        left = {**self.excess, pool: self.excess.get(pool, 0) - amount}
        self.excess = {name: wounds for name, wounds in left.items() if wounds > 0}

    @property
    def abilities(self) -> tuple[Ability, ...]:
        """The sheet's, then those of items. While a given potion lasts, it stands in for the sheet's of that name."""
        own: tuple[Ability, ...] = self.sheet.usable
        if not self.potions:
            return own
        found = {fold(ability.name): ability for ability in own}
        for potion in self.potions:
            listed = found.get(fold(potion.name))
            if listed is None:
                found[fold(potion.name)] = potion
            elif listed.is_item and potion.name in self.carried:
                found[fold(potion.name)] = replace(potion, name=listed.name, uses=listed.uses)
        return tuple(found.values())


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
    companion: bool = False
    post: Post = "front"
    link: Link | None = None
    member: int | None = None
    dice: Annotated[tuple[int, ...], Meta(max_length=limits.DICE)] = ()  # entered, for when they are admitted


class Asked(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A check that the GM has asked for, which each of `fighters` has yet to roll."""

    id: int
    fighters: Annotated[tuple[int, ...], Meta(max_length=limits.FIGHTERS)]
    skill: str
    difficulty: str | None = None
    modifier: int = 0
    against: int | None = None
    against_skill: str | None = None
    secret: bool = False


Room = tuple[Name, Name, int]
"""A narrow place, and the side and id of a fighter who has made a melee attack in it."""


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
    numbers: Mapping[str, int] = {}  # the highest number that players have seen with each name
    colours: Annotated[tuple[str, ...], Meta(max_length=limits.FIGHTERS + 1)] = ()  # see colours.py
    pending: tuple[Pending[B], ...] = ()
    # By fighter, the defence that takes the place of their standing order until the round closes.
    round_orders: Annotated[dict[int, RoundOrder], Meta(max_length=limits.FIGHTERS)] = {}
    applicants: tuple[Applicant[S], ...] = ()
    asked: Annotated[tuple[Asked, ...], Meta(max_length=10)] = ()
    conditions: Mapping[str, int | None] = {}  # of the whole scene, with the closes of a round that each has left
    effects: Mapping[str, Effect] = {}
    home: str | None = None  # the side that starts at 0; empty until a fighter is in view, and None for the first side
    places: Annotated[tuple[Place, ...], Meta(max_length=limits.PLACES)] = ()
    room: Annotated[tuple[Room, ...], Meta(max_length=limits.PLACES * limits.FIGHTERS)] = ()  # taken in this round
    paused: int = 0  # the id of a call for the GM to apply an ability; the autopilot waits while there is one
    caught: Mapping[int, str] = {}  # by hidden fighter, the ability that has caught them, until a GM is told
    party: int | None = None  # the id of the party that it counts for
    party_name: str = ""  # of the party whose members are in it, even if it does not count
    recruits: tuple[int, ...] = ()  # those who became members in it
    between_fights: bool = False  # this is no fight, but a party's members; no round ever opens
    away: tuple[int, ...] = ()  # then, the members who are in an open fight, whom nothing may change
    has_fought: bool = False  # and whether newcomers have to ask
    # The Discord ids of those whose words or fighters its log or orders may name when they are no longer in it. By
    # these /forget finds an imported fight or a scene. They are text, since some tools would round so large a number.
    mentioned: Annotated[tuple[_Digits, ...], Meta(max_length=_MOST_MENTIONED)] = ()
    table: R  # the round's state, under its stored key; play reads it as Fight.round_state
    fighters: dict[int, Fighter[S, T]] = {}  # in order of joining, which is the order of their ids

    def copy(self) -> Self:
        fighters = {key: replace(each, stance=replace(each.stance)) for key, each in self.fighters.items()}
        return replace(self, table=replace(self.table), fighters=fighters)

    def mention(self, person: int | str | None) -> None:
        if person and str(person) not in self.mentioned and not self.between_fights:
            self.mentioned = (*self.mentioned, str(person))[-_MOST_MENTIONED:]


AnyFighter = Fighter[Any, Any]
AnyEncounter = Encounter[Any, Any, Any, Any]
