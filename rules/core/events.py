"""What happened, with its working. Every system speaks this one vocabulary, and the views put it into words."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.core.dice import Roll
from rules.core.words import Words

Terms = tuple[tuple[Words, int], ...]
"""The parts of a sum, each with its label: (("sword", 14), ("longsword", 3))."""

Working = tuple[tuple[Literal["=", "+", "-", "x"], Words, int | float], ...]
"""Damage from left to right, as (operation, label, figure). "=" sets the running figure."""

AttackResult = Literal["hit", "miss", "stopped", "waiting"]


def total(terms: Terms) -> int:
    value = 0
    for _, part in terms:
        value += part
    return value


class Ref(Struct, frozen=True, array_like=True):
    """A fighter or a side as it was at the time, so that the log outlives renaming and removal."""

    name: str
    npc: bool = False
    hidden: bool = False


class Fact(Struct, frozen=True, tag_field="event", tag=str.lower, omit_defaults=True):
    """Each kind spells out its tag, which is stored and must outlive any renaming of the class."""

    who: Ref | None

    @property
    def secret(self) -> bool:
        """Whether it would give away a hidden fighter."""
        whom: Ref | None = getattr(self, "whom", None)
        return bool((self.who and self.who.hidden) or (whom and whom.hidden))


class Attacked(Fact, frozen=True, tag="attacked"):
    """Opens an attack's working, which Resolved closes. `manner` is the maneuver, location or shots."""

    whom: Ref
    weapon: Words
    manner: tuple[Words, ...] = ()


class RolledUnder(Fact, frozen=True, tag="rolledunder"):
    """A roll against the sum of `terms`. Without a `verdict`, the margin speaks for itself."""

    label: Words
    terms: Terms
    roll: Roll
    margin: int
    verdict: Words = ""


class Rolled(Fact, frozen=True, tag="rolled"):
    """A roll plus `terms`, perhaps set against the sum of `against`."""

    label: Words
    roll: Roll
    terms: Terms = ()
    against: Terms = ()
    against_label: Words = ""
    verdict: Words = ""


class Damaged(Fact, frozen=True, tag="damaged"):
    """One hit's way through defence and armour. With a `roll`, the working starts from its total."""

    working: Working
    total: int
    roll: Roll | None = None
    location: Words = ""
    kind: Words = ""


class Resolved(Fact, frozen=True, tag="resolved"):
    outcome: AttackResult


class PoolChanged(Fact, frozen=True, tag="poolchanged"):
    pool: str
    change: int
    current: int
    max: int


class ConditionChanged(Fact, frozen=True, tag="conditionchanged"):
    """With no `who`, it is a condition of the whole scene."""

    condition: str
    on: bool
    rounds: int | None = None
    figures: Words = ""  # as in "attack +2, drain 1d6"


class Moved(Fact, frozen=True, tag="moved"):
    distance: int
    position: int
    whom: Ref | None = None
    gap: int = 0


class Did(Fact, frozen=True, tag="did"):
    """Any other deed. `deed` is a key in the phrases of the system's book, or of the common one."""

    deed: str
    whom: Ref | None = None
    thing: Words = ""
    amount: int = 0


class Recalled(Fact, frozen=True, tag="recalled"):
    """The working so far of an attack that waited, shown again beside its defence."""

    events: tuple[Attacked | RolledUnder | Rolled | Moved | Did, ...]

    def renamed(self, names: Mapping[str, str]) -> "Recalled":
        """`names` has the new ones by the old."""
        events = []
        for event in self.events:
            refs = {"who": event.who, "whom": getattr(event, "whom", None)}
            new = {key: replace(ref, name=names[ref.name]) for key, ref in refs.items() if ref and ref.name in names}
            events.append(replace(event, **new))
        return Recalled(self.who, tuple(events))


class Modified(Fact, frozen=True, tag="modified"):
    """`who` is the person who entered the modifier."""

    amount: int


class Joined(Fact, frozen=True, tag="joined"):
    side: str
    pools: tuple[tuple[str, int, int], ...]
    figures: tuple[tuple[Words, Words], ...] = ()


class FieldSet(Fact, frozen=True, tag="fieldset"):
    field: str
    value: str


class Unable(Fact, frozen=True, tag="unable"):
    """One of a group could not do what the rest did."""

    reason: Words


class RoundOpened(Fact, frozen=True, tag="roundopened"):
    number: int


class Decided(Fact, frozen=True, tag="decided"):
    """`who` is the winning side, or nobody in a draw."""


Event = (
    Attacked
    | RolledUnder
    | Rolled
    | Damaged
    | Resolved
    | PoolChanged
    | ConditionChanged
    | Moved
    | Did
    | Recalled
    | Modified
    | Joined
    | FieldSet
    | Unable
    | RoundOpened
    | Decided
)
Entry = tuple[Event, ...]
"""One whole action in the log."""

GROUP_MARK = Did(None, "together")
"""Ends the entry of an action that a group took together. It is never put into words."""
