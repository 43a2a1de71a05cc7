"""An ability on one line, as in "bless: cost=2 fp, condition=blessed (attack=2, rounds=3), spell", and ammunition."""

import re

from rules.core import conditions
from rules.core.effects import Ability, Bestowed
from rules.core.names import as_shown, in_english
from rules.core.refusal import Refusal, quoted
from rules.core.system import AnySystem, Document
from rules.core.words import ENGLISH, Text, msg, speaking, worded
from rules.sheets import pairs
from rules.sheets.shape import key_of, known_word, shaped

EXAMPLE = msg("potion: heal=1d6+1, uses=2")
AMMUNITION = msg("ammunition: bow=12")
ITEMS = msg("items: gold=50, rope")
_FLAGS = ("spell", "renews", "ignores armour", "helpless", "sustained", "halved")
_OWN = [key_of(field) for field in Ability.__struct_fields__]
_OF_CONDITION = [field for field in Bestowed.__struct_fields__ if field != "name"]
_KEY = rf"(?:{'|'.join(_OWN + _OF_CONDITION)})"
# What people type on a phone, each with what it stands for.
_SHORTHAND = (
    (r"\.$", ""),
    (r"\[(\d{1,9}), ?(\d{1,9})\]", r"\1-\2"),  # a power, as TOML has it
    (r"\b(heal|cost|drain)s(?=[ :=]{1,3}\d)", r"\1"),
    (r"(?<=\d) ?([+-]) ?(?=\d)", r"\1"),  # 1d6 + 1
    (rf"(?<=\d) (?={_KEY}[ :=]{{1,3}}[+-]?\d)", ", "),  # heal 2d6 uses 3
    (rf"(^|[,;]) ?([+-]?\d[\dd+-]{{0,30}}) ({_KEY})(?= ?(?:[,;]|$))", r"\1\3=\2"),  # 2 uses
)
_STOCK = re.compile(r"(.{1,200}?) ?(?:[:=]| [x×]| ) ?(\d{1,9})\.?")
_COUNTED = re.compile(r"(\d{1,9}) (?:[x×] )?([^:=]{1,200}?)\.?")
_BRACKETED = re.compile(r"(?:^|[,;]) ?(\w{1,30}) ?[:= ] ?([^,;()]{1,200})\(([^()]{0,400})\)")
_COST = re.compile(r"(\d{1,9}) ?(\D+)|(\D+?) ?[:=]? ?(\d{1,9})")


def written(system: AnySystem, ability: Document) -> str | None:
    """Returns the ability's line in the reader's language, or None if a line can't hold it and give it back."""
    with speaking(ENGLISH):
        line = _line(system, ability)
    try:
        return _line(system, ability) if shaped(read(line), Ability) == shaped(ability, Ability) else None
    except Refusal:
        return None


def _line(system: AnySystem, ability: Document) -> str:
    pools, keys = as_shown(system.pools), as_shown(ability, context="key")
    parts = []
    for key, value in ability.items():
        if key == "cost":
            value = " + ".join(f"{points} {pools.get(pool, pool)}" for pool, points in value.items())
        elif key == "pool":
            value = pools.get(value, value)
        elif key == "condition":
            value = _bestowed(system, value)
        elif key == "power":
            value = "-".join(map(str, value))
        elif key == "ends":
            value = " + ".join(_condition(system, name) for name in value)
        if key != "name":
            parts.append(keys[key] if value is True else f"{keys[key]}={value}")
    return f"{ability['name']}: {', '.join(parts)}".strip()


def _bestowed(system: AnySystem, condition: Document) -> str:
    name, keys = _condition(system, condition["name"]), as_shown(condition, context="key")
    figures = pairs.written({keys[key]: value for key, value in condition.items() if key != "name"}, "=")
    return f"{name} ({', '.join(figures)})" if figures else name


def _condition(system: AnySystem, name: str) -> str:
    """Only a built-in one is known again by its translation."""
    return worded(name) if conditions.built_in(system, worded(name)) == name else name


def read(line: str) -> Document:
    name, _, figures = " ".join(line.split()).partition(":")
    where = quoted(name)
    if figures.strip().isdecimal():
        raise Refusal(
            "{where}: say what the number is, as in {example}, or {ammunition}.",
            where=where,
            example=EXAMPLE,
            ammunition=AMMUNITION,
        )
    bracketed = _bracketed_condition(figures)
    if bracketed:
        figures = f"{figures[: bracketed.start()]},{figures[bracketed.end() :]}"
    ability = _figures(figures, where)
    if "condition" in ability:
        ability["condition"] = {"name": ability["condition"]}
    if bracketed:
        pairs.put(ability, "condition", _figures(bracketed[3], where) | {"name": bracketed[2]})
    for key in [key for key in ability if key not in _OWN]:
        if "condition" not in ability:
            raise Refusal(
                "{where}: {key} is part of a condition, as in condition=blessed (attack=2, rounds=3).",
                where=where,
                key=key,
            )
        pairs.put(ability["condition"], key, ability.pop(key))
    if "cost" in ability:
        ability["cost"] = _cost(ability["cost"], where)
    if "power" in ability:
        ability["power"] = read_power(ability["power"])
    if "ends" in ability:
        ability["ends"] = re.split(r"\+| and ", ability["ends"])
    pairs.put(ability, "name", name)
    return ability


def _bracketed_condition(figures: str) -> re.Match[str] | None:
    for found in _BRACKETED.finditer(figures):
        if in_english(found[1].lower(), ["condition"]) == "condition":
            return found
    return None


def read_power(text: str) -> list[str]:
    return re.split(r" ?(?:[-–—,]|to|\.\.) ?", text.strip("[]"))


def read_ammunition(text: str) -> Document:
    stock: Document = {}
    for part in filter(str.strip, re.split(r"[,;]", text)):
        found = _STOCK.fullmatch(" ".join(part.split()))
        if not found:
            raise Refusal(
                "{part} needs a weapon's name and then a count, as in {ammunition}.",
                part=quoted(part.strip()),
                ammunition=AMMUNITION,
            )
        pairs.put(stock, key_of(found[1]), found[2])
    return stock


def read_items(text: str) -> Document:
    """Reads "gold=50", "gold 50" or "50 gold". A name alone is one of it."""
    stock: Document = {}
    for typed in filter(str.strip, re.split(r";|,(?!\d{3}\b)", text)):
        part = re.sub(r"(?<=\d),(?=\d{3})", "", " ".join(typed.split()))
        if found := _STOCK.fullmatch(part):
            pairs.put(stock, found[1].strip(), found[2])
        elif found := _COUNTED.fullmatch(part):
            pairs.put(stock, found[2], found[1])
        elif re.search("[:=]", part):
            raise Refusal("{part} needs a name and then a count, as in {items}.", part=quoted(part), items=ITEMS)
        else:
            pairs.put(stock, part.removesuffix("."), 1)
    return stock


def _figures(text: str, where: Text) -> Document:
    text = text.strip()
    for pattern, meaning in _SHORTHAND:
        text = re.sub(pattern, meaning, text, flags=re.IGNORECASE)
    figures: Document = {}
    for key, value in pairs.read(text, where, _FLAGS, example="uses=2").items():
        pairs.put(figures, known_word(key, _OWN + _OF_CONDITION, msg("key for {ability}", ability=where)), value)
    return figures


def _cost(text: str, where: Text) -> Document:
    cost: Document = {}
    for part in re.split(r"\+| and ", text):
        found = _COST.fullmatch(part.strip())
        if not found:
            raise Refusal(
                "{where}: a cost is points and their pool, as in cost=2 fp, not {text}.", where=where, text=quoted(text)
            )
        pairs.put(cost, found[2] or found[3], found[1] or found[4])
    return cost
