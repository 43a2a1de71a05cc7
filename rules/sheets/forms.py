"""A sheet as the few text boxes of a form that can be filled in on a phone, and back."""

import re
from collections.abc import Container, Mapping
from contextlib import suppress

from rules.core.names import as_shown
from rules.core.refusal import Refusal, quoted
from rules.core.state import Sheet
from rules.core.system import AnySystem, Box, Document
from rules.core.words import ENGLISH, N_, Text, joined, language, msg, speaking, vocab, worded
from rules.sheets import ability_lines, last_box, pairs
from rules.sheets.character import Character, to_document
from rules.sheets.entries import MOST_FAULTS, Entry, Faults, checked, entries_of, noting
from rules.sheets.fields import figure_sections
from rules.sheets.shape import known_word

_MORE = "more"
_MOST_BOXES = 5  # Discord's limit


def form(system: AnySystem, sheet: Sheet | None) -> tuple[Box, ...]:
    """Returns the boxes of a form, filled in from the sheet, or from the game's blank one.

    Keys and names are in the reader's language, unless the sheet would then read back as another.
    """
    boxes = _filled(system, sheet)
    if sheet is None or language() == ENGLISH:
        return boxes
    with suppress(Refusal):
        if read_form(system, {box.key: box.text for box in boxes}).sheet == sheet:
            return boxes
    with speaking(ENGLISH):
        return _filled(system, sheet)


def _filled(system: AnySystem, sheet: Sheet | None) -> tuple[Box, ...]:
    document = to_document(system, sheet) if sheet else dict(system.blank)
    document.pop("system", None)
    own = system.form(sheet)
    if own:
        keys = ("abilities", "ammunition", "items", "flying")
        common: Document = {key: document[key] for key in keys if key in document}
        more = Box(_MORE, N_("Abilities, ammunition and items"), last_box.written(system, common), last_box.HINT)
        return (*own, more)[:_MOST_BOXES]
    name = document.pop("name", "")
    figures = {}
    for key, section in figure_sections(system).items():
        place = document.get(section, {}) if section else document
        if pairs.is_plain(place.get(key)):
            figures[key] = place.pop(key)
    # What a line can't hold stays in the document, and so goes into the last box.
    skills, weapons = {}, []
    if all(pairs.is_plain(skill) for skill in document.get("skills", {})):
        skills = document.pop("skills", {})
    if all(_fits_a_line(weapon) for weapon in document.get("weapons", [])):
        weapons = document.pop("weapons", [])
    # The reader knows only the game's listed skills by their translations.
    skill_lines = _lines(skills, "skill", own=skills.keys() - set(system.skills))
    hints = system.form_hints
    more_hint = joined((ability_lines.EXAMPLE, vocab(hints["more"])), "\n") if "more" in hints else last_box.HINT
    return (
        Box("name", N_("Name"), name),
        Box("figures", N_("Figures, one a line"), "\n".join(_lines(figures, "key")), hints.get("figures", "")),
        Box("skills", N_("Skills, one a line"), "\n".join(skill_lines), hints.get("skills", "")),
        Box("weapons", N_("Weapons, one a line"), "\n".join(map(_weapon_line, weapons)), hints.get("weapons", "")),
        Box(_MORE, N_("Abilities, ammunition, items, other keys"), last_box.written(system, document), more_hint),
    )


def read_form(system: AnySystem, boxes: Mapping[str, str]) -> Character:
    """Makes a character of a form's boxes, by their keys. Raises Faults with all that is wrong in them."""
    faults: list[Text] = []
    notes: list[Text] = []
    own = system.form(None)
    if own:
        found, notes = _read_own_boxes(system, own, boxes, faults)
    else:
        found = _read_common_boxes(system, boxes, faults)
    more = last_box.read(system, boxes.get(_MORE, ""), faults)
    if not found:
        raise Faults(faults[:MOST_FAULTS])  # with no sheet, the last box can't be checked against one
    return checked(system, found + more, notes, faults)


def _read_own_boxes(
    system: AnySystem, blank: tuple[Box, ...], boxes: Mapping[str, str], faults: list[Text]
) -> tuple[list[Entry], list[Text]]:
    document, notes = system.read_form(boxes, faults)
    if document:
        return _entries(document), notes
    # The first box gave no fighter, so the later ones are checked against the blank form's.
    document, _ = system.read_form({**boxes, blank[0].key: blank[0].text}, faults)
    with noting(faults):
        checked(system, _entries(document), [], [])
    return [], []


def _entries(document: Document) -> list[Entry]:
    return [entry for key, value in document.items() for entry in entries_of(key, value)]


def _read_common_boxes(system: AnySystem, boxes: Mapping[str, str], faults: list[Text]) -> list[Entry]:
    entries = [Entry("name", boxes.get("name", ""))]
    sections = figure_sections(system)
    for part in pairs.parts(boxes.get("figures", "")):
        with noting(faults):
            for typed, value in pairs.read(part, N_("Figures")).items():
                key = known_word(typed if typed in sections else system.usual(typed), list(sections), N_("figure"))
                entries.append(Entry(key, value, sections[key]))
    for part in pairs.parts(boxes.get("skills", "")):
        with noting(faults):
            entries += [Entry(skill, level, "skills") for skill, level in pairs.read(part, N_("Skills")).items()]
    for line in boxes.get("weapons", "").splitlines():
        with noting(faults):
            entries += [Entry("weapons", weapon, listed=True) for weapon in _read_weapons(line)]
    return entries


def _lines(entries: Document, context: str = "", joint: str = ": ", own: Container[str] = ()) -> list[str]:
    keys = as_shown(entries, own, context)
    shown = {}
    for key, value in entries.items():
        # A follow-up names one of the sheet's abilities, which the last box leaves as they are.
        translated = isinstance(value, str) and key != "follow-up"
        shown[keys[key]] = worded(value) if translated else value
    return pairs.written(shown, joint)


def _fits_a_line(weapon: object) -> bool:
    if isinstance(weapon, dict):
        return "name" in weapon and len(weapon) > 1 and all(map(pairs.is_plain, weapon.values()))
    return pairs.is_plain(weapon)


def _weapon_line(weapon: str | Document) -> str:
    if isinstance(weapon, str):
        return worded(weapon)
    figures = {key: value for key, value in weapon.items() if key != "name"}
    return f"{weapon['name']}: {', '.join(_lines(figures, 'key', '='))}"


def _read_weapons(line: str) -> list[str | Document]:
    name, colon, figures = line.partition(":")
    if colon and figures.strip():
        return [{"name": name} | pairs.read(figures, msg("Weapons, {weapon}", weapon=quoted(name)))]
    return [each for each in re.split(r"[,;]", name) if each.strip()]
