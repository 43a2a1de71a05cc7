"""One command for several fighters: those who can, do, and the rest are listed."""

from collections.abc import Callable

from msgspec.structs import replace

from rules.core.events import Unable
from rules.core.fight import AnyFight
from rules.core.refusal import Refusal
from rules.core.state import AnyFighter


def each(fight: AnyFight, group: list[AnyFighter], change: Callable[[AnyFighter], None]) -> None:
    """Change each fighter who can be changed. If none can, raises the first refusal."""
    start, refusals = len(fight.events), {}
    for fighter in group:
        before, told = replace(fighter, stance=replace(fighter.stance)), len(fight.events)
        try:
            change(fighter)
        except Refusal as refusal:
            refusals[fighter.id] = refusal.detached()
            fight.fighters[fighter.id] = before
            del fight.events[told:]
    if len(refusals) == len(group):
        raise refusals[group[0].id].detached()
    list_unable(fight, refusals, start)


def list_unable(fight: AnyFight, refusals: dict[int, Refusal], start: int) -> None:
    """`start` is where the events of those who could begin."""
    # If only hidden fighters could, a public list of those who couldn't would give them away.
    secret = all(event.secret for event in fight.events[start:])
    for key, refusal in refusals.items():
        who = fight.ref(fight.fighters[key])
        fight.emit(Unable(replace(who, hidden=who.hidden or secret), refusal.text))
