"""The arithmetic of a roll or of damage: a line with the figures that count, and an aside with their parts."""

from bot.views.text import dotted, figure, plain
from rules.core.dice import Roll
from rules.core.events import Damaged, Rolled, RolledUnder, Terms, total


def of(event: RolledUnder | Rolled | Damaged) -> tuple[str, str]:
    if isinstance(event, RolledUnder):
        return _under(event)
    return _plus(event) if isinstance(event, Rolled) else _damage(event)


def _faces(roll: Roll) -> str:
    """Every face, or the mark of an entered roll. A lone die's face is its total."""
    return "" if len(roll.faces) == 1 else f"({' '.join(map(str, roll.faces)) or 'entered'})"


def _die(roll: Roll) -> str:
    return f"🎲 **{roll.total}** {_faces(roll)}".rstrip()


def _summed(terms: Terms) -> str:
    """As in "sword 14 + longsword 3 − wounds 1". Terms of 0 are left out."""
    parts = (f"{'−' if value < 0 else '+'} {plain(label)} {abs(value)}" for label, value in terms if value and label)
    return " ".join(parts).removeprefix("+ ")


def _under(event: RolledUnder) -> tuple[str, str]:
    margin, verdict = figure(event.margin), plain(event.verdict)
    line = f"**{plain(event.label)}** {_die(event.roll)} vs **{figure(total(event.terms))}** → "
    parts = dotted((_summed(event.terms), f"margin {margin}" if verdict else ""))
    return line + (verdict or f"margin **{margin}**"), parts


def _plus(event: Rolled) -> tuple[str, str]:
    added, line, parts = total(event.terms), _die(event.roll), _summed(event.terms)
    if added:
        line = f"{figure(added)} + {line.replace('**', '')} = **{figure(added + event.roll.total)}**"
    if event.against:
        name = plain(event.against_label)
        line += f" vs {f'{name} ' if name else ''}**{figure(total(event.against))}**"
        if len(event.against) > 1:
            parts += f"\nvs {_summed(event.against)}"
    return f"**{plain(event.label)}** {line}{f' → {plain(event.verdict)}' if event.verdict else ''}", parts


def _damage(event: Damaged) -> tuple[str, str]:
    text = f"🎲 {event.roll.total}" if event.roll else ""
    is_sum = False  # and so needs brackets before it is multiplied
    for operation, label, value in event.working:
        named = f"{plain(label)} " if label else ""
        if operation == "=":
            text, is_sum = f"{text}{' → ' if text else ''}{named}{figure(value)}", False
        elif operation == "x" and value != 1:
            text, is_sum = f"{f'({text})' if is_sum else text} × {figure(value)}", False
        elif operation != "x" and (value or (label and operation == "-")):
            sign = "−" if (value < 0) != (operation == "-") else "+"
            text, is_sum = f"{text} {sign} {named}{figure(abs(value))}", True
    why = [label for operation, label, _ in event.working if operation == "x"]
    dice = f"{event.roll.count}d{event.roll.sides} {_faces(event.roll)}".strip() if event.roll else ""
    return f"**Damage {event.total}** = {text}", dotted(
        (dice, *map(plain, dict.fromkeys((event.kind, event.location, *why))))
    )
