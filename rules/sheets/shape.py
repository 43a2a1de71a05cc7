"""From keys and values as people write them to a typed sheet. msgspec does the checking; this tidies and explains."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from rules.names import fold, nearest, tidy
from rules.refusal import Refusal, listed, quoted

X = TypeVar("X")

MOST_ITEMS = 200
_NUMBER = re.compile(r"[-+]?\d{1,9}(?:[.,]\d{1,2})?")
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_WORDING = {
    "`int`": "a whole number",
    "`float`": "a number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
    "`null`": "nothing",
    "of length >=": "with a length of at least",
    "of length <=": "with a length of at most",
    ">=": "of at least",
    "<=": "of at most",
    ">": "above",
    "Invalid enum value": "there is no such choice as",
    "Expected": "it must be",
    ", got": ", not",
}


class SheetFault(Refusal):
    """Something wrong in a sheet. `word` is a key or value by which a reader can find the line."""

    def __init__(self, message: str, word: str = "") -> None:
        super().__init__(message)
        self.word = word


def key_of(text: object) -> str:
    """Keys ignore case, accents and how their words are joined, and armor is armour."""
    return re.sub(r"\barmor\b", "armour", fold(str(text)))


def known_word(typed: str, names: list[str] | tuple[str, ...], what: str) -> str:
    """The name that a sheet spells in full, whatever its case or spaces; else a fault with the nearest match."""
    wanted = key_of(typed).replace(" ", "")
    for name in names:
        if key_of(name).replace(" ", "") == wanted:
            return name
    raise SheetFault(f"There is no {what} called {quoted(typed)}. Did you mean {nearest(typed, names)}?", typed)


def shaped(document: object, shape: type[X]) -> X:
    tidied = _tidied(document, type_info(shape), "the sheet")
    try:
        return msgspec.convert(tidied, shape)
    except msgspec.ValidationError as error:
        raise _explained(str(error), tidied) from None


type_info: Callable[[type], inspect.Type] = cache(inspect.type_info)


def _tidied(value: Any, kind: inspect.Type, where: str) -> Any:
    kinds = kind.types if isinstance(kind, inspect.UnionType) else (kind,)
    if isinstance(value, dict | list | tuple) and len(value) > MOST_ITEMS:
        raise SheetFault(f"{where} holds more than {MOST_ITEMS} entries.", where)
    for each in kinds:
        if isinstance(value, dict) and isinstance(each, inspect.StructType | inspect.DictType):
            return _tidied_table(value, each, where)
        if isinstance(each, inspect.VarTupleType):
            if isinstance(value, str):
                value = [part for part in value.split(",", MOST_ITEMS) if part.strip()]
            items = value if isinstance(value, list | tuple) else [value]
            return [_tidied(item, each.item_type, where) for item in items]
    return _tidied_scalar(value, kinds)


def _tidied_table(table: dict[Any, Any], kind: inspect.StructType | inspect.DictType, where: str) -> dict[str, Any]:
    fields = {field.encode_name: field.type for field in kind.fields} if isinstance(kind, inspect.StructType) else {}
    tidied: dict[str, Any] = {}
    for typed, value in table.items():
        if isinstance(kind, inspect.StructType):
            key = known_word(str(typed), list(fields), f"key in {where}")
            inner = fields[key]
        else:
            key, inner = key_of(tidy(str(typed)[:200])), kind.value_type
        if key in tidied:
            raise SheetFault(f"{quoted(key)} is given twice in {where}. Keep one.", str(typed))
        if value is not None:
            tidied[key] = _tidied(value, inner, key)
    return tidied


def _tidied_scalar(value: Any, kinds: tuple[inspect.Type, ...]) -> Any:
    def takes(*wanted: type) -> bool:
        return any(isinstance(kind, wanted) for kind in kinds)

    if isinstance(value, str):
        value = tidy(value[:1000])
        figure = re.sub(r"^[−–—‐‑]", "-", value)
        if takes(inspect.IntType, inspect.FloatType) and _NUMBER.fullmatch(figure):
            value = float(figure.replace(",", "."))
        elif takes(inspect.BoolType):
            return _TRUTH.get(value.casefold(), value)
        for kind in kinds:
            if isinstance(kind, inspect.LiteralType) and isinstance(value, str) and not takes(inspect.StrType):
                choices = [str(choice) for choice in kind.values]
                return known_word(value, choices, f"choice among {listed(choices)}")
    if isinstance(value, float) and value.is_integer() and takes(inspect.IntType):
        return int(value)
    if type(value) is int and takes(inspect.StrType) and not takes(inspect.IntType, inspect.FloatType):
        return str(value) if abs(value) < 10**40 else value
    return value


def _explained(error: str, document: Any) -> SheetFault:
    cause, _, place = error.partition(" - at ")
    path = re.findall(r"\.([\w-]+)|\[(\d+|\.\.\.)\]", place)
    keys = [key for key, _ in path if key]
    where = " ".join(key or f"entry {int(index) + 1}" for key, index in path if index != "...")
    if missing := re.fullmatch(r"Object missing required field `(.+)`", cause):
        return SheetFault(f"{where or 'The sheet'} needs the key {missing[1]}.", keys[-1] if keys else "")
    cause = re.sub(r"`([a-z |]+)`", lambda kinds: " or ".join(_kinds(kinds[1])), cause)
    for jargon, words in _WORDING.items():
        cause = cause.replace(jargon, words)
    if path and path[-1][1] == "..." and (key := _faulty_key(document, path[:-1], error)):
        keys, where = [key], f"{key} in {where}"
    return SheetFault(f"{where or 'The sheet'}: {cause}.", keys[-1] if keys else "")


def _kinds(union: str) -> list[str]:
    return [f"`{kind}`" for kind in union.split(" | ") if kind != "null" or union == "null"]


def _faulty_key(document: Any, path: list[tuple[str, str]], error: str) -> str | None:
    """msgspec doesn't say which entry of a table of figures it turned down."""
    for key, index in path:
        document = document[key or int(index)] if index != "..." else {}
    bound = re.search(r"([<>])= (-?\d+)", error)
    for name, value in document.items():
        if type(value) is not int or (bound and (value > int(bound[2]) if bound[1] == "<" else value < int(bound[2]))):
            return str(name)
    return None
