"""Telling a stat block's parts apart: figures, attacks, traits, skills, gear and notes."""

import re
from enum import Enum, auto
from itertools import pairwise

from msgspec import Struct

from rules.heroic_combat import traits
from rules.heroic_combat.notation import TYPE
from rules.heroic_combat.stat_block.headings import FIGURE, HEADING, PROSE, QUALIFIER, ends_in_prose
from rules.heroic_combat.stat_block.shorthand import HARM, STAT
from rules.heroic_combat.stat_block.text import BLANK, STOP, Text, split, without_brackets


class Kind(Enum):
    FIGURES = auto()
    ATTACK = auto()  # one, whose name is the heading
    WEAPONS = auto()  # a list of them
    TRAITS = auto()
    SKILLS = auto()
    GEAR = auto()
    NOTES = auto()
    OTHER = auto()  # under a heading that is not known


class Passage(Struct):
    kind: Kind
    start: int  # of the heading
    body: int
    heading: str = ""
    skill: int | None = None
    raw: str = ""
    flat: str = ""


_SECTIONS = {
    Kind.NOTES: r"notes?|description|modifiers|spells|tactics|languages|techniques|lens(?:es)?|variants?|background",
    Kind.TRAITS: r"traits?|(?:dis)?advantages?|(?:dis)?ad[vs]s?|disad|perks?|quirks?|features?",
    Kind.SKILLS: r"skills?",
    Kind.WEAPONS: r"weapons?|attacks?|melee|ranged|offen[cs]e",
    Kind.GEAR: r"gear|equipment|possessions|inventory|loadout",
    Kind.FIGURES: r"attributes|characteristics|stats|statistics|pools|defen[cs]es?|armou?r|secondary|derived|combat",
}
_SECTION_WORD = "|".join(_SECTIONS.values())
_ADJECTIVE = r"primary|typical|basic|base|other|special|racial|natural|active|point|main|hand|missile|and|&"
_BARE_HEADING = re.compile(rf"(?i)(?:(?:{_SECTION_WORD}|{_ADJECTIVE})\b[ /,]{{0,2}}){{1,5}}(?:[(\[]~*[)\]])?$")
_HEADING = re.compile(r"([^\W\d][^:;.,\n]{0,45}?) ?:(?!\d\d\b) ?")
_MAJOR = r"Traits|Advantages|Disadvantages|Perks|Quirks|Skills|Spells|Notes?|Equipment|Gear|Weapons|Attacks|Class"
_WITHOUT_COLON = re.compile(rf"({_MAJOR})(?: -|\.| \|)? (?=[A-Z])")
_INLINE_HEADING = re.compile(
    rf"(?<=[\s|])({_MAJOR}|{_MAJOR.upper()}|(?<=\. )(?i:{_MAJOR})|Secondary Characteristics|Creature Type): ?"
)
# A skill in brackets, as in (14), (12 or 13) and (Brawling-14).
_LEVEL = re.compile(r"(?i)[(\[] ?(?:[a-z][a-z/ -]{1,24}?[ :-]{1,2})?(\d{1,9})(?:[*/,; ][^()]{0,40})?[)\]]")
_BASIS = r"(?:(?:damage|dmg|for|swing|thrust|sw|thr)\b\.?:? ){0,2}"
_DICE = rf"{_BASIS}(?:\d{{1,3}} ?d(?![a-wyz])|(?:sw|thr)\w{{0,3}} ?[+-] ?\d|(?:sw|thr) {TYPE})"
_AFTER_BRACKET = re.compile(rf"(?i) ?(?::|[,;=|-]?\s?(?={_DICE}))\s?")
_BARE_LEVEL = re.compile(rf"(?i)(?<=[^\W\d]|\))(?:[:,]| [|-])?[ -](?:skill:? )?(\d\d?)(?:[:;,]| [|-])?\s(?=\(?{_DICE})")
_BEFORE_NAME = re.compile(
    rf"[;|•:\n]|{STOP.pattern}|{FIGURE.pattern}[uf]?\b|{STAT.pattern}|\dd[\d+x() .-]{{0,12}}{TYPE}"
    rf"|\d\*? (?:vs?\.?|against) {TYPE}|\b(?:shield|buckler) ?\(~~?\)|\b(?:shield|buckler|db|skill):? \d\d?\b",
    re.IGNORECASE,
)
_UNSKILLED = re.compile(rf"([A-Z][^:;,()\n]{{0,40}}?)(?: ?[:,|-] ?| | (?=\())(?=\(?(?i:{_DICE}))")
_SKILL_LIST = re.compile(r"(?:[^\W\d][^\d;,:]{1,50}(?:/TL\d{1,2}[ (~)]{0,30})?-\d\d?(?: ?[(\[]~*[)\]])?(?:[;,.] ?|$))+")
_SHIELD = re.compile(r"(?i)(?:[a-z]{1,12} ){0,3}(?:shield|buckler)\b(?! bash| rush)[^\n]{0,30}(?:\d|none)")
_WORN = re.compile(r"(?:[A-Z][a-z]{1,15}[ ,]{1,2}){1,3}DR:? \d|[^\n]{0,40}\([^()]{0,20}\b(?:PD|DR) \d")
_RELATIVE = re.compile(r"(?i)(?:st|dx|iq|ht|will|per) ?(?:\+\d+|-\d)")  # as in a skill's DX+2
_LOOK_BACK = 90


def passages(text: Text) -> list[Passage]:
    found = [Passage(Kind.FIGURES, 0, 0)]
    has_figures = False
    start = 0
    for line in text.flat.split("\n"):
        end = start + len(line)
        marked = _marked(text, start, end, found[-1])
        if line and not (marked and marked[0].start == start):
            opening = _opening(text, start, marked[0].start if marked else end, found[-1], has_figures)
            if opening:
                found.append(opening)
        found += marked
        has_figures = has_figures or len(FIGURE.findall(line)) > 0
        start = end + 1
    for passage, following in pairwise([*found, Passage(Kind.NOTES, len(text.raw), 0)]):
        passage.raw = text.raw[passage.body : following.start]
        passage.flat = text.flat[passage.body : following.start]
    return found


def _marked(text: Text, start: int, end: int, current: Passage) -> list[Passage]:
    """Returns the passages that a known heading or an attack's skill opens in this line."""
    marks = []
    heading = _section(text, start, end)
    if heading:
        marks.append(heading)
    for found in _INLINE_HEADING.finditer(text.flat, heading.body if heading else start + 1, end):
        marks.append(Passage(_kind_of(found[1]) or Kind.OTHER, found.start(), found.end(), found[1]))
    for skill, place, body in _levels(text, start, end):
        marks.append(Passage(Kind.ATTACK, place, body, skill=skill))
    kept: list[Passage] = []
    for mark in sorted(marks, key=lambda mark: mark.start):
        earliest = kept[-1].body if kept else start
        if mark.start < earliest:
            continue
        if mark.kind is not Kind.ATTACK or _name_attack(text, mark, earliest, kept[-1] if kept else current):
            kept.append(mark)
    return kept


def _section(text: Text, start: int, end: int) -> Passage | None:
    found = _HEADING.match(text.flat, start, end) or _WITHOUT_COLON.match(text.flat, start, end)
    if found:
        words = without_brackets(found[1])
        body = found.end()
        is_attack = _LEVEL.search(text.raw, start, body) and not re.match(r"(?i).{0,12}(?:s|gear) ?[(\[]", found[1])
        if is_attack or len(words.split()) > 4 or (words.istitle() and not _is_section(words)):
            return None
    elif _BARE_HEADING.match(text.flat, start, end):
        words, body = without_brackets(text.flat[start:end]), end
    else:
        return None
    kind = _kind_of(words) if _is_section(words) else None
    return Passage(kind, start, body, words) if kind else None


def _is_section(words: str) -> bool:
    """Primary Skills is a section, and Bark Armor or Sneak Attack is not."""
    return bool(_BARE_HEADING.match(words) or re.search(r"(?i)\b(?:skills|traits|notes|modifiers|spells)\b", words))


def _kind_of(words: str) -> Kind | None:
    for kind, pattern in _SECTIONS.items():
        if re.search(rf"(?i)\b(?:{pattern})\b", words):
            return kind
    return None


def _levels(text: Text, start: int, end: int) -> list[tuple[int, int, int]]:
    """Returns each skill level that heads an attack, with where it starts and where the attack's figures do."""
    levels = []
    for found in _LEVEL.finditer(text.raw, start, end):
        after = _AFTER_BRACKET.match(text.raw, found.end())
        is_divisor = re.search(r"\dd[\d+x -]{0,8}$", text.raw[max(start, found.start() - 10) : found.start()])
        is_remark = PROSE.search(found[0]) and not found[0][1].isdigit()
        if after and text.flat[found.start()] in "([" and not is_divisor and not is_remark:
            levels.append((int(found[1]), found.start(), after.end()))
    for found in _BARE_LEVEL.finditer(text.raw, start, end):
        if text.flat[found.start()] == BLANK:
            continue
        before = text.flat[max(start, found.start() - 20) : found.start()]
        if not re.search(rf"(?i)\b(?:{HEADING}|reach|range|acc|rof|rcl|bulk|shots|max|\d?d|c)$", before):
            levels.append((int(found[1]), found.start(), found.end()))
    return levels


def _name_attack(text: Text, attack: Passage, earliest: int, current: Passage) -> bool:
    """Moves an attack's start back to take in its name. Returns whether it is an attack of the fighter's."""
    first = max(earliest, attack.start - _LOOK_BACK)
    for found in _BEFORE_NAME.finditer(text.flat[first : attack.start]):
        earliest = first + found.end()
    first = max(first, earliest)
    junk = re.match(
        r"(?:[ ,*-]|\.(?!\d)|[(\[]~*[)\]]|\d{1,3} (?:ground|water|air)\b)*", text.flat[first : attack.start]
    )
    opens_line = text.flat[first - 1 : first] in ("\n", "")
    runs_on = _runs_on(text, first)
    first += len(junk[0]) if junk else 0
    name = text.raw[first : attack.start].strip(" ,:-")
    if not name or len(PROSE.findall(re.sub(r"\b(?:of|the|or|and|with)\b", "", without_brackets(name)))) > 1:
        return False
    if re.search(r"(?i)(?:shield|buckler)$", name) and not re.search(
        r"\dd|\d cr", text.raw[attack.body : attack.body + 30]
    ):
        return False
    if current.kind is Kind.NOTES and (runs_on or not opens_line):
        return False
    attack.start, attack.heading = first, name
    return True


def _runs_on(text: Text, start: int) -> bool:
    """Whether the line before this place breaks off in the middle of a sentence."""
    before = text.flat[max(0, start - 40) : start]
    if before.endswith("\n\n") and not before.rstrip().endswith(","):
        return False
    return before.rstrip().endswith((",", "+", "-", "/")) or ends_in_prose(before) or bool(QUALIFIER.search(before))


def _opening(text: Text, start: int, end: int, current: Passage, has_figures: bool) -> Passage | None:
    """Returns the passage that a line with no known heading opens, or None if it carries the current one on."""
    line, before = text.flat[start:end], text.flat[max(0, start - 40) : start]
    if current.kind is not Kind.FIGURES and FIGURE.match(text.flat, start):
        return Passage(Kind.FIGURES, start, start) if _resumes(text, start, end, current) else None
    if FIGURE.match(text.flat, start) or (current.kind is Kind.ATTACK and STAT.match(text.flat, start)):
        return None
    is_empty = start - current.body < 4
    if current.kind is not Kind.FIGURES and (is_empty or _runs_on(text, start)) and current.kind is not Kind.WEAPONS:
        return None
    finished = before.endswith("\n\n") or before.rstrip().endswith((".", "!"))
    in_list = current.kind in (Kind.TRAITS, Kind.SKILLS, Kind.GEAR) and not finished
    if current.kind is Kind.NOTES:
        return None
    if current.kind is Kind.TRAITS and re.search(r"-\d\d", line) and _SKILL_LIST.fullmatch(line[:400]):
        return Passage(Kind.SKILLS, start, start)
    if not in_list:
        opening = _unheaded(text, start, end, current, has_figures)
        if opening:
            return opening
    heading = _HEADING.match(line)
    figure = FIGURE.search(line)
    if (
        heading
        and line[0].isupper()
        and len(heading[1].split()) <= 5
        and not (figure and figure.start() < heading.end())
    ):
        return _under_unknown_heading(text, start, start + heading.end(), current, has_figures)
    if before.endswith("\n\n") and current.kind in (Kind.TRAITS, Kind.SKILLS) and len(PROSE.findall(line)) > 1:
        return Passage(Kind.OTHER, start, start)
    return None


def _resumes(text: Text, start: int, end: int, current: Passage) -> bool:
    """Whether a line that starts with a figure goes back to the fighter's figures."""
    line, before = text.flat[start:end], text.flat[max(0, start - 40) : start].rstrip()
    figures = [found for found in FIGURE.finditer(line) if not _RELATIVE.fullmatch(found[0])]
    if not figures:
        return False
    if _runs_on(text, start) or (current.kind is Kind.NOTES and current.heading and before.endswith(":")):
        return len(figures) > 2 and start - current.body < 4 and not PROSE.search(line)
    if current.kind in (Kind.TRAITS, Kind.SKILLS):
        is_alone = current.kind is Kind.SKILLS and not before.endswith(";") and ";" not in line
        return len(figures) > 1 or ":" in figures[0][0] or before.endswith(".") or is_alone
    if current.kind in (Kind.NOTES, Kind.OTHER) and len(figures) < 3:
        return not PROSE.search(line) and (before.endswith(".") or ":" in line or current.kind is Kind.OTHER)
    return current.kind is not Kind.ATTACK or len(figures) > 1 or not re.match(r"(?i)st\b|parry", line)


def _unheaded(text: Text, start: int, end: int, current: Passage, has_figures: bool) -> Passage | None:
    """Knows a shield, an attack with no skill, and a list of skills or traits by their look."""
    raw, line = text.raw[start:end], text.flat[start:end]
    weapon = _UNSKILLED.match(raw)
    if weapon and not PROSE.search(weapon[1].replace(" of ", " ")) and not FIGURE.search(raw, 0, weapon.end()):
        harm = HARM.search(text.raw, start + weapon.end(), start + weapon.end() + 40)
        is_label = re.fullmatch(r"(?i)(?:basic )?(?:damage|dmg|swing|thrust|sw|thr|thrown|follow.?up)", weapon[1])
        if harm and harm["type"] and not is_label and current.kind is not Kind.WEAPONS:
            return Passage(Kind.ATTACK, start, start + weapon.end(), weapon[1].strip())
    if not has_figures or current.kind is Kind.WEAPONS:
        return None
    is_prose = len(PROSE.findall(line)) > 1
    if _SKILL_LIST.fullmatch(line[:400]) and not is_prose and not FIGURE.search(line) and "DB" not in raw:
        return Passage(Kind.SKILLS, start, start)
    if (_SHIELD.match(raw) or _WORN.match(raw)) and not is_prose:
        return Passage(Kind.FIGURES, start, start)
    items = split(raw, line, "[;,.]")
    is_list = line.count(";") > 1 and not is_prose and not re.search(r"\d\d", line)
    if ":" not in line and (is_list or (not is_prose and any(map(traits.is_played, items)))):
        return Passage(Kind.TRAITS, start, start)
    return None


def _under_unknown_heading(text: Text, start: int, body: int, current: Passage, has_figures: bool) -> Passage | None:
    heading = text.raw[start:body].strip(" :")
    if current.kind is Kind.WEAPONS and HARM.search(text.raw, body, body + 40):
        return None
    if re.fullmatch(r"(?i)(?:basic )?(?:damage|dmg)|reach|swing|thrust|thrown|name", heading):
        return None
    if not has_figures and FIGURE.match(text.flat, body):
        return None  # the name, with the figures after it
    return Passage(Kind.OTHER, start, body, heading)
