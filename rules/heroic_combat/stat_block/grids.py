"""Tables that were copied as text, rewritten as the lines that a stat block would have."""

import re
from itertools import groupby

from rules.heroic_combat.stat_block.headings import FIGURE, HEADING, VALUE

Lines = list[tuple[int, str]]  # each with its number in the user's text

_HEADING = re.compile(rf"(?<![a-z])({HEADING}(?:/{HEADING})?):?", re.IGNORECASE)
_VALUE = re.compile(rf"{VALUE}[uf]?(?: ?(?:\([^()]{{0,60}}\)|\[[^\[\]]{{0,9}}\]))?", re.IGNORECASE)
_BACKWARDS = re.compile(rf"([+-]?\d[\d.]{{0,6}}) ({HEADING})", re.IGNORECASE)
_LOAD_ROW = re.compile(r"(?i)(?:none|no encumbrance|light|med(?:ium)?|(?:extra|x)?[ .-]?heavy|x-?hvy|hvy) ?\([0-4]\)")
_FIELD = re.compile(r"(?i)(?:skill|level|damage|dmg|reach|parry|range|acc|rof|shots|bulk|rcl):")
_BETWEEN_CELLS = " |,;.\t"
_COLUMNS = {
    "skill": "skill",
    "level": "skill",
    "lvl": "skill",
    "sl": "skill",
    "to hit": "skill",
    "damage": "damage",
    "dmg": "damage",
    "dam": "damage",
    "usage": "usage",
    "mode": "usage",
}


def without_load_table(lines: Lines) -> Lines:
    """Drops a character sheet's table of Move and Dodge under each load, which doesn't say what is carried."""
    others = [(number, line) for number, line in lines if not _LOAD_ROW.match(line)]
    return others if len(lines) - len(others) > 1 else lines


def with_weapon_rows(lines: Lines) -> Lines:
    """Rewrites the rows under a header such as Weapon | Skill | Damage | Reach."""
    rewritten: Lines = []
    columns: list[str] = []
    for number, line in lines:
        cells = [cell.strip() for cell in line.split("|" if "|" in line else "\t")]
        named = [_COLUMNS.get(cell.lower(), cell) for cell in cells]
        if len(cells) > 2 and "damage" in named[1:] and not re.search(r"\d", line.replace("1/2D", "")):
            columns, line = named, "Attacks:"
        elif len(cells) == len(columns):
            line = _weapon_row(cells[0], dict(zip(columns[1:], cells[1:], strict=True)))
        elif line:
            columns = []
        rewritten.append((number, line.replace("\t", " ")))
    return rewritten


def _weapon_row(name: str, cells: dict[str, str]) -> str:
    head = f"{name} {cells.pop('usage', '')}".strip()
    skill = cells.pop("skill", "")
    if skill.isdecimal():
        head += f" ({skill})"
    damage = cells.pop("damage")
    figures = [f"{column} {cell}" for column, cell in cells.items() if cell.strip("-")]
    return f"{head}: {', '.join([damage, *figures])}."


def with_weapon_cards(lines: Lines) -> Lines:
    """Joins a weapon's name to the lines under it, where they read Skill: 12, Damage: 1d cut and so on."""
    joined: Lines = []
    for is_field, group in groupby(lines, key=lambda line: bool(_FIELD.match(line[1]))):
        run = list(group)
        fields = [text.partition(":") for _, text in run] if is_field else []
        cells = {_COLUMNS.get(label.lower(), label): cell.strip() for label, _, cell in fields}
        has_name = joined and re.fullmatch(r"[^:;]{1,60}:?", joined[-1][1]) and not FIGURE.search(joined[-1][1])
        if has_name and {"skill", "damage"} <= cells.keys() and len(cells) == len(run):
            number, name = joined.pop()
            run = [(number, _weapon_row(name.rstrip(":"), cells))]
        joined += run
    return joined


def with_figures_paired(lines: Lines) -> Lines:
    """Puts each figure after its heading, where they came in a cell to a line, in two rows, or backwards."""
    paired: Lines = []
    waiting: list[str] = []  # headings that have no figure yet
    for number, line in lines:
        if waiting and not line:
            continue
        headings, values = _all(_HEADING, line), _all(_VALUE, line)
        if headings and not line.endswith("."):
            waiting = [*waiting[-20:], *headings]
            continue
        if len(waiting) > 1 and len(values) in (1, len(waiting)):
            line = " ".join(f"{waiting.pop(0)} {value}" for value in values)
        elif len(waiting) > 2 and len(line.split("|")) == len(waiting):
            line = " ".join(f"{waiting.pop(0)} {cell}" for cell in line.split("|"))
        elif waiting and not _HEADING.match(line):
            if re.match(r"(?i)[\d+(-]|n/?a\b|no|light|medium|heavy|torso|ground|air|water", line) or ":" in waiting[-1]:
                line = f"{waiting[-1]} {line}"
            else:
                paired.append((number, " ".join(waiting)))
            waiting = []
        elif waiting:
            if not paired and len(waiting) == 1:
                paired.append((number, waiting[0]))  # a fighter who is called Will
            waiting = []  # they had empty cells
        elif _is_backwards(line, paired[-1][1] if paired else ""):
            line = _BACKWARDS.sub(r"\2 \1", line)
        paired.append((number, line))
    return paired


def _is_backwards(line: str, before: str) -> bool:
    """Whether a line reads 12 ST, 11 DX, and is not just the rest of a line that ended on a heading."""
    is_rest = re.search(rf"(?i)\b{HEADING}:?$", before[-30:])
    return not is_rest and len(_all(_BACKWARDS, line.rpartition(":")[2])) > 1


def _all(pattern: re.Pattern[str], line: str) -> list[str]:
    """Returns the pattern's matches if the line holds nothing else."""
    if pattern.sub("", line).strip(_BETWEEN_CELLS):
        return []
    return [found[0] for found in pattern.finditer(line)]
