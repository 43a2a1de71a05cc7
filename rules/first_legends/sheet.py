"""A First Legends sheet, and what follows from it."""

from functools import cached_property
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules.core import state
from rules.core.names import checked_name, nearest
from rules.core.refusal import listed
from rules.first_legends.tables import ARMOURS, BARE_HANDS, SKILLS, WEAPONS, Weapon
from rules.sheets.shape import SheetFault, key_of, known_word

Score = Annotated[int, Meta(ge=0, le=999)]
Modifier = Annotated[int, Meta(ge=-99, le=99)]
Word = Annotated[str, Meta(min_length=1, max_length=40)]

_ASSUMED = {"strength": 10, "coordination": 10, "rapidity": 5}
_SINGULAR = {f"{skill}s": skill for skill in SKILLS} | {"staves": "staff", "bare hand": "bare hands"}


class NaturalWeapon(Struct, frozen=True, omit_defaults=True):
    name: Word
    skill: Score | Word  # a level, or the name of one of the sheet's skills
    attack: Modifier = 0
    parry: Modifier | None = None


class Arm(Struct, frozen=True):
    """A weapon as this fighter wields it."""

    slot: int  # its place in the sheet's list
    weapon: Weapon
    level: int
    hands: int  # a natural weapon takes none

    @property
    def skill_term(self) -> tuple[str, int]:
        """The skill as a term of the working: "axe skill" if the weapon's own term is also called "axe"."""
        label = self.weapon.skill
        if label == self.weapon.name:
            label += " skill"
        return label, self.level


class Sheet(state.Sheet, frozen=True, kw_only=True):
    strain: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    physical: Score | None = None
    mental: Score | None = None
    strength: Score | None = None
    coordination: Score | None = None
    rapidity: Score | None = None
    combat: Score = 5
    armour: Score | Word = 0
    multiplier: Annotated[float, Meta(gt=0, le=100)] = 1.0
    weapons: Annotated[tuple[Word | NaturalWeapon, ...], Meta(max_length=20)] = ()
    skills: dict[Word, Score] = {}

    def skill(self, name: str) -> int:
        return self.skills.get(name, self.combat)

    @cached_property
    def most_strain(self) -> int:
        return self.strain or 2 * (self.physical or 0) + (self.mental or 0)

    @cached_property
    def protection(self) -> int:
        return ARMOURS[self.armour] if isinstance(self.armour, str) else self.armour

    @cached_property
    def arms(self) -> tuple[Arm, ...]:
        return tuple(self._arm(slot, entry) for slot, entry in enumerate(self.weapons))

    @cached_property
    def bare_hands(self) -> Arm:
        return Arm(-1, BARE_HANDS, self.skill(BARE_HANDS.skill), 0)

    def _arm(self, slot: int, entry: str | NaturalWeapon) -> Arm:
        if isinstance(entry, NaturalWeapon):
            if isinstance(entry.skill, int):
                skill, level = "skill", entry.skill
            else:
                skill, level = entry.skill, self.skill(entry.skill)
            return Arm(slot, Weapon(entry.name, skill, entry.attack, entry.parry), level, 0)
        weapon = WEAPONS[entry]
        one_handed = weapon.one_hand is not None and weapon.one_hand <= (self.strength or 0)
        return Arm(slot, weapon, self.skill(weapon.skill), 1 if one_handed else 2)


def checked(sheet: Sheet) -> tuple[Sheet, list[str]]:
    if sheet.strain is None and (sheet.physical is None or sheet.mental is None or not sheet.most_strain):
        astray = next((_hint(key) for key in ("strain", "physical", "mental") if key in sheet.skills), "")
        raise SheetFault(f"The sheet needs strain, or both physical and mental to work it out from.{astray}")
    assumed = {key: value for key, value in _ASSUMED.items() if getattr(sheet, key) is None}
    notes = [f"Not given, so taken as: {listed(f'{k} {v}' for k, v in assumed.items())}."] if assumed else []
    skills: dict[str, int] = {}
    for typed, level in sheet.skills.items():
        skill = _SINGULAR.get(typed, typed)
        if skill in skills:
            raise SheetFault(f"The skill {skill} is given twice. Keep one.", typed)
        skills[skill] = level
        if skill not in SKILLS:
            notes.append(f"Kept {skill}, which is no skill of the game.{_hint(skill)}")
    armour = known_word(sheet.armour, list(ARMOURS), "armour") if isinstance(sheet.armour, str) else sheet.armour
    sheet = replace(sheet, skills=skills, armour=armour, **assumed)
    return replace(sheet, weapons=tuple(_checked_weapon(sheet, entry) for entry in sheet.weapons)), notes


def _hint(skill: str) -> str:
    if skill in Sheet.__struct_fields__:
        return f" To set the sheet's own {skill}, move it out of skills; in TOML, above [skills]."
    close = nearest(skill, SKILLS, 0.7)
    return f" Did you mean {close}?" if close else ""


def _checked_weapon(sheet: Sheet, entry: str | NaturalWeapon) -> str | NaturalWeapon:
    if isinstance(entry, NaturalWeapon):
        skill = entry.skill
        if isinstance(skill, str):
            skill = known_word(_SINGULAR.get(key_of(skill), skill), [*sheet.skills, *SKILLS], "skill")
        return replace(entry, name=checked_name(entry.name, "weapon's name"), skill=skill)
    weapon = WEAPONS[known_word(entry, list(WEAPONS), "weapon")]
    strength = min(need for need in (weapon.one_hand, weapon.two_hands) if need is not None)
    for label, need, has in (
        ("Strength", strength, sheet.strength or 0),
        ("Coordination", weapon.coordination, sheet.coordination or 0),
    ):
        if has < need:
            raise SheetFault(f"The {weapon.name} needs {label} {need}, and {sheet.name} has {has}.", entry)
    return weapon.name


def figures(sheet: Sheet) -> list[tuple[str, str]]:
    body = f"Strength {sheet.strength}, Coordination {sheet.coordination}, Rapidity {sheet.rapidity}"
    if sheet.multiplier != 1:
        body += f", damage × {sheet.multiplier:g}"
    armour = f"{sheet.armour} {sheet.protection}" if isinstance(sheet.armour, str) else str(sheet.armour)
    skills = [*(f"{name} {level}" for name, level in sheet.skills.items()), f"others {sheet.combat}"]
    return [
        ("Body", body),
        ("Armour", armour),
        ("Weapons", ", ".join(map(_arm_figures, sheet.arms or (sheet.bare_hands,)))),
        ("Skills", ", ".join(skills)),
    ]


def _arm_figures(arm: Arm) -> str:
    targets = ", ".join(f"{use} {arm.level + bonus}" for use, bonus in arm.weapon.uses.items())
    return f"{arm.weapon.name} ({targets})"
