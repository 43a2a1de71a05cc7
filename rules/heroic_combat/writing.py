"""A sheet as a stat block that reads back unchanged. It is in GURPS's English, which is what the reader knows."""

from collections.abc import Container

from msgspec.structs import replace

from rules.core.refusal import Refusal
from rules.heroic_combat import stat_block
from rules.heroic_combat.notation import HEADINGS
from rules.heroic_combat.sheet import Sheet, Weapon
from rules.heroic_combat.sheet_check import checked
from rules.heroic_combat.tables import LOADS
from rules.sheets.shape import shaped

STARTER = """ST 11  DX 11  IQ 10  HT 11
HP 11  FP 11
Basic Speed 5.5  Dodge 8  Move 5
DR 2
Shield (DB 1) - Shield (12)
Shortsword swing (12): 1d+1 cutting, Reach 1.
Shortsword thrust (12): 1d-1 impaling, Reach 1.
Traits: none
Skills: Stealth-11; First Aid-10."""


def as_stat_block(sheet: Sheet) -> str:
    """Writes plainly whatever reads back the same, and the rest in quotes."""
    sheet = replace(sheet, abilities=(), ammunition={}, items={}, flying=False)
    plain = _written(sheet, ())
    read = _read_back(plain)
    if read == sheet:
        return plain
    if read is not None:
        mended = _written(sheet, _differences(sheet, read))
        if _read_back(mended) == sheet:
            return mended
    return _written(sheet, {"name", "encumbrance", "shield", "weapons", *sheet.entries, *sheet.skills, *sheet.traits})


def _read_back(block: str) -> Sheet | None:
    try:
        return checked(shaped(stat_block.read(block)[0], Sheet))[0]
    except Refusal:
        return None


def _differences(sheet: Sheet, read: Sheet) -> set[object]:
    """Returns the keys, weapons, skills and traits that did not come back as they were."""
    found: set[object] = {
        key for key in ("name", "encumbrance", "shield", "weapons") if getattr(sheet, key) != getattr(read, key)
    }
    found |= {weapon for place, weapon in enumerate(sheet.entries) if read.entries[place : place + 1] != (weapon,)}
    found |= {skill for skill, level in sheet.skills.items() if read.skills.get(skill) != level}
    return found | (set(sheet.traits) - set(read.traits))


def _written(sheet: Sheet, exact: Container[object]) -> str:
    """`exact` holds what must be spelled out, since the reader would make something else of it."""
    lines = [
        f'Name: "{sheet.name}"' if "name" in exact else sheet.name,
        "  ".join(_scores(sheet, "st", "dx", "iq", "ht", "will", "per")),
        f"HP {_pool(sheet.hp or 0, sheet.hp_lost)}  FP {_pool(sheet.fp or 0, sheet.fp_lost)}",
        "  ".join(_scores(sheet, "basic_speed", "dodge", "move") + _size(sheet)),
    ]
    if sheet.encumbrance is not None:
        lines.append(f"Encumbrance {LOADS[sheet.load]}")
    elif "encumbrance" in exact:
        lines.append("Encumbrance auto")
    lines.append(_armour(sheet))
    if sheet.shield:
        lines.append(f"Shield (DB {sheet.db}) - Shield ({sheet.shield})")
    elif "shield" in exact:
        lines.append("Shield: none")
    lines += [_attack(weapon, weapon in exact) for weapon in sheet.entries]
    if not sheet.entries and "weapons" in exact:
        lines.append("Attacks: none")
    traits = [f'"{trait}"' if trait in exact else trait for trait in sheet.traits]
    skills = [
        f'"{name}"-{level}' if name in exact else f"{_titled(name)}-{level}" for name, level in sheet.skills.items()
    ]
    if traits:
        lines.append(f"Traits: {'; '.join(traits)}.")
    if skills:
        lines.append(f"Skills: {'; '.join(skills)}.")
    return "\n".join(lines)


def _scores(sheet: Sheet, *keys: str) -> list[str]:
    return [f"{HEADINGS[key]} {getattr(sheet, key):.7g}" for key in keys if getattr(sheet, key) is not None]


def _size(sheet: Sheet) -> list[str]:
    return [f"SM {sheet.sm:+}"] if sheet.sm else []


def _titled(skill: str) -> str:
    return skill[:1].upper() + skill[1:]


def _pool(most: int, lost: int) -> str:
    return f"{most - lost}/{most}" if lost else str(most)


def _armour(sheet: Sheet) -> str:
    exceptions = "".join(f", {change:+} vs. {kind}" for kind, change in sheet.dr_vs.items())
    return f"DR {sheet.dr}{'*' if sheet.flexible else ''}{exceptions}"


def _effect(weapon: Weapon) -> str:
    if not weapon.range:
        return f"{weapon.damage}, Reach {weapon.reach}"
    shots = f", Shots {weapon.shots}" if weapon.shots else ""
    return f"{weapon.damage}, Acc {weapon.acc}, Range {weapon.range}{shots}"


def _attack(weapon: Weapon, exact: bool) -> str:
    head = weapon.label
    if exact:
        head = f'"{weapon.name}" [{weapon.usage}]' if weapon.usage else f'"{weapon.name}"'
    return f"{head} ({weapon.skill}): {_effect(weapon)}{', natural' if weapon.natural else ''}."
