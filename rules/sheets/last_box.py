"""The last box of a form: abilities, and whatever has no box of its own, a line each. TOML is read too."""

import json
import re
from typing import Any

from msgspec import inspect

from rules.core.names import as_shown, in_english
from rules.core.refusal import Refusal, quoted
from rules.core.system import AnySystem, Document
from rules.core.words import Text, joined, worded
from rules.sheets import ability_lines, pairs
from rules.sheets.entries import Entry, entries_of, noting
from rules.sheets.fields import figure_sections, sheet_keys
from rules.sheets.shape import key_of
from rules.sheets.text import parse_toml

HINT = joined((ability_lines.EXAMPLE, ability_lines.AMMUNITION, ability_lines.ITEMS), "\n")

# A line with a colon before any = is not TOML.
_OWN_LINE = re.compile(r"""\s*([^\s=:#\[\]{}"'“”‘’][^=:]*):(.*)""")
_NUMBER = re.compile(r"\s*[-+−]?\d+(?:[.,]\d+)?\s*")


def written(system: AnySystem, document: Document) -> str:
    """What no line can hold is written as TOML without headings, which would swallow a key added below them."""
    lines = []
    for key, value in sorted(document.items(), key=lambda pair: pair[0] != "abilities"):
        if value not in ({}, []):
            lines += _lines(system, key, value) or [f"{key} = {_inline(value)}"]
    return "\n".join(lines)


def _lines(system: AnySystem, key: str, value: Any) -> list[str]:
    """Empty if lines would not read back as the value."""
    if key == "abilities":
        lines = [ability_lines.written(system, ability) or "" for ability in value]
        return lines if all(_is_ability(system, line) for line in lines) else []
    heading = as_shown(sheet_keys(system), context="key").get(key, key)
    if pairs.is_plain(value):
        return pairs.written({heading: value}, ": ")
    tables = value if isinstance(value, list) else [value]
    if key == "weapons" or not all(map(_fits_a_line, tables)):
        return []
    if key != "items":  # their names are their owner's
        tables = [_translated(table) for table in tables]
    return [f"{heading}: {', '.join(pairs.written(table, '='))}" for table in tables]


def _translated(table: Document) -> Document:
    keys, shown = as_shown(table, context="key"), {}
    for key, value in table.items():
        shown[keys[key]] = worded(value) if isinstance(value, str) and key != "name" else value
    return shown


def _fits_a_line(table: object) -> bool:
    if not isinstance(table, dict):
        return False
    return all(pairs.is_plain(key) and pairs.is_plain(value) for key, value in table.items()) and not any(
        str(value).strip('"“”') != str(value) for value in table.values()
    )


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_inline(key)} = {_inline(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return json.dumps(value, ensure_ascii=False)


def _sheet_key(system: AnySystem, typed: str) -> str | None:
    wanted = "ammunition" if key_of(typed) == "ammo" else key_of(in_english(typed, sheet_keys(system)))
    return next((key for key in sheet_keys(system) if key_of(key) == wanted), None)


def _figure(system: AnySystem, typed: str, value: object) -> Entry | None:
    """The entry for a figure or a skill, by any of its names."""
    english = in_english(typed, (*figure_sections(system), *system.skills))
    names = {key_of(english), key_of(system.usual(typed))}
    for key, section in figure_sections(system).items():
        if key_of(key) in names:
            return Entry(key, value, section)
    if any(key_of(skill) in names for skill in system.skills):
        return Entry(key_of(typed), value, "skills")
    return None


def _is_ability(system: AnySystem, line: str) -> bool:
    found = _OWN_LINE.fullmatch(line)
    if found is None or _sheet_key(system, found[1]):
        return False
    return not (_NUMBER.fullmatch(found[2]) and _figure(system, found[1], found[2]))


def read(system: AnySystem, text: str, faults: list[Text]) -> list[Entry]:
    """Adds what can't be read to `faults`."""
    entries: list[Entry] = []
    toml = []
    for line in text.splitlines():
        found = _OWN_LINE.fullmatch(line)
        toml.append("" if found else line)  # so that the others keep their numbers
        with noting(faults):
            if _is_ability(system, line):
                entries.append(Entry("abilities", ability_lines.read(line), listed=True))
            elif found:
                entries += _keyed(system, found[1], found[2].strip())
    if re.search(r"[\[{]", "".join(toml)):
        with noting(faults):
            entries += _from_toml(system, "\n".join(toml))
        return entries
    for number, line in enumerate(toml):
        if line.strip():
            with noting(faults):
                entries += _loose(system, number, line)
    return entries


def _keyed(system: AnySystem, typed: str, text: str) -> list[Entry]:
    key = _sheet_key(system, typed)
    figure = _figure(system, typed, text.strip('"“”'))
    if figure and "=" not in text:
        return [figure]
    key = key or key_of(typed)
    kind = sheet_keys(system).get(key)
    if key == "ammunition":
        return entries_of(key, ability_lines.read_ammunition(text))
    if key == "items":
        return entries_of(key, ability_lines.read_items(text))
    if not isinstance(kind, inspect.VarTupleType):
        return entries_of(key, pairs.read(text, quoted(typed)))
    if "=" in text:
        return [Entry(key, pairs.read(text, quoted(typed)), listed=True)]
    return entries_of(key, [each for each in re.split("[,;]", text) if each.strip()])


def _loose(system: AnySystem, number: int, line: str) -> list[Entry]:
    """Reads a line with no colon: TOML, or else a figure as the other boxes take it."""
    try:
        return _from_toml(system, "\n" * number + line)
    except Refusal as not_toml:
        try:
            figures = [_figure(system, key, value) for key, value in pairs.read(line, "").items()]
        except Refusal:
            raise not_toml from None
        if None in figures:
            raise
        return [figure for figure in figures if figure]


def _from_toml(system: AnySystem, text: str) -> list[Entry]:
    try:
        keys = parse_toml(text)
    except Refusal as refusal:
        raise Refusal(
            "{refusal}\nAn ability or ammunition has a colon, and a line of its own:\n{examples}",
            refusal=refusal.text,
            examples=HINT,
        ) from None
    entries = []
    for typed, value in keys.items():
        figure = None if isinstance(value, dict | list) else _figure(system, typed, value)
        entries += [figure] if figure else entries_of(_sheet_key(system, typed) or key_of(typed), value)
    return entries
