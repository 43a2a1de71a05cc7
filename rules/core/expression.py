"""/roll: dice as people type them."""

import re
from typing import NoReturn

from msgspec import Struct

from rules.core import limits
from rules.core.dice import Dice
from rules.core.names import tidy
from rules.core.refusal import Refusal, quoted

MOST_TERMS = 50
MOST_CHARACTERS = 500

_LETTER = r"[^\W\d_]"
_TERM = re.compile(
    rf"""(?P<signs>(?:\ ?[-+])*)\ ?
    (?: (?P<count>[0-9]*)d(?:(?P<sides>[0-9]+|%)|(?<=[0-9]d)(?=k[hl][0-9]|x[0-9]|(?!{_LETTER})))
        (?:(?P<keep>k[hl]?|d[hl])(?:(?P<kept>[0-9]+)|(?!{_LETTER})))?
      | (?P<number>[0-9]+) )
    (?:\ ?[x×*]\ ?(?P<times>[0-9]+)(?![0-9]|d[0-9]|d\b))?
    (?:\ ?\((?P<divisor>[0-9]+(?:[.,][0-9]+)?)\))?""",
    re.VERBOSE | re.IGNORECASE,
)
_DASHES = str.maketrans(dict.fromkeys("−–—‐‑", "-"))


class Term(Struct, frozen=True):
    """Dice, or a plain number if it has no `sides`."""

    sign: int
    count: int
    sides: int = 0
    keep: int | None = None  # how many of the highest faces count; if negative, of the lowest
    times: int = 1


class Expression(Struct, frozen=True):
    terms: tuple[Term, ...]
    divisor: str = ""
    label: str = ""


class Thrown(Struct, frozen=True):
    term: Term
    faces: tuple[tuple[int, bool], ...]  # each with whether it counts
    value: int


def parse(typed: str) -> Expression:
    if len(typed) > MOST_CHARACTERS:
        raise Refusal(f"A roll has at most {MOST_CHARACTERS} characters, its label included.")
    # A phone's keyboard puts spaces into "3 d 6".
    original = re.sub(r"(?i)^([0-9]+) d ?(?=[0-9])", r"\1d", tidy(typed))
    text = original.translate(_DASHES)
    terms: list[Term] = []
    divisor, at = "", 0
    while (found := _TERM.match(text, at)) and (not terms or found["signs"]):
        # In "d20 - 2nd try", the dash opens a label.
        if terms and found["number"] and re.match(r"(?i)(st|nd|rd|th)\b", text[found.end() :]):
            break
        terms.append(_term(found))
        divisor, at = found["divisor"] or divisor, found.end()
    rest = text[at:]
    if not any(term.sides for term in terms):
        _unreadable(typed, "it names no dice")
    dangling = re.match(r" ?[+*/×^]| ?-$|[.,][0-9]", rest) and not re.match(r" \*+[^\s\d*][^*]*\*", rest)  # *italics*
    if dangling or not re.match(rf"$|[ #:,;(\[]|{_LETTER}{{3}}", rest):
        _unreadable(typed, f"{quoted(rest)} makes no sense there")
    if re.match(r"(?i) (?:[0-9]*d[0-9]+|[0-9]+d|[0-9]+$)(?!\w)", rest):
        _unreadable(typed, f"a + or a - is missing before {quoted(rest)}")
    if len(terms) > MOST_TERMS:
        raise Refusal(f"A roll adds up at most {MOST_TERMS} terms.")
    if sum(term.count for term in terms if term.sides) > limits.DICE:
        raise Refusal(f"A roll has at most {limits.DICE:,} dice.")
    if divisor and not float(divisor.replace(",", ".")):
        raise Refusal("An armour divisor can't be 0.")
    return Expression(tuple(terms), divisor, original[at:].lstrip(" #:,;-–—"))


def _unreadable(typed: str, cause: str) -> NoReturn:
    raise Refusal(f"{quoted(typed)} can't be rolled: {cause}. Try 3d6, d20, 1d+2, 2d(2) or 4d6kh3 for Strength.")


def _term(found: re.Match[str]) -> Term:
    sign, times = (-1) ** found["signs"].count("-"), int(found["times"] or 1)
    count = int(found["number"] or found["count"] or 1)
    sides = 0 if found["number"] else 100 if found["sides"] == "%" else int(found["sides"] or 6)
    if max(sides, times, 0 if sides else count) > limits.FIGURE:
        raise Refusal(f"A number in a roll, or a die's sides, is at most {limits.FIGURE:,}.")
    if found["number"]:
        return Term(sign, count, times=times)
    if not (count and sides):
        raise Refusal("A roll needs at least one die, and a die at least one side.")
    keep = None
    if rule := (found["keep"] or "").lower():
        keep = int(found["kept"] or 1)
        keep = count - keep if rule.startswith("d") else keep
        if not 1 <= keep <= count:
            raise Refusal(f"Of {count} dice, between 1 and {count} can be kept.")
        keep = -keep if rule in ("kl", "dh") else keep
    return Term(sign, count, sides, keep, times)


def throw(expression: Expression, dice: Dice) -> list[Thrown]:
    thrown = []
    for term in expression.terms:
        faces = dice.roll(term.count, term.sides, "the roll").faces if term.sides else ()
        keep = term.keep or len(faces)
        counted = set(sorted(range(len(faces)), key=faces.__getitem__, reverse=keep > 0)[: abs(keep)])
        value = sum(faces[index] for index in counted) if term.sides else term.count
        marked = tuple((face, index in counted) for index, face in enumerate(faces))
        thrown.append(Thrown(term, marked, term.sign * value * term.times))
    return thrown
