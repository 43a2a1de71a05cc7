"""The fighter's name: the title above the figures, and never a stray line of something else."""

import re

from rules.core.names import shortened
from rules.heroic_combat.notation import name_of_file
from rules.heroic_combat.report import Report
from rules.heroic_combat.stat_block.headings import FIGURE, PROSE, ends_in_prose
from rules.heroic_combat.stat_block.passage import Kind, Passage
from rules.heroic_combat.stat_block.text import Text, blanked, without_brackets

_LABELLED = re.compile(r"(?im)^(?:character )?name ?[:=|,;] ?(.{1,200})")
_PREFIX = re.compile(r"(?i)^(?:new )?(?:monster|creature|npc|character|typical stats|stats)(?: ?:| -| for) ")
_POINTS = re.compile(
    r"(?i)[ ,:-]{0,3}(?:\[[^\[\]]{0,80}\]|\([^()]{0,30}\d[^()]{0,30}\)"
    r"|-?\d[\d,]{0,5}[ -](?:character )?(?:points?|pts|cp)\b.{0,80})"
)
_NO_NAME = re.compile(
    r"(?i)(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|posted |by |page \d|chapter |gurps |https?:|www\.|copyright|©"
    r"|skip to |home$|\d{1,3} \w|.*\b(?:19|20)\d\d$|.*\d(?:['’]| ?lbs?\b| ?kg\b)|.*\bdb ?\d"
)
_NEXT_LABEL = re.compile(r"[;|]| (?:Player|Race|Points?|Point Total|Title|Age):")
_MOST_WORDS = 8


def name(text: Text, passages: list[Passage], first_figure: int, filename: str, report: Report) -> str:
    labelled = _LABELLED.search(text.raw)
    if labelled and labelled[1] in text.exact:
        return text.restored(labelled[1])
    found = _tidied(labelled[1]) if labelled else ""
    listed = [passage for passage in passages if passage.kind in (Kind.ATTACK, Kind.WEAPONS, Kind.TRAITS, Kind.SKILLS)]
    found = found or _title(text, min(first_figure, listed[0].start if listed else first_figure), passages)
    last_line = text.raw.rstrip().rpartition("\n")[2]
    if not (found or filename) and last_line.istitle() and not re.search(r"[\d:;.]", last_line):
        found = last_line  # in a form there is nothing else to go by
    if found:
        return shortened(text.restored(found))
    found = name_of_file(filename)
    report.assumed.append("the file's name, as the block has none" if found else "a name, as the block has none")
    return found or "Fighter"


def _title(text: Text, end: int, passages: list[Passage]) -> str:
    """Returns the first line before this place that reads as a title."""
    headings = {passage.start for passage in passages if passage.heading and passage.kind is not Kind.OTHER}
    lines = text.raw[:end].split("\n")
    start, before = 0, ""
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        is_heading = start in headings and not _PREFIX.match(line)
        starts_afresh = len(PROSE.findall(before)) < 2 or before.endswith((".", "!", "?", "”", '"'))
        title = _tidied(_PREFIX.sub("", line))
        if title and not is_heading and starts_afresh and _is_title(title, following, is_first=start == 0):
            return title
        start, before = start + len(line) + 1, line
    return ""


def _tidied(line: str) -> str:
    """Takes off a points total, a page number, and any figures that follow."""
    line = _NEXT_LABEL.split(line[:200])[0]
    figure = FIGURE.search(blanked(line))
    if figure and re.search(r"\d", figure[0]):
        line = line[: figure.start()]
    return _POINTS.sub("", line).strip(" ,:-*(")


def _is_title(title: str, following: str, is_first: bool) -> bool:
    words = without_brackets(title).split()
    if not words or len(words) > _MOST_WORDS or _NO_NAME.match(title) or not re.search(r"[^\W\d]", title):
        return False
    if re.match(r"(?i)(?:class|type|source|height|weight|age|size|habitat|player|race|author|monsters|npcs) ?:", title):
        return False
    plain_words = [word for word in words if word.islower() and word not in ("of", "the", "and", "de", "von", "van")]
    if not plain_words:
        return not ends_in_prose(title)
    is_sentence = title[-1] in ".!?" or following[:1].islower() or ends_in_prose(title) or ":" in title
    is_long = len(words) > 5 or bool(PROSE.search(" ".join(plain_words).replace("with", "")))
    if is_first and len(plain_words) * 2 < len(words):
        is_long = False
    return not is_sentence and not is_long and (is_first or title[0].isupper())
