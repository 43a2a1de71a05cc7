"""Changing one figure of a sheet by its key."""

from msgspec import inspect

from rules.core.names import match
from rules.core.state import Sheet
from rules.core.system import AnySystem
from rules.sheets.character import from_document, to_document
from rules.sheets.shape import key_of, type_info


def sheet_keys(system: AnySystem) -> dict[str, inspect.Type]:
    shape = type_info(system.sheet_type)
    assert isinstance(shape, inspect.StructType)
    return {field.encode_name: field.type for field in shape.fields if field.encode_name != "name"}


def _paths(system: AnySystem, sheet: Sheet) -> dict[str, tuple[str, ...]]:
    """Each figure's place in the sheet, under its own key where that is free, and else as table.key."""
    document, keys = to_document(system, sheet), sheet_keys(system)
    paths: dict[str, tuple[str, ...]] = {}
    for key, kind in keys.items():
        if not isinstance(kind, inspect.StructType | inspect.DictType):
            paths[key] = (key,)
    for key, kind in keys.items():
        inner = [field.encode_name for field in kind.fields] if isinstance(kind, inspect.StructType) else []
        inner += document[key] if isinstance(document.get(key), dict) else ()
        inner += [skill for skill in system.skills if skill not in paths] if key == "skills" else ()
        for name in dict.fromkeys(inner):
            paths[f"{key}.{name}" if name in paths or name in keys else name] = (key, name)
    return paths


def field_names(system: AnySystem, sheet: Sheet) -> list[str]:
    return list(_paths(system, sheet))


def field_named(typed: str, fields: list[str]) -> str:
    """Also takes a figure with its table, as in skills.sword, and a skill in the singular or plural."""
    key = key_of(typed)
    inner = key.rpartition(".")[2]
    for form in (key, inner, inner.removesuffix("s"), f"{inner}s"):
        for field in fields:
            if key_of(field) == form:
                return field
    return match(inner, fields, "field")


def with_field(system: AnySystem, sheet: Sheet, field: str, value: str) -> Sheet:
    *tables, key = _paths(system, sheet)[field]
    document = place = to_document(system, sheet)
    for table in tables:
        place = place.setdefault(table, {})
    place[key] = value
    return from_document(system, document).sheet
