"""An ability on one line, as in "bless: cost=2 fp, condition=blessed (attack=2, rounds=3), spell"."""

import re

from rules.core.effects import Ability
from rules.core.refusal import Refusal, quoted
from rules.core.system import Document
from rules.sheets import pairs
from rules.sheets.shape import shaped

EXAMPLE = "potion: heal=1d6+1, uses=2"
_FLAGS = ("spell", "renews", "ignores armour")
_CONDITION = re.compile(r"(?i)(?:^|[,;]) ?condition ?[:= ] ?([^,;()]{1,200})\(([^()]{0,400})\)")
_COST = re.compile(r"(\d{1,9}) ?(\D+)|(\D+?) ?[:=]? ?(\d{1,9})")


def written(ability: Document) -> str | None:
    """Returns the ability's line, or None if a line can't hold it and give it back."""
    parts = []
    for key, value in ability.items():
        if key == "cost":
            parts.append("cost=" + " + ".join(f"{points} {pool}" for pool, points in value.items()))
        elif key == "condition":
            figures = ", ".join(pairs.written({name: each for name, each in value.items() if name != "name"}, "="))
            parts.append(f"condition={value['name']} ({figures})" if figures else f"condition={value['name']}")
        elif key != "name":
            parts.append(key if value is True else f"{key}={value}")
    line = f"{ability['name']}: {', '.join(parts)}".strip()
    try:
        return line if shaped(read(line), Ability) == shaped(ability, Ability) else None
    except Refusal:
        return None


def read(line: str) -> Document:
    name, _, figures = " ".join(line.split()).partition(":")
    where = quoted(name)
    bracketed = _CONDITION.search(figures)
    ability = pairs.read(_CONDITION.sub(",", figures, count=1), where, _FLAGS)
    if "condition" in ability:
        ability["condition"] = {"name": ability["condition"]}
    if bracketed:
        pairs.put(ability, "condition", pairs.read(bracketed[2], where, ("helpless",)) | {"name": bracketed[1]})
    if "cost" in ability:
        ability["cost"] = _cost(ability["cost"], where)
    pairs.put(ability, "name", name)
    return ability


def _cost(text: str, where: str) -> Document:
    cost: Document = {}
    for part in re.split(r"\+| and ", text):
        found = _COST.fullmatch(part.strip())
        if not found:
            raise Refusal(f"{where}: a cost is points and their pool, as in cost=2 fp, not {quoted(text)}.")
        pairs.put(cost, found[2] or found[3], found[1] or found[4])
    return cost
