"""Reading a stat block as people paste it.

Each line is read from left to right, one item at a time, so neither order nor line breaks matter. Every pattern
is bounded and tried at one place only, which keeps the work linear in the length of the text.
"""

import re
from collections.abc import Callable
from typing import Any

from rules.core.refusal import Refusal, listed, quoted
from rules.core.system import Document
from rules.heroic_combat.notation import (
    DAMAGE,
    NUMBER,
    TYPE,
    longest,
    longest_reach,
    name_of_file,
    number,
    plain,
    read_damage,
    type_called,
)
from rules.heroic_combat.tables import LOADS

MOST_CHARACTERS = 20_000
HEADINGS = {
    "st": "ST",
    "dx": "DX",
    "ht": "HT",
    "hp": "HP",
    "fp": "FP",
    "basic_speed": "Basic Speed",
    "dodge": "Dodge",
    "move": "Move",
}
_KEYS = {heading.lower(): key for key, heading in HEADINGS.items()} | {
    "strength": "st",
    "dexterity": "dx",
    "health": "ht",
    "hit points": "hp",
    "fatigue points": "fp",
    "fatigue": "fp",
    "bs": "basic_speed",
    "speed": "basic_speed",
    "ground move": "move",
    "basic move": "basic_move",
}
_SPARE = "iq|intelligence|will|perception|per|parry|block|basic lift|bl|tl|(?:air|water) move|fright check|points"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_IS = r"\.? ?(?:[:=;,|]|- )? ?"  # between a heading and its figure
_NONE = r"(?<!\. )(?:n/?a|none|no|-(?! ?\d))(?![a-z])"  # but Dr. No is a name
_FIGURE = _pattern(
    rf"({'|'.join(sorted(_KEYS, key=len, reverse=True))}){_IS}(?:([+-]?{NUMBER})(?: ?(?:/|of) ?({NUMBER}))?|{_NONE})"
)
_SIZE = _pattern(rf"(?:sm|size modifier|size){_IS}[+-]? ?\d{{1,3}}")
_SPARE_FIGURE = _pattern(rf"({_SPARE}){_IS}(?:[+-]?{NUMBER}(?:[uf]\b| ?lbs?\b|/\d{{1,3}}){{0,3}}|{_NONE})")
_LOAD = _pattern(
    rf"enc(?:umbrance)?(?: level)?{_IS}(\d(?!\d)|none|no|light|medium|heavy|(?:extra|x)[ -]?heavy)(?: ?\(\w{{1,6}}\))?"
)
_DR = _pattern(
    rf"(?:torso )?(?:dr|damage resistance)(?: ?\(torso\))?{_IS}(?:(\d{{1,9}})(\*?)(?:/(\d{{1,9}})(\*?))?|{_NONE})"
)
_EXCEPTION = _pattern(
    rf"(?:dr )?([+-] ?)?(\d{{1,9}})\*? (?:vs?\.?|versus|against) ?({TYPE}(?:(?:/| and | or |, ){TYPE}){{0,11}})"
)
_DB = rf"\bdb{_IS}\+?(\d{{1,9}}) ?\)?"
_LEVEL = r" ?[(:=-]? ?(\d{1,9})(?!\d) ?\)?"
_SHIELD = _pattern(
    rf"[^;|()\d]{{0,50}}?(?:(?:(?<=shield); )?\(?{_DB}[ ,;:-]{{0,4}}(?:(?:shield|buckler|cloak|skill) ?){{0,2}}"
    rf"(?:\([a-z ]{{1,20}}\))?{_LEVEL}|(?:shield|buckler)(?: skill)?{_LEVEL}(?:[ ,;:(-]{{0,4}}{_DB})?)"
)
_BASH = _pattern(rf"d\b|[ :;,-]{{0,3}}(?:\w{{2,6}} )?\d{{1,9}}(?:d| {TYPE})")
_SKILL = _pattern(r" ?(?:\( ?(?:skill:? )?(\d{1,9}) ?\) ?[:;,=-]?|[ ,-](?:skill:? )?(\d{1,9}) ?[:;,]) ?")
_BASIS = _pattern(r"(?:(?:damage|dmg):? )?(?:(swing|thrust|sw|thr)\.?:? )?")
_OR = _pattern(r"or ")
_TRAIT = _pattern(
    rf"(?:reach{_IS}(?P<reach>(?:c\b|\d{{1,9}})\*?(?: ?[,/-] ?\d{{1,2}}\*?(?![\dd]| ?vs)){{0,9}})"
    rf"|range{_IS}(?P<range>x? ?{NUMBER}(?: ?/ ?x? ?{NUMBER})?(?: ?(?:yards|yds?|miles?|mi)\b)?)"
    rf"|acc(?:uracy)?{_IS}\+?(?P<acc>\d{{1,9}})(?:\+\d{{1,2}})?"
    r"|(?P<natural>natural)(?= ?(?:[,;.]|$))"
    rf"|(?:rof|shots|bulk|rcl|recoil){_IS}(?:[+-]?\d[\dx+!*/]{{0,9}}|t\b|jet\b|-)(?: ?\(\w{{1,4}}\))?)"
)
_RIDER = _pattern(
    r"(?:ex|exp|explosion|explosive|inc|incendiary|sur|dkb|nkb|ranged|melee|damage)(?= ?(?:[,;.\[]|$))"
    r"|(?:\+|plus |follow-up|linked )[^,;.]{1,100}"
    r"|(?:damage|dmg):? \d{1,2}d(?:[+-]\d{1,2})? ?/ ?\d{1,2}d(?:[+-]\d{1,2})?"  # thrust and swing from ST
    rf"|{NUMBER} ?(?:lbs?|kg)\b"
)
_FLEXIBLE = _pattern(r" ?\*(?= ?(?:[,;.(]|$))|,? flexible(?= ?(?:[,;.(]|$))")
_REMARK = _pattern(r"\(([^()]{0,200})\)|\[([^\[\]]{0,200})\]")
_SECTION = _pattern(
    r"(traits|advantages|disadvantages|perks|quirks|features|skills|techniques|spells|languages|class|notes?|gear"
    r"|equipment|description|damage|dmg) ?:.*"
)
_CAPTION = _pattern(r"(?:attributes|secondary characteristics|stats|weapons|attacks|defen[cs]es|armou?r) ?(?::|$)")
_NAMED = _pattern(r"name ?[:=] ?")
_NEXT_FIGURE = _pattern(
    r"(?<![\w(])(?:" + "|".join(each.pattern for each in (_FIGURE, _SIZE, _SPARE_FIGURE, _LOAD, _DR)) + ")"
)
_GAP = re.compile(r"(?:[ ,;.|•·*/†‡]|-(?!\d| \d{1,9} v)){0,200}")
_MISSILE = _pattern(r"\b(?:(?:cross|long|short)?bow|sling|pistol|revolver|rifle|musket)$")
_ELSEWHERE = _pattern(r"\b(?:head|skull|face|eyes?|neck|arms?|hands?|legs?|feet|foot|limbs?|wings?|tail|groin)\b")
_TORSO = _pattern(r"\b(?:torso|body|chest|all|except)\b")
# In quotes, a name is taken letter for letter, whatever else it looks like.
_QUOTED_NAME = re.compile(r'Name: "(.{1,40})"')
_QUOTED_WEAPON = re.compile(r'"([^"]{1,40})"(?: \[([^\[\]]{1,20})\])?(?= \(\d)')
_HINT = "A figure looks like ST 12, and an attack like Axe (14): 1d+2 cutting, Reach 1. Put anything else after Notes:."


def is_stat_block(text: str) -> bool:
    figures = re.findall(r"(?i)(?<![a-z])(st|dx|ht|hp|fp|dodge|move)(?!\")[\W_]{0,9}\d", plain(text[:MOST_CHARACTERS]))
    return len({figure.lower() for figure in figures}) >= 2


def read(text: str, filename: str = "") -> tuple[Document, list[str]]:
    reader = _Reader(text)
    document = reader.figures
    if basic_move := document.pop("basic_move", None):
        if "move" in document:
            reader.unused.append("Basic Move")
        document.setdefault("move", basic_move)
    if not (name := reader.name or name_of_file(filename)):
        raise Refusal("The stat block has no name. Put one on its first line.")
    if reader.exceptions:
        dr = document.get("dr", 0)
        document["dr_vs"] = {kind: n if relative else n - dr for kind, (n, relative) in reader.exceptions.items()}
    weapons = reader.finished_weapons(document.get("st", 0))
    return {"name": name, **document, "weapons": weapons}, reader.all_notes()


def read_weapons(text: str, st: int) -> tuple[list[Document], list[str]]:
    """Attack lines alone."""
    reader = _Reader(text)
    if reader.name or reader.figures or reader.exceptions:
        raise Refusal(f"{quoted(text)} is not a list of attacks. Write each like Axe (14): 1d+2 cutting, Reach 1.")
    return reader.finished_weapons(st), reader.all_notes()


def _unmarked(line: str) -> str:
    """Without Markdown, but for the asterisk of flexible armour."""
    line = re.sub(r"\*\*|__|`", "", line.replace("\\*", "∗"))
    line = re.sub(r"(?<![\w*])([*_])(?=[^\W\d])([^*_]{1,200})\1", r"\2", line)
    return re.sub(r"^(?:[#>•·◦▪‣] ?|[*+-] (?!\d)|\d{1,2}[.)] ){1,9}|^[-=_~ ]{3,}$", "", plain(line))


class _Reader:
    """Each method that reads an item takes its match, and `at` is already past it."""

    def __init__(self, text: str) -> None:
        self.name = ""
        self.figures: Document = {}
        self.exceptions: dict[str, tuple[int, bool]] = {}  # by damage type: a figure, and whether it is relative
        self.weapons: list[Document] = []
        self.latest: list[Document] = []  # the attacks that a Reach or a Range belongs to
        self.unused: list[str] = []
        self.notes: list[str] = []
        self.number, self.line, self.at = 0, "", 0
        self.literal: re.Match[str] | None = None
        if len("".join(text.split())) > MOST_CHARACTERS:
            raise Refusal(f"A stat block has at most {MOST_CHARACTERS:,} characters. Keep only the fighter's figures.")
        self.first = True
        for self.number, line in enumerate(text.splitlines(), 1):
            if line := " ".join(line.split()):
                self._read_line(line)

    def all_notes(self) -> list[str]:
        unused = [f"Not used: {listed(dict.fromkeys(self.unused), most=30)}."] if self.unused else []
        return self.notes + unused

    def finished_weapons(self, st: float) -> list[Document]:
        finished = []
        for weapon in self.weapons:
            self.number, self.line, basis = weapon.pop("number"), weapon.pop("line"), weapon.pop("basis")
            distance = weapon.pop("range", None)
            if distance is None and "acc" in weapon:
                raise self._fault("has an Acc but no Range. Add one, as in Range 100/150.")
            if distance is None and "reach" not in weapon and _MISSILE.search(weapon["name"]):
                raise self._fault("looks like a missile weapon, but has no Range. Add one, or a Reach for melee.")
            if distance is not None and not longest(distance, st):
                raise self._fault("has a Range of no yards. Give it in yards, as in Range 100/150.")
            if distance is None or "reach" in weapon:
                named = weapon["usage"] or re.search(r"(?i)\b(?:swing|swung|thrust)\b", weapon["name"])
                finished.append(weapon if named else weapon | {"usage": basis})
            if distance is not None:
                thrown = {"usage": "thrown"} if "reach" in weapon else {}
                finished.append(weapon | thrown | {"range": longest(distance, st)})
        return finished

    def _fault(self, cause: str) -> Refusal:
        return Refusal(f"Line {self.number}, {quoted(self.line)}, {cause}")

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.line, self.at):
            self.at = found.end()
        return found

    def _read_line(self, line: str) -> None:
        if found := _QUOTED_NAME.fullmatch(line):
            self.name, self.first = found[1], False
            return
        self.literal = _QUOTED_WEAPON.match(line)
        self.line, self.at = _unmarked("Weapon" + line[self.literal.end() :] if self.literal else line), 0
        items: tuple[tuple[re.Pattern[str], Callable[[re.Match[str]], object]], ...] = (
            (_FIGURE, self._figure),
            (_EXCEPTION, self._exception),
            (_DR, self._armour),
            (_LOAD, self._load),
            (_TRAIT, self._trait),
            (_SIZE, lambda found: None),
            (_CAPTION, lambda found: None),
            (_SPARE_FIGURE, lambda found: self.unused.append(found[1])),
            (_RIDER, lambda found: self.unused.append(quoted(found[0]))),
            (_SECTION, lambda found: self.unused.append(f"{found[1]} (line {self.number})")),
            (_REMARK, lambda found: self.unused.append(quoted(found[0]))),
            (_NAMED, lambda found: self._name(announced=True)),
        )
        while self._take(_GAP) and self.at < len(self.line):
            for pattern, read_item in items:
                if found := self._take(pattern):
                    read_item(found)
                    break
            else:
                if not (self._shield() or self._weapon()):
                    self._name(announced=False)
            self.first = False

    def _words(self) -> str:
        """The free text from here to the next figure."""
        figure = _NEXT_FIGURE.search(self.line, self.at, self.at + 150)
        return re.split(r"[;|]", self.line[self.at : figure.start() if figure else self.at + 150])[0]

    def _name(self, announced: bool) -> None:
        words = self._words()
        name = words.strip(" ,:-")
        # Further down, only a line of mere words can be the name: any other is a figure or an attack gone wrong.
        doubtful = re.search(r"\dd\b|\d\) ?:", name) if self.first else words != self.line or re.search(r"[\d:]", name)
        if self.name or not name or (doubtful and not announced):
            rest = self.line[self.at :]
            raise self._fault(f"can't be read{f' from {quoted(rest)} on' if self.at else ''}. {_HINT}")
        self.name = name
        self.at += len(words)

    def _set(self, key: str, value: Any, heading: str) -> None:
        if self.figures.setdefault(key, value) != value:
            raise self._fault(f"gives {heading} a second time. Keep one; a stat block is for one fighter.")

    def _figure(self, found: re.Match[str]) -> None:
        heading, first, second = found.groups()
        key = _KEYS.get(heading.casefold())
        if key is None or (key == "st" and key in self.figures and self.latest):
            self.unused.append(quoted(found[0]))  # the ST that a weapon needs
            return
        value = number(first) if first else 0
        if key != "basic_speed" and value % 1:
            raise self._fault(f"gives {heading} as {first}, and it must be a whole number.")
        if second and key in ("hp", "fp"):
            if value > number(second):
                raise self._fault(f"has more {heading} left than in all. Write what is left first, as in 4/12.")
            self._set(f"{key}_lost", number(second) - value, heading)
            value = number(second)
        elif second:
            self.unused.append(f"the {second} in {quoted(found[0])}")
        self._set(key, value, heading)

    def _load(self, found: re.Match[str]) -> None:
        word = found[1].casefold()
        word = LOADS[0] if word == "no" else LOADS[-1] if word.startswith(("x", "extra")) else word
        self._set("encumbrance", LOADS.index(word) if word in LOADS else word, "encumbrance")

    def _armour(self, found: re.Match[str]) -> None:
        self.at += self.line.startswith((" (", " ["), self.at)
        bracket = self._take(_REMARK)
        remark = (bracket[1] or bracket[2] or "") if bracket else ""
        if _ELSEWHERE.search(remark) and not _TORSO.search(remark):
            self.unused.append(quoted(f"{found[0]} ({remark})"))
            return
        self._set("dr", int(found[1] or 0), "DR")
        if found[2] or found[4]:
            self.figures["flexible"] = True
        if found[3]:
            self.exceptions["crushing"] = int(found[3]), False
            self.notes.append(f"{quoted(found[0])} is read as DR {found[1]}, and {found[3]} against crushing.")
        self._describe_armour(remark)

    def _exception(self, found: re.Match[str]) -> None:
        self._note_exception(found)
        self.at += self.line.startswith((" (", " ["), self.at)
        if bracket := self._take(_REMARK):
            self._describe_armour(bracket[1] or bracket[2] or "")

    def _describe_armour(self, remark: str) -> None:
        for found in _EXCEPTION.finditer(remark):
            self._note_exception(found)
        if self._take(_FLEXIBLE) or re.search(r"(?i)\bflexible\b", remark):
            self.figures["flexible"] = True
        if re.search(r"\d", _EXCEPTION.sub("", remark)):
            self.unused.append(quoted(remark))

    def _note_exception(self, found: re.Match[str]) -> None:
        """With a sign the figure is added to DR, and without one it takes its place."""
        sign = (found[1] or "").strip()
        for word in re.findall(TYPE, found[3].casefold()):
            self.exceptions[type_called(word) or word] = int(sign + found[2]), bool(sign)

    def _shield(self) -> bool:
        found = _SHIELD.match(self.line, self.at)
        if not found or _BASH.match(self.line, found.end()):
            return False
        self.at = found.end()
        self._set("shield", int(found[2] or found[3]), "a shield")
        self._set("db", int(found[1] or found[4] or 0), "a shield")
        return True

    def _weapon(self) -> bool:
        start, end = self.at, self.at + len(self._words())
        for skill in _SKILL.finditer(self.line, start + 1, end + 2):
            name = self.line[start : skill.start()].strip(" ,:-")
            self.at = skill.end()
            if name and (latest := self._attacks(name, int(skill[1] or skill[2]))):
                self.latest, self.literal = latest, None
                self.weapons += latest
                return True
            if re.search(r"\) ?:", skill[0]):
                break  # that was the skill, and a later figure, such as a Reach, must not pass for it
        self.at = start
        return False

    def _attacks(self, name: str, skill: int) -> list[Document]:
        """One for each damage, as in 1d+2 cutting or 1d+1 impaling."""
        name, usage = (self.literal[1], self.literal[2] or "") if self.literal else (name, "")
        attacks: list[Document] = []
        while True:
            self._take(_GAP)
            basis, damage = self._take(_BASIS), self._take(DAMAGE)
            if not (basis and damage and (damage["dice"] or damage["type"])):
                if attacks:
                    raise self._fault("has no damage after “or”. Write it like 1d+1 impaling.")
                return []
            if not damage["type"]:
                raise self._fault("has no damage type that the game knows. Write the damage like 1d+2 cutting.")
            try:
                read_damage(damage[0])
            except Refusal as refusal:
                raise Refusal(f"Line {self.number}: {refusal}") from None
            place = {"number": self.number, "line": self.line, "basis": basis[1] or ""}
            attacks.append({"name": name, "usage": usage, "skill": skill, "damage": damage[0], **place})
            self._take(_GAP)
            if not self._take(_OR):
                return attacks

    def _trait(self, found: re.Match[str]) -> None:
        if not self.latest:
            raise self._fault(f"gives {quoted(found[0])} before any attack. Put it after the attack's damage.")
        traits: Document = {
            "reach": found["reach"] and longest_reach(found["reach"]),
            "range": found["range"],
            "acc": found["acc"] and int(found["acc"]),
            "natural": found["natural"] and True,
        }
        for key, value in traits.items():
            if value is not None and any(weapon.setdefault(key, value) != value for weapon in self.latest):
                raise self._fault(f"gives one attack's {key} a second time. Keep one.")
