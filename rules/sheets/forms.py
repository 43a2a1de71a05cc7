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
    if own := system.form(sheet):
        return own
    document = to_document(system, sheet) if sheet else dict(system.blank)
    document.pop("system", None)
    name, figures = document.pop("name", ""), {}
    for key, (table, _) in _figure_keys(system).items():
        place = document.get(table, {}) if table else document
        if _plain(place.get(key)):
            figures[key] = place.pop(key)
    skills = document.pop("skills", {}) if all(map(_plain, document.get("skills", {}))) else {}
    weapons = document.pop("weapons", []) if all(map(_fits_a_line, document.get("weapons", []))) else []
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
    if own := system.read_form(boxes):
        return from_document(system, *own)
    document: Document = {"name": boxes.get("name", "")}
    keys = _figure_keys(system)
    for typed, value in _read_pairs(boxes.get("figures", "").splitlines(), "Figures").items():
        table, key = keys[known_word(typed, list(keys), "figure")]
        _put(document.setdefault(table, {}) if table else document, key, value)
    if skills := _read_pairs(boxes.get("skills", "").splitlines(), "Skills"):
        document["skills"] = skills
    if weapons := [weapon for line in boxes.get("weapons", "").splitlines() for weapon in _read_weapons(line)]:
        document["weapons"] = weapons
    for key, value in parse_toml(boxes.get("more", "")).items():
        _put(document, key_of(key), value)
    return from_document(system, document)


def _figure_keys(system: AnySystem) -> dict[str, tuple[str, str]]:
    """Each single figure of a sheet, with the table that holds it, if any."""
    keys: dict[str, tuple[str, str]] = {}
    for key, kind in sheet_keys(system).items():
        if isinstance(kind, inspect.StructType):
            keys |= {field.encode_name: (key, field.encode_name) for field in kind.fields}
        elif not isinstance(kind, inspect.DictType | inspect.VarTupleType):
            keys[key] = ("", key)
    return keys


def _plain(value: object) -> bool:
    """Whether a line can hold the value and give it back."""
    return isinstance(value, int | float) or (isinstance(value, str) and not re.search(r"[:=,;]|^$", value))


def _fits_a_line(weapon: object) -> bool:
    if isinstance(weapon, dict):
        return "name" in weapon and len(weapon) > 1 and all(map(_plain, weapon.values()))
    return _plain(weapon)


def _pairs(table: Mapping[str, Any], joint: str) -> list[str]:
    return [f"{key}{joint}{str(value).lower() if isinstance(value, bool) else value}" for key, value in table.items()]


def _weapon_line(weapon: str | Document) -> str:
    if isinstance(weapon, str):
        return weapon
    return f"{weapon['name']}: {', '.join(_pairs({k: v for k, v in weapon.items() if k != 'name'}, '='))}"


def _read_weapons(line: str) -> list[str | Document]:
    name, colon, figures = line.partition(":")
    if colon and figures.strip():
        return [{"name": name} | _read_pairs([figures], f"Weapons, {quoted(name)}")]
    return [each for each in re.split(r"[,;]", name) if each.strip()]


def _read_pairs(lines: list[str], box: str) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for line in lines:
        # A comma between digits is a decimal one.
        for part in filter(None, (" ".join(each.split()) for each in re.split(r";|,(?!\d)", line))):
            pair = _PAIR.fullmatch(part[:200])
            if pair is None:
                raise Refusal(f"{box}: {quoted(part)} needs a name and a value, as in dodge: 12.")
            key, value = filter(None, pair.groups())
            _put(table, key_of(key), value.strip('"“”'))
    return table


def _put(table: dict[str, Any], key: str, value: object) -> None:
    if key in table:
        raise SheetFault(f"{quoted(key)} is given twice. Keep one.")
    table[key] = value
