"""A sheet as the few text boxes of a form that can be filled in on a phone, and back."""

import re
from collections.abc import Mapping
from typing import Any

import tomli_w
from msgspec import inspect

from rules.core.refusal import Refusal, quoted
from rules.core.state import Sheet
from rules.core.system import AnySystem, Box, Document
from rules.sheets.character import Character, from_document, to_document
from rules.sheets.fields import sheet_keys
from rules.sheets.shape import SheetFault, key_of, known_word
from rules.sheets.text import parse_toml

_PAIR = re.compile(r"([^:=]+?) ?[:=] ?(.+)|(.+?) ([-+−]?\d\S*)|(\S+) (.+)")


def form(system: AnySystem, sheet: Sheet | None) -> tuple[Box, ...]:
    """Returns the boxes of a form, filled in from the sheet, or from the game's blank one."""
    own = system.form(sheet)
    if own:
        return own
    document = to_document(system, sheet) if sheet else dict(system.blank)
    document.pop("system", None)
    name = document.pop("name", "")
    figures = {}
    for key, section in _figure_sections(system).items():
        place = document.get(section, {}) if section else document
        if _plain(place.get(key)):
            figures[key] = place.pop(key)
    # What a line can't hold stays in the document, and so goes into the last box.
    skills, weapons = {}, []
    if all(_plain(skill) for skill in document.get("skills", {})):
        skills = document.pop("skills", {})
    if all(_fits_a_line(weapon) for weapon in document.get("weapons", [])):
        weapons = document.pop("weapons", [])
    rest = tomli_w.dumps({key: value for key, value in document.items() if value not in ({}, [])})
    hints = system.form_hints
    return (
        Box("name", "Name", name),
        Box("figures", "Figures, one a line", "\n".join(_pairs(figures, ": ")), hints.get("figures", "")),
        Box("skills", "Skills, one a line", "\n".join(_pairs(skills, ": ")), hints.get("skills", "")),
        Box("weapons", "Weapons, one a line", "\n".join(map(_weapon_line, weapons)), hints.get("weapons", "")),
        Box("more", "Any other keys of a sheet, as TOML", rest.strip(), hints.get("more", "")),
    )


def read_form(system: AnySystem, boxes: Mapping[str, str]) -> Character:
    """Makes a character of a form's boxes, by their keys."""
    own = system.read_form(boxes)
    if own:
        return from_document(system, *own)
    document: Document = {"name": boxes.get("name", "")}
    sections = _figure_sections(system)
    for typed, value in _read_pairs(boxes.get("figures", "").splitlines(), "Figures").items():
        key = known_word(typed if typed in sections else system.usual(typed), list(sections), "figure")
        place = document.setdefault(sections[key], {}) if sections[key] else document
        _put(place, key, value)
    skills = _read_pairs(boxes.get("skills", "").splitlines(), "Skills")
    if skills:
        document["skills"] = skills
    for line in boxes.get("weapons", "").splitlines():
        for weapon in _read_weapons(line):
            document.setdefault("weapons", []).append(weapon)
    for key, value in parse_toml(boxes.get("more", "")).items():
        _put(document, key_of(key), value)
    return from_document(system, document)


def _figure_sections(system: AnySystem) -> dict[str, str]:
    """Returns the key of each single figure of a sheet, with the section that holds it, if any."""
    sections: dict[str, str] = {}
    for key, kind in sheet_keys(system).items():
        if isinstance(kind, inspect.StructType):
            sections |= {field.encode_name: key for field in kind.fields}
        elif not isinstance(kind, inspect.DictType | inspect.VarTupleType):
            sections[key] = ""
    return sections


def _plain(value: object) -> bool:
    """Whether a line can hold the value and give it back."""
    return isinstance(value, int | float) or (isinstance(value, str) and not re.search(r"[:=,;]|^$", value))


def _fits_a_line(weapon: object) -> bool:
    if isinstance(weapon, dict):
        return "name" in weapon and len(weapon) > 1 and all(map(_plain, weapon.values()))
    return _plain(weapon)


def _pairs(entries: Mapping[str, Any], joint: str) -> list[str]:
    pairs = []
    for key, value in entries.items():
        text = str(value).lower() if isinstance(value, bool) else value
        pairs.append(f"{key}{joint}{text}")
    return pairs


def _weapon_line(weapon: str | Document) -> str:
    if isinstance(weapon, str):
        return weapon
    figures = {key: value for key, value in weapon.items() if key != "name"}
    return f"{weapon['name']}: {', '.join(_pairs(figures, '='))}"


def _read_weapons(line: str) -> list[str | Document]:
    name, colon, figures = line.partition(":")
    if colon and figures.strip():
        return [{"name": name} | _read_pairs([figures], f"Weapons, {quoted(name)}")]
    return [each for each in re.split(r"[,;]", name) if each.strip()]


def _read_pairs(lines: list[str], box: str) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for line in lines:
        # A comma between digits is a decimal one.
        for typed in re.split(r";|,(?!\d)", line):
            part = " ".join(typed.split())
            if not part:
                continue
            pair = _PAIR.fullmatch(part[:200])
            if pair is None:
                raise Refusal(f"{box}: {quoted(part)} needs a name and a value, as in dodge: 12.")
            key, value = filter(None, pair.groups())
            _put(entries, key_of(key), value.strip('"“”'))
    return entries


def _put(entries: dict[str, Any], key: str, value: object) -> None:
    if key in entries:
        raise SheetFault(f"{quoted(key)} is given twice. Keep one.")
    entries[key] = value
