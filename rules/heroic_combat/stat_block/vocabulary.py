"""What an attack's name says about it: whether it is part of a body, a missile, and which skill wields it."""

import re

from msgspec import Struct

from rules.core.book import data_file
from rules.core.names import fold


class WeaponKind(Struct, frozen=True, forbid_unknown_fields=True):
    skills: tuple[str, ...]
    words: str
    range: str = ""


class _Vocabulary(Struct, frozen=True, forbid_unknown_fields=True):
    natural: str
    either: str
    handless: str
    struck: str
    projected: dict[str, str]
    weapons: tuple[WeaponKind, ...]


_WORDS = data_file("rules.heroic_combat.stat_block", "vocabulary.toml", _Vocabulary)
_UNARMED = ("brawling", "karate", "boxing")


def _words(name: str) -> set[str]:
    words = re.findall(r"[a-z]+", fold(name))
    return {*words, *(word.removesuffix("s") for word in words), *(word.removesuffix("es") for word in words)}


def _has(name: str, words: str) -> bool:
    return not _words(name).isdisjoint(words.split())


def kinds_of(name: str) -> list[WeaponKind]:
    words = _words(name)
    return [kind for kind in _WORDS.weapons if not words.isdisjoint(kind.words.split())]


def is_carried(name: str) -> bool:
    """Whether the name is that of a weapon. In Claw Hammer and Sabre Teeth, the last word decides."""
    words = re.findall(r"[a-z]+", fold(re.split(r" of | with |[,(]", name)[0]))
    if words and _has(words[-1], _WORDS.natural):
        return False
    return any("throwing" not in kind.skills for kind in kinds_of(name))


def is_body_part(name: str) -> bool:
    return _has(name, f"{_WORDS.natural} {_WORDS.either}")


def is_handless(traits: list[str]) -> bool:
    return any(re.match(_WORDS.handless, fold(trait)) for trait in traits)


def usual_range(name: str) -> str:
    """Returns the range to assume for a missile weapon of this name, or nothing for any other."""
    if _has(name, _WORDS.struck):
        return ""
    projected = _WORDS.projected.get(fold(name).rpartition(" ")[2], "")
    return next((kind.range for kind in kinds_of(name) if kind.range), projected)


def throwing_skill(name: str, skills: dict[str, int]) -> int | None:
    """Returns the level of the listed skill that throws a weapon, as Thrown Weapon (Knife) does a dagger."""
    for skill in (skill for kind in kinds_of(name) for skill in kind.skills):
        level = skills.get(f"thrown weapon ({skill})") or skills.get(f"{skill} throwing")
        if level:
            return level
    return None


def skill_for(name: str, skills: dict[str, int], natural: bool) -> tuple[str, int] | None:
    """Returns the listed skill that wields a weapon, and its level."""
    padded = f" {fold(name)} "
    wanted = [skill for skill in skills if f" {skill} " in padded]
    wanted.sort(key=len, reverse=True)
    wanted += [skill for kind in kinds_of(name) for skill in kind.skills]
    if natural:
        wanted += _UNARMED
    for each in wanted:
        for skill, level in skills.items():
            if skill == each or skill.startswith(f"{each} ("):
                return skill, level
    return None
