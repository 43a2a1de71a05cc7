"""Reading a character saved by GCS, from the figures that it has worked out under each `calc`.

Real files hold all manner of oddities, so nothing here trusts a type: whatever can't be used goes into the notes.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from rules.core import limits
from rules.core.names import fold, shortened, tidy
from rules.core.refusal import Refusal, listed
from rules.core.system import Document
from rules.heroic_combat import notation
from rules.heroic_combat.notation import Damage
from rules.heroic_combat.stat_block import HEADINGS
from rules.heroic_combat.tables import MOST_DICE, MOST_LINES, MOST_SCORE, MOST_SKILL, MOST_USAGE, move_under

TOO_OLD = "This GCS file is too old to hold worked-out figures: open and save it in a current GCS, then try again."
_POUNDS = {"lb": 1, "#": 1, "oz": 1 / 16, "kg": 2, "g": 0.002, "tn": 2000, "t": 2000}  # at GURPS's own round rates
_LIFTS = (1, 2, 3, 6)  # times Basic Lift: the most that each level of encumbrance carries
_TORSOS = ("torso", "chest", "body", "vitals")


def is_gcs(content: Document) -> bool:
    return content.get("type") == "character" or ("version" in content and bool({"profile", "attributes"} & {*content}))


def is_old_xml(text: str) -> bool:
    return text.lstrip().startswith("<") and "<character" in text[:2000]


def read(file: Document, filename: str) -> tuple[Document, list[str]]:
    if not isinstance(file.get("calc"), dict):
        raise Refusal(TOO_OLD)
    reader = _Reader(file)
    name = _name(_table(file.get("profile")).get("name")) or _name(notation.name_of_file(filename)) or "Fighter"
    document = {"name": name, **reader.body(), **reader.armour(), **reader.arms()}
    document |= reader.movement()
    left_out = (f"Left out, {why}: {listed(dict.fromkeys(what), most=30)}." for why, what in reader.left_out.items())
    return document, [*reader.notes, *left_out]


def _table(value: Any) -> Document:
    return value if isinstance(value, dict) else {}


def _rows(value: Any) -> list[Document]:
    return [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []


def _calc(row: Document) -> Document:
    return _table(row.get("calc"))


def _text(value: Any) -> str:
    return notation.plain(str(value)[:200]) if isinstance(value, str | int | float) else ""


def _name(value: Any, most: int = limits.NAME) -> str:
    name = tidy(value[:200]).strip("\u200c\u200d ") if isinstance(value, str) else ""
    return shortened(name, most)


def _figure(value: Any) -> float | None:
    """A number, or the one that a text starts with."""
    if isinstance(value, int | float):
        return max(-1e12, min(value, 1e12))
    found = re.match(rf"[+-]?{notation.NUMBER}", _text(value))
    return notation.number(found[0]) if found else None


def _pounds(value: Any) -> float:
    unit = re.search(r"(lb|oz|kg|tn|g|t|#)s?\.?$", _text(value).lower())
    return (_figure(value) or 0) * _POUNDS[unit[1] if unit else "lb"]


def _walk(rows: Any) -> Iterator[tuple[Document, bool]]:
    """Every row at any depth, in order, and whether it or a container of it is switched off or used up."""
    stack = [(row, False) for row in reversed(_rows(rows))]
    while stack:
        row, off = stack.pop()
        # Newer files leave a quantity of 0 out, and then only the weight tells.
        weightless = _pounds(_calc(row).get("weight")) > 0 and _figure(_calc(row).get("extended_weight")) == 0
        off = off or bool(row.get("disabled")) or _figure(row.get("quantity", int(not weightless))) == 0
        yield row, off
        children = _rows(row.get("children")) + _rows(_table(row.get("sub_table")).get("locations"))
        stack += [(child, off) for child in reversed(children)]


def _title(row: Document) -> str:
    return _name(row.get("description")) or _name(row.get("name")) or "Weapon"


def _blocks(weapon: Document) -> bool:
    return _figure(weapon.get("block")) is not None


def _dodge_bonus(item: Document) -> int:
    """GCS has no field for a shield's DB: it is a bonus to Dodge among the item's features."""
    parts = [item, *(modifier for modifier, off in _walk(item.get("modifiers")) if not off)]
    features = [feature for part in parts for feature in _rows(part.get("features"))]
    return int(sum(_figure(each.get("amount")) or 0 for each in features if each.get("attribute") == "dodge"))


class _Reader:
    def __init__(self, file: Document) -> None:
        self.file = file
        self.attributes = {_text(row.get("attr_id")).lower(): _calc(row) for row in _rows(file.get("attributes"))}
        self.notes: list[str] = []
        self.left_out: dict[str, list[str]] = defaultdict(list)
        self.shields_bonus = 0

    def _value(self, attribute: str, which: str = "value") -> float | None:
        return _figure(self.attributes.get(attribute, {}).get(which))

    def _bounded(self, what: str, value: float, least: int, most: int) -> int:
        kept = max(least, min(math.floor(value), most))
        if kept != value and len(self.notes) < MOST_LINES:
            self.notes.append(f"{what} is {value:g} in the file, and is taken as {kept}.")
        return kept

    def body(self) -> Document:
        if self._value("hp") is None:
            raise Refusal("This GCS file has no HP, so it can't fight. Give the character HP in GCS and save it again.")
        body: Document = {"fp": 0}
        for key in ("st", "dx", "ht", "hp", "fp"):
            if (value := self._value(key)) is not None:
                most = MOST_SCORE if key in ("dx", "ht") else limits.FIGURE
                body[key] = self._bounded(HEADINGS[key], value, int(key == "hp"), most)
        for key in ("hp", "fp"):
            value, current = self._value(key), self._value(key, "current")
            if value is not None and current is not None and body[key]:
                body[f"{key}_lost"] = max(0, min(math.floor(value) - math.floor(current), 10 * body[key]))
        if not body["fp"]:
            self.notes.append("With no FP, this fighter never tires.")
        if (speed := self._value("basic_speed")) is not None:
            body["basic_speed"] = max(0, min(speed, MOST_SCORE))
        return body

    def armour(self) -> Document:
        settings = _table(self.file.get("settings"))
        plan = _table(settings.get("body_type") or settings.get("hit_locations"))
        rows = [row for row, _ in _walk(plan.get("locations"))][::-1]  # so that the first of a name wins
        places = {_text(row.get(key)).lower().strip("."): row for key in ("table_name", "id") for row in rows}
        torso = next((name for name in _TORSOS if name in places), None)
        if torso != _TORSOS[0]:
            self.notes.append(f"The body has no torso, so DR is {f'that of the {torso}' if torso else 'taken as 0'}.")
        dr = _calc(places[torso]).get("dr") if torso else 0
        amounts = {
            _text(key).lower(): _figure(n) or 0 for key, n in (dr if isinstance(dr, dict) else {"all": dr}).items()
        }
        armour: Document = {"dr": self._bounded("DR", amounts.pop("all", 0), 0, MOST_SCORE), "dr_vs": {}}
        for against, amount in amounts.items():
            for word in re.split(r" ?(?:[,/]| and ) ?", against) if amount else ():
                if kind := notation.type_called(word):
                    armour["dr_vs"][kind] = self._bounded(f"DR against {kind}", amount, -MOST_SCORE, MOST_SCORE)
                else:
                    self.left_out["as no damage type of the game"].append(f"DR against {shortened(word)}")
        return armour

    def movement(self) -> Document:
        calc = _calc(self.file)
        carried = sum(_pounds(_calc(item).get("extended_weight")) for item in _rows(self.file.get("equipment")))
        load = sum(round(carried, 4) > round(_pounds(calc.get("basic_lift")) * times, 4) for times in _LIFTS)
        move, dodge = (
            _figure(row[load]) if isinstance(row, list) and len(row) > load else None
            for row in (calc.get("move"), calc.get("dodge"))
        )
        # Halving rounds, so it can't be run backwards: work the full figures out again where the file allows.
        pools = [(self._value(key, "current"), self._value(key)) for key in ("hp", "fp")]
        low = [(left, most) for left, most in pools if left is not None and most is not None and left * 3 < most + 3]
        doubled = 2 ** sum(left * 3 < most for left, most in low)
        basic_move, speed = self._value("basic_move"), self._value("basic_speed")
        if basic_move is not None and (low or move is None):
            move = max(move_under(basic_move, load), int(basic_move >= 1))
        elif move is not None:
            move *= doubled
        if speed is not None and (low or dodge is None):
            dodge = max(1, math.floor(speed + 3 + (_figure(calc.get("dodge_bonus")) or 0)) - load)
        elif dodge is not None:
            dodge *= doubled
        movement: Document = {"encumbrance": load}
        if move is not None:
            movement["move"] = self._bounded("Move", move, 0, MOST_SCORE)
        if dodge is not None:
            movement["dodge"] = self._bounded("Dodge", dodge - self.shields_bonus, 0, MOST_SKILL)
        return movement

    def arms(self) -> Document:
        arms: Document = {}
        carried: list[Document] = []
        for item, off in self._armed("equipment"):
            if off or not item.get("equipped"):
                self.left_out["as not equipped"].append(_title(item))
            elif any(map(_blocks, _rows(item["weapons"]))):
                self._shield(item, arms)
            else:
                carried += self._lines(item, natural=False)
        first = next((line["name"] for line in carried if "range" not in line), None)
        lines = sorted(carried, key=lambda line: line["name"] != first)
        for trait, off in (*self._armed("traits"), *self._armed("advantages")):
            if off:
                self.left_out["as switched off"].append(_title(trait))
            else:
                lines += self._lines(trait, natural=True)
        for key, why in (("other_equipment", "as not carried"), ("spells", "as spells"), ("skills", "as techniques")):
            for row, _ in self._armed(key):
                self.left_out[why].append(_title(row))
        lines = list({tuple(line.items()): line for line in lines}.values())
        for line in lines[MOST_LINES:]:
            self.left_out[f"past {MOST_LINES} ways to attack"].append(f"{line['name']} {line['usage']}".strip())
        if not lines:
            self.notes.append("With no usable weapon, this fighter can only defend.")
        return arms | {"weapons": lines[:MOST_LINES]}

    def _armed(self, key: str) -> Iterator[tuple[Document, bool]]:
        return ((row, off) for row, off in _walk(self.file.get(key)) if _rows(row.get("weapons")))

    def _shield(self, item: Document, arms: Document) -> None:
        title, bonus = _title(item), _dodge_bonus(item)
        skill = max(_figure(_calc(each).get("level")) or 0 for each in _rows(item["weapons"]) if _blocks(each))
        self.shields_bonus += bonus
        if skill < 1 or arms:
            self.left_out["as a second shield" if arms else "for want of a skill level"].append(title)
            return
        arms["shield"] = self._bounded(f"The skill with {title}", skill, 1, MOST_SKILL)
        arms["db"] = self._bounded(f"The DB of {title}", bonus, 0, MOST_SKILL)
        self.left_out["since a shield only defends"].append(f"attacks with {title}")

    def _lines(self, row: Document, natural: bool) -> Iterator[Document]:
        for weapon in _rows(row["weapons"]):
            name, usage, calc = _title(row), _name(weapon.get("usage")), _calc(weapon)
            if usage and fold(name) == "natural attacks":
                name, usage = usage, ""
            usage = "" if fold(usage) == fold(name) else shortened(usage, MOST_USAGE)
            label, skill = f"{name} {usage.lower()}".strip(), _figure(calc.get("level")) or 0
            distance = self._distance(weapon)
            if skill < 1:
                self.left_out["for want of a skill level"].append(label)
            elif distance is None:
                self.left_out["for want of a range"].append(label)
            elif damage := self._damage(label, _text(calc.get("damage"))):
                level = self._bounded(f"The skill with {label}", skill, 1, MOST_SKILL)
                line = {"name": name, "usage": usage, "skill": level, "damage": str(damage), "natural": natural}
                yield line | distance

    def _distance(self, weapon: Document) -> Document | None:
        reach = _text(weapon.get("reach"))
        written = _text(_calc(weapon).get("range")) or _text(weapon.get("range"))
        ranged = written or any(weapon.get(key) for key in ("accuracy", "rate_of_fire", "shots"))
        if weapon.get("type") != "ranged_weapon" and (reach or not ranged):
            return {"reach": min(notation.longest_reach(reach), MOST_SCORE)}
        yards = min(notation.longest(written, self._value("st") or 0), limits.FIGURE)
        acc = max(0, min(int(_figure(weapon.get("accuracy")) or 0), MOST_SKILL))
        return {"range": yards, "acc": acc} if yards > 0 else None

    def _damage(self, label: str, written: str) -> Damage | None:
        text = written.lstrip("+")
        found = notation.DAMAGE.match(text)
        damage, rest = (notation.damage_in(found), text[found.end() :].strip(" .,")) if found else (None, "")
        if found and damage and not found["type"]:
            late = re.search(rf"(?<![a-z]){notation.TYPE}", rest.lower())
            harmless = not damage.dice or re.match(r"(?i)aff|heal", rest)
            kind = notation.type_called(late[0]) if late else None
            damage = None if harmless else replace(damage, type=kind or damage.type)
        if damage and damage.dice > MOST_DICE:
            # As GURPS itself writes great damage: fewer dice, multiplied.
            times = math.ceil(damage.dice / MOST_DICE)
            damage = replace(damage, dice=damage.dice // times, adds=damage.adds // times, times=damage.times * times)
            rest = written
        if not (damage and damage.in_bounds and (damage.dice or damage.adds)):
            self.left_out["for damage that can't be rolled"].append(f"{label} ({shortened(written) or 'none'})")
            return None
        if rest:
            self.left_out["as special effects"].append(f"{label} (“{shortened(written)}” is taken as {damage})")
        return damage
