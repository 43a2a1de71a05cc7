"""A sheet in words: as a stat block that reads back unchanged, and as its main figures."""

from contextlib import suppress

from rules.core.refusal import Refusal
from rules.heroic_combat import stat_block
from rules.heroic_combat.sheet import Sheet, Weapon
from rules.heroic_combat.sheet_check import checked_weapon
from rules.heroic_combat.tables import LOADS
from rules.sheets.shape import shaped

STARTER = """New Fighter
ST 11  DX 11  HT 11
HP 11  FP 11
Basic Speed 5.5  Dodge 8  Move 5
DR 2
Shield (DB 1) - Shield (12)
Shortsword swing (12): 1d+1 cutting, Reach 1.
Shortsword thrust (12): 1d-1 impaling, Reach 1."""


def as_stat_block(sheet: Sheet) -> str:
    lines = [
        _name(sheet.name),
        f"ST {sheet.st}  DX {sheet.dx}  HT {sheet.ht}",
        f"HP {_pool(sheet.hp or 0, sheet.hp_lost)}  FP {_pool(sheet.fp or 0, sheet.fp_lost)}",
        f"Basic Speed {sheet.basic_speed:g}  Dodge {sheet.dodge}  Move {sheet.move}",
        f"Encumbrance {LOADS[sheet.load]}" if sheet.encumbrance is not None else "",
        _armour(sheet),
        f"Shield (DB {sheet.db}) - Shield ({sheet.shield})" if sheet.shield else "",
        *map(_attack, sheet.entries),
    ]
    return "\n".join(filter(None, lines))


def figures(sheet: Sheet) -> list[tuple[str, str]]:
    shield = f"; Shield {sheet.shield} (DB {sheet.db})" if sheet.shield else ""
    attacks = "; ".join(f"{weapon.label} ({weapon.skill}) {_effect(weapon)}" for weapon in sheet.entries)
    return [
        ("Body", f"ST {sheet.st}, DX {sheet.dx}, HT {sheet.ht}, Basic Speed {sheet.basic_speed:g}"),
        ("Movement", f"Move {sheet.move}, encumbrance {LOADS[sheet.load]}"),
        ("Defence", f"Dodge {sheet.dodge}; {_armour(sheet)}{shield}"),
        ("Attacks", attacks or "none"),
    ]


def _pool(most: int, lost: int) -> str:
    return f"{most - lost}/{most}" if lost else str(most)


def _armour(sheet: Sheet) -> str:
    exceptions = "".join(f", {change:+} vs. {kind}" for kind, change in sheet.dr_vs.items())
    return f"DR {sheet.dr}{'*' * sheet.flexible}{exceptions}"


def _effect(weapon: Weapon) -> str:
    distance = f"Acc {weapon.acc}, Range {weapon.range}" if weapon.range else f"Reach {weapon.reach}"
    return f"{weapon.damage}, {distance}"


def _name(name: str) -> str:
    with suppress(Refusal):
        if stat_block.read(name) == ({"name": name, "weapons": []}, []):
            return name
    return f'Name: "{name}"'


def _attack(weapon: Weapon) -> str:
    """Plainly if that reads back the same, and else with its name in quotes."""
    rest = f" ({weapon.skill}): {_effect(weapon)}{', natural' * weapon.natural}."
    with suppress(Refusal):
        tables, notes = stat_block.read_weapons(weapon.label + rest, 0)
        if not notes and [checked_weapon(shaped(table, Weapon)) for table in tables] == [weapon]:
            return weapon.label + rest
    return f'"{weapon.name}"' + (f" [{weapon.usage}]" if weapon.usage else "") + rest
