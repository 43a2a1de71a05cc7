"""The difference between two states of an encounter, so that an action stores only what it changed."""

from itertools import compress
from operator import is_not
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from rules.core.state import AnyEncounter, Sheet
from rules.registry import SYSTEMS

Patch = dict[str, Any]
"""Changed fields by name. Under "fighters", by id: changed fields, a whole new fighter, or None for a removed one."""


def _fields(before: Struct, after: Struct) -> tuple[Patch, Patch]:
    forward, backward = {}, {}
    olds, news = astuple(before), astuple(after)
    # A copy shares the values that it has not changed, so few need comparing.
    fields = zip(before.__struct_fields__, olds, news, strict=True)
    for name, old, new in compress(fields, map(is_not, olds, news)):
        if name != "fighters" and old != new:
            forward[name], backward[name] = new, old
    return forward, backward


def between(before: AnyEncounter, after: AnyEncounter) -> tuple[Patch, Patch]:
    """The patch that makes the change, and the one that takes it back."""
    forward, backward = _fields(before, after)
    ahead: dict[int, Any] = {}
    back: dict[int, Any] = {}
    for key, new in after.fighters.items():
        old = before.fighters.get(key)
        if old is None:
            ahead[key], back[key] = new, None
        elif old != new:
            ahead[key], back[key] = _fields(old, new)
    for key in before.fighters.keys() - after.fighters.keys():
        ahead[key], back[key] = None, before.fighters[key]
    if ahead:
        forward["fighters"], backward["fighters"] = ahead, back
    return forward, backward


def of_members(before: AnyEncounter, after: AnyEncounter) -> tuple[Patch, Patch]:
    """A party's step: who left, and the way back. Members come back whole, as a save may change their sheets."""
    keys = before.fighters.keys() | after.fighters.keys()
    changed = [key for key in keys if before.fighters.get(key) != after.fighters.get(key)]
    backward: Patch = {"fighters": {key: before.fighters.get(key) for key in changed}}
    if before.applicants != after.applicants:
        backward["applicants"] = before.applicants
    return {"fighters": dict.fromkeys(before.fighters.keys() - after.fighters.keys())}, backward


def still_fitting(members: AnyEncounter, forward: Patch, backward: Patch) -> Patch:
    """A stored step's way back, without those whose joining has since been undone in a fight."""
    known = {*map(str, members.fighters), *forward["fighters"]}
    return backward | {"fighters": {key: member for key, member in backward["fighters"].items() if key in known}}


def applied(state: bytes | str, patches: list[Patch]) -> AnyEncounter:
    """The encounter that results from one in JSON, and from patches as they come out of JSON."""
    document = msgspec.json.decode(state)
    fighters = document["fighters"]
    for patch in patches:
        document |= patch
        for key, fields in patch.get("fighters", {}).items():
            if fields is None:
                del fighters[key]
            else:
                fighters[key] = fighters.get(key, {}) | fields
    document["fighters"] = {key: fighters[key] for key in sorted(fighters, key=int)}
    encounter: AnyEncounter = msgspec.convert(document, SYSTEMS[document["system"]].encounter_type, str_keys=True)
    _share_sheets(encounter)
    return encounter


def _share_sheets(encounter: AnyEncounter) -> None:
    """Nine bandits need one sheet in memory, as they had before the fight was stored."""
    sheets: dict[bytes, Sheet] = {}
    for fighter in encounter.fighters.values():
        fighter.sheet = sheets.setdefault(msgspec.json.encode(fighter.sheet), fighter.sheet)
