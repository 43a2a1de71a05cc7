"""The character form: a stat block, and a list of spells."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from rules.core.names import fold, in_english
from rules.core.refusal import quoted
from rules.core.system import Box, Document
from rules.core.words import N_, Text, msg, worded
from rules.heroic_combat import spell_list, stat_block, writing
from rules.heroic_combat.sheet import Sheet
from rules.sheets.entries import noting

_BLOCK, _SPELLS = "stat-block", "spells"
_STARTER_NAME = N_("New Fighter")
_EQUATION = re.compile(r"(?m)^ ?([^:\n]{1,30}?) ?: ?(.{1,100}?) = (.{1,100})$")


def boxes(sheet: Sheet | None) -> tuple[Box, ...]:
    block = f"{worded(_STARTER_NAME)}\n{writing.STARTER}" if sheet is None else _as_block(sheet)
    return (
        Box(_BLOCK, N_("Stat block"), block, N_("Paste a GURPS stat block, with the name on its first line")),
        Box(_SPELLS, N_("Spells, one a line"), spell_list.written(sheet) if sheet else "", spell_list.EXAMPLE),
    )


def _as_block(sheet: Sheet) -> str:
    weapons = tuple(replace(weapon, follow_up=None) for weapon in sheet.entries)
    block = writing.as_stat_block(replace(sheet, weapons=weapons, spells={}, magery=None))
    heading = worded("follow-up", "key").capitalize()
    return "\n".join([block, *(f"{heading}: {label} = {name}" for label, name in sheet.follow_ups.items())])


def _follow_ups(block: str) -> tuple[str, list[tuple[str, str]]]:
    """The stat block without our lines for follow-ups, and each of those as a weapon and an ability."""
    found = []
    for line in _EQUATION.finditer(block):
        if fold(in_english(line[1], ["follow-up"])) in ("follow up", "followup"):
            found.append((line[2], line[3]))
            block = block.replace(line[0], "", 1)
    return block, found


def read(typed: Mapping[str, str], faults: list[Text]) -> tuple[Document, list[Text]]:
    block, follow_ups = _follow_ups(typed.get(_BLOCK, ""))
    document: Document = {}
    notes: list[Text] = []
    with noting(faults):
        document, notes = stat_block.read(block)
    if not document:
        return {}, []
    for label, name in follow_ups:
        named = [weapon for weapon in document["weapons"] if fold(label) in _names_of(weapon)]
        if not named:
            faults.append(
                msg("The follow-up is for {weapon}, but the stat block has no such attack.", weapon=quoted(label))
            )
        for weapon in named:
            weapon["follow-up"] = name
    spell_list.read(typed.get(_SPELLS, ""), document, faults)
    return document, notes


def _names_of(weapon: Document) -> tuple[str, ...]:
    """With its usage and without, which a stat block may have as the last word of the name."""
    name = fold(weapon["name"])
    return name, fold(f"{name} {weapon.get('usage', '')}"), re.sub(r" (?:swing|thrust|thrown)$", "", name)
