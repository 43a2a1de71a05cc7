"""The structs that check an export's keys, types and bounds.

They are derived from the stored state, so a new stored field is exported and checked without being named here.
"""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, get_args

import msgspec
from msgspec import NODEFAULT, Meta, Struct
from msgspec.structs import fields

from rules.core import limits
from rules.core.effects import Name
from rules.core.events import Entry
from rules.core.system import AnySystem

# Whoever imports a fight is its GM, and a file can give nobody a party or a saved character.
NOT_EXPORTED = ("gms", "ended", "party", "link", "recruits", "between_fights", "away", "has_fought", "caught")

Field = tuple[Any, Any]
"""A type and its default."""

_Count = Annotated[int, Meta(ge=0)]
_Positive = Annotated[int, Meta(gt=0)]
_FoldedName = Annotated[str, Meta(max_length=20 * limits.NAME)]  # folding spells ligatures out
_NameNumber = Annotated[int, Meta(gt=0, lt=10**6)]
_MOST_CONDITIONS = 2 * limits.CONDITIONS - 1  # the game's own come on top of the GM's

# A sheet is checked as a sheet's file is, and an owner is text.
_APPLICANT: dict[str, Field] = {"sheet": (dict[str, Any], NODEFAULT), "owner": (str | int, NODEFAULT)}
_FIGHTER: dict[str, Field] = {
    "sheet": (dict[str, Any], NODEFAULT),
    "owner": (str | int | None, None),
    "conditions": (Annotated[tuple[str, ...], Meta(max_length=_MOST_CONDITIONS)], ()),
    "timers": (dict[str, _Positive], {}),
    "items": (dict[Name, Annotated[int, Meta(ge=0, le=limits.ITEM_COUNT + limits.FIGURE)]] | None, None),
}


@cache
def file_type(system: AnySystem) -> Any:
    """The struct of a whole export of this game, but for its `format`."""
    stored = {field.name: field.type for field in fields(system.encounter_type)}
    fighter = _derived("Fighter", get_args(stored["fighters"])[1], _FIGHTER)
    applicant = _derived("Applicant", get_args(stored["applicants"])[0], _APPLICANT)
    changed: dict[str, Field] = {
        "round": (_Count, 0),
        "distance": (_Count, 0),
        "sides": (_at_most(stored["sides"], limits.FIGHTERS + 3), ()),
        "numbers": (dict[_FoldedName, _NameNumber], {}),
        "pending": (_at_most(stored["pending"], 3 * limits.FIGHTERS), ()),
        "applicants": (_at_most(tuple[applicant, ...], limits.APPLICANTS), ()),  # type: ignore[valid-type]
        "fighters": (_at_most(tuple[fighter, ...], limits.FIGHTERS), NODEFAULT),  # type: ignore[valid-type]
        "waiting_for": (Any, None),
        "log": (tuple[Entry, ...], ()),
    }
    return _derived("Export", system.encounter_type, changed)


def keys(system: AnySystem) -> list[str]:
    """Every key of a fight or a fighter, to suggest one for a key that is unknown."""
    whole = file_type(system)
    fighters = next(field.type for field in fields(whole) if field.name == "fighters")
    fighter = get_args(get_args(fighters)[0])[0]
    return [*whole.__struct_fields__, *fighter.__struct_fields__]


def _at_most(kind: Any, most: int) -> Any:
    return Annotated[kind, Meta(max_length=most)]


def _derived(name: str, stored: Any, changed: Mapping[str, Field]) -> type[Struct]:
    """A struct with the stored one's fields, some changed or added, which forbids any other."""
    kept: dict[str, Field] = {}
    for field in fields(stored):
        if field.name in NOT_EXPORTED:
            continue
        if field.default_factory is NODEFAULT:
            kept[field.name] = field.type, field.default
        else:
            kept[field.name] = field.type, msgspec.field(default_factory=field.default_factory)
    declared = [(key, kind, default) for key, (kind, default) in {**kept, **changed}.items()]
    return msgspec.defstruct(name, declared, kw_only=True, forbid_unknown_fields=True)
