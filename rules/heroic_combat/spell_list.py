"""A sheet's list of spells: its usual form, and its box in the character form."""

import re

from msgspec import to_builtins
from msgspec.structs import replace

from rules.core import limits
from rules.core.names import as_shown, checked_name, fold, in_english
from rules.core.refusal import Refusal, quoted
from rules.core.system import Document
from rules.core.words import N_, Text, joined, listed, msg, msgn, vocab, worded
from rules.heroic_combat.notation import HEADINGS, read_damage
from rules.heroic_combat.sheet import Sheet
from rules.heroic_combat.spells import MOST_MAGERY, TABLE, Learned
from rules.sheets import ability_lines, pairs
from rules.sheets.entries import noting
from rules.sheets.shape import SheetFault, key_of, known_word

MAGERY = ("magery", "power investiture")
RESERVE = "energy reserve"
EXAMPLE = N_("magery: 2\nfireball: 14\nhush: 13, cost=2, resist=Will")
_MAGIC_TRAIT = re.compile(rf"({'|'.join((*MAGERY, RESERVE))})\D{{0,30}}(\d{{1,6}})(?![\d%])")
_LINE = re.compile(r"(?P<name>.{1,200}?)[ :=-]{1,3}(?P<level>\d{1,9})(?:[,;] ?(?P<figures>.*))?")
_MOST_NAMED = 8


def checked(sheet: Sheet, notes: list[Text]) -> Sheet:
    """Moves Magery and an Energy Reserve from the traits to the sheet's own keys, and says what the spells do."""
    spells = {}
    for typed, entry in sheet.spells.items():
        name = in_english(typed, TABLE)
        if name in sheet.spells:  # a sheet that gives both names keeps both
            name = typed
        spells[name] = _checked_entry(sheet, name, entry)
    sheet = _with_traits(replace(sheet, spells=spells), notes)
    played = [vocab(spell.name) for spell in sheet.learned if spell.has_effect]
    others = len(spells) - len(played)
    sentences = [msg("Spells that take effect: {spells}.", spells=listed(played, most=_MOST_NAMED))] if played else []
    if others:
        sentences.append(
            msgn(
                "{count} spell is rolled, paid for and handed to the GM.",
                "{count} spells are rolled, paid for and handed to the GM.",
                others,
            )
        )
    notes.append(joined(sentences, " "))
    return sheet


def reserve_note(points: int) -> Text:
    return msg("An Energy Reserve of {points} is added to FP.", points=points)


def _with_traits(sheet: Sheet, notes: list[Text]) -> Sheet:
    kept, magery, reserve = [], [], 0
    for trait in sheet.traits:
        found = _MAGIC_TRAIT.match(fold(trait))
        if found is None:
            kept.append(trait)
        elif found[1] == RESERVE:
            reserve += int(found[2])
        else:
            magery.append(int(found[2]))
    if max(magery, default=0) > MOST_MAGERY:
        raise SheetFault(
            "Magery is at most {most}, not {level}.", path=("traits",), most=MOST_MAGERY, level=max(magery)
        )
    if reserve:
        notes.append(reserve_note(reserve))
    return replace(
        sheet,
        traits=tuple(kept),
        magery=max(magery, default=None) if sheet.magery is None else sheet.magery,
        fp=min(limits.FIGURE, (sheet.fp or 0) + reserve),
    )


def _checked_entry(sheet: Sheet, name: str, entry: int | Learned) -> int | Learned:
    try:
        checked_name(name, N_("spell's name"))
        if isinstance(entry, int):
            return entry
        if entry.resist:
            entry = replace(entry, resist=HEADINGS[known_word(entry.resist, list(sheet.attributes), N_("attribute"))])
        if entry.power and (len(entry.power) != 2 or entry.power[0] > entry.power[1]):
            raise Refusal("Give the least power and then the most, as in [1, 4].")
        if entry.damage:
            entry = replace(entry, damage=_checked_damage(entry))
        elif entry.range or entry.explosive or entry.skill is not None:
            raise Refusal("range, skill and explosive belong to an attack, so give damage too, or leave them out.")
    except Refusal as refusal:
        raise SheetFault(
            "{where}: {fault}", word=name, path=("spells", name), where=quoted(name), fault=refusal.text
        ) from None
    return entry.level if entry == Learned(entry.level) else entry


def _checked_damage(entry: Learned) -> str:
    damage = read_damage(entry.damage)
    if damage.times != 1 or not damage.dice:
        raise Refusal("A spell's damage is dice for each point of power, as in 1d-1 burning.")
    if entry.power and damage.dice * entry.power[1] > limits.AMOUNT_DICE:
        raise Refusal("An amount has at most {most} dice.", most=limits.AMOUNT_DICE)
    return str(damage)


def written(sheet: Sheet) -> str:
    magery, names = worded("magery", "key"), as_shown(TABLE)
    lines = [] if sheet.magery is None else [f"{magery}: {sheet.magery}"]
    for name, entry in sheet.spells.items():
        figures: Document = {"level": entry} if isinstance(entry, int) else to_builtins(entry)
        if "power" in figures:
            figures["power"] = "-".join(map(str, figures["power"]))
        level, keys = figures.pop("level"), as_shown(figures, context="key")
        shown = pairs.written({keys[key]: value for key, value in figures.items()}, "=")
        lines.append(", ".join([f"{names.get(name, name)}: {level}", *shown]))
    return "\n".join(lines)


def read(text: str, document: Document, faults: list[Text]) -> None:
    """Adds what the form's box says to a sheet's keys, and each line that can't be read to the faults."""
    typed: Document = {}
    for line in filter(str.strip, re.split(r"\n|;(?![^;\n]{0,20}=)", text)):
        with noting(faults):
            name, figures = _read_line(line)
            if in_english(name, MAGERY) in MAGERY:
                document["magery"] = figures["level"]
            else:
                pairs.put(typed, name, figures)
    if typed:
        document["spells"] = document.get("spells", {}) | typed


def _read_line(line: str) -> tuple[str, Document]:
    found = _LINE.fullmatch(" ".join(line.split()).rstrip("."))
    if found is None:
        raise Refusal("{line} needs a spell's name and its level, as in fireball: 14.", line=quoted(line.strip()))
    figures = pairs.read(found["figures"] or "", quoted(found["name"]), ("explosive",), example="cost=2")
    if "power" in figures:
        figures["power"] = ability_lines.read_power(figures["power"])
    return key_of(found["name"]), figures | {"level": found["level"]}
