"""Damage Resistance as a trait, such as "DR 4 (Tough Skin)" or "Damage Resistance 6 (Limited, Fire)"."""

import re

from msgspec import Struct
from msgspec.structs import replace

from rules.core.names import fold
from rules.heroic_combat.notation import ELSEWHERE, TORSO, TYPE, type_called
from rules.heroic_combat.sheet import Sheet
from rules.heroic_combat.tables import DAMAGE_TYPES, MOST_SCORE

_RESISTANCE = re.compile(
    r"(?:natural |innate )?(?:damage resistance(?: dr)?|tough skin|(?:[a-z ]{1,30}[(:] ?)?dr):? ?"
    r"(\([^()\d][^()]{0,80}\))? ?[(+]?(\d{1,4})(?!\d)(.*)"
)
_ONLY = re.compile(r"\b(?:limited|only|vs|versus|against)\b")
_EXCEPT = re.compile(r"\b(?:not|except|but)\b[^;,)]*")
_NOT_AGAINST = re.compile(r"\b(?:not|except) (?:vs\.?|versus|against) ([a-z /]*)(?![^;,)]*\d)")
_PHYSICAL = ("crushing", "cutting", "impaling", "piercing")
_FAMILIES = {
    "heat": ("burning",),
    "flame": ("burning",),
    "energy": ("burning",),
    "physical": _PHYSICAL,
    "kinetic": _PHYSICAL,
}
_NO_TYPE = re.compile(r"\b(?:cold|ice|electric\w*|lightning|sonic|sound|radiation)\b")


class Resistance(Struct, frozen=True):
    amount: int
    flexible: bool
    against: tuple[str, ...] | None  # None for all damage; empty for none that the game has
    useless_against: tuple[str, ...] = ()


def resistance(trait: str) -> Resistance | None:
    found = _RESISTANCE.fullmatch(re.sub(r"^\+?(\d{1,4}) dr\b", r"dr \1", fold(trait)))
    if not found:
        return None
    remarks = f"{found[1] or ''} {found[3]}"
    flexible = bool(re.search(r"tough skin|flexible|\*", found[0]))
    return Resistance(int(found[2]), flexible, limited_to(remarks), excepted(remarks))


def applied(sheet: Sheet, traits: list[str]) -> tuple[Sheet, list[str], list[str]]:
    """Returns the sheet with the DR that its traits give, the traits that were used, and those that can't be."""
    used, unusable = [], []
    dr, flexible, exceptions = sheet.dr, sheet.flexible, dict(sheet.dr_vs)
    for trait in dict.fromkeys(traits):
        found = resistance(trait)
        if found is None:
            continue
        if found.against == ():
            unusable.append(trait)
        elif found.against:
            for kind in set(found.against) - set(sheet.dr_vs):
                exceptions[kind] = min(MOST_SCORE, exceptions.get(kind, 0) + found.amount)
            used.append(trait)
        elif not sheet.dr:
            flexible = found.flexible and (flexible or not dr)
            dr = min(MOST_SCORE, dr + found.amount)
            for kind in found.useless_against:
                exceptions[kind] = max(-MOST_SCORE, exceptions.get(kind, 0) - found.amount)
            used.append(trait)
        elif found.amount == sheet.dr:
            flexible = flexible or found.flexible
    exceptions = {kind: exceptions[kind] for kind in DAMAGE_TYPES if kind in exceptions}
    return replace(sheet, dr=dr, flexible=flexible, dr_vs=exceptions), used, unusable


def limited_to(remarks: str) -> tuple[str, ...] | None:
    """Returns the damage types that these remarks on a DR limit it to on the torso, or None if they set no limit."""
    remarks = _EXCEPT.sub("", remarks.lower())
    if ELSEWHERE.search(remarks) and not TORSO.search(remarks):
        return ()
    types = _types_in(remarks)
    limits = _ONLY.search(remarks) and not TORSO.search(remarks)
    if types or limits or _NO_TYPE.search(remarks):
        return types
    return None


def excepted(remarks: str) -> tuple[str, ...]:
    """Returns the damage types that a DR does nothing against, as in "not vs. fire"."""
    return _types_in(" ".join(_NOT_AGAINST.findall(remarks.lower())))


def _types_in(words: str) -> tuple[str, ...]:
    types = [type_called(word) or word for word in re.findall(rf"(?<![a-z]){TYPE}", words) if word != "other"]
    for word in re.findall("[a-z]+", words):
        types += _FAMILIES.get(word, ())
    return tuple(dict.fromkeys(types))
