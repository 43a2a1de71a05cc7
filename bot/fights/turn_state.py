"""What the referee tracks beside a fight: which buttons are live, who has been pinged, and the clock.

None of it is part of the fight, so an undo doesn't bring it back and an export doesn't hold it.
"""

from msgspec import Struct
from msgspec.structs import replace

from rules.core.fight import AnyFight
from rules.core.settings import seconds
from rules.core.state import AnyFighter
from rules.engine import legality


class TurnState(Struct, frozen=True, omit_defaults=True):
    steps: int = 0  # actions in the log
    tip: int = 0  # and with those that /redo would bring back
    floor: int = 0  # those that can't be undone: the opening, or an imported log
    turn: str = ""
    opened: int = 0  # the version at which the turn opened, which its buttons carry
    tickets: dict[int, int] = {}  # the same for each waiting attack and latecomer
    pinged: tuple[int, ...] = ()  # in this turn
    pressed: tuple[int, ...] = ()  # a checksum of each button press in this turn
    defending: bool = False  # an attack waits
    timeout: int = 0  # seconds; 0 if there is none, or nobody is waited for
    since: float = 0
    reminded: bool = False

    @property
    def due(self) -> float | None:
        """When the clock next rings: at half time for the reminder, then at the timeout."""
        if not self.timeout:
            return None
        return self.since + (self.timeout if self.reminded else self.timeout / 2)


def answerable(fight: AnyFight, fighter: AnyFighter) -> int:
    """The person who is waited for when this fighter is."""
    return fighter.owner or fight.encounter.gms[0]


def moved_on(
    old: TurnState, fight: AnyFight, version: int, now: float, press: int | None, rewound: bool
) -> tuple[TurnState, tuple[int, ...]]:
    """The state after a change, and who has newly come to be waited for. An undo or redo opens the turn anew."""
    encounter, step = fight.encounter, legality.step(fight)
    turn = f"{encounter.round}:{encounter.in_round:d}:{step.key}"
    same_turn = turn == old.turn and not rewound
    pinged = old.pinged if turn == old.turn else ()

    tickets = {pending.id: old.tickets.get(pending.id, version) for pending in encounter.pending}
    called = [answerable(fight, fight.fighters[p.target]) for p in encounter.pending if p.id not in old.tickets]
    wait_began = not same_turn or bool(tickets) != old.defending or bool(called)
    for applicant in encounter.applicants:
        tickets[applicant.id] = old.tickets.get(applicant.id, version)
        if applicant.id not in old.tickets:
            called.append(encounter.gms[0])
    if not encounter.pending:
        people = {answerable(fight, fighter) for fighter in step.waiting if not fighter.hidden}
        fresh = sorted(people.difference(pinged))
        called, pinged = called + fresh, (*pinged, *fresh)

    pressed = old.pressed if press is None else (*old.pressed, press)
    timeout = seconds(fight.setting("timeout")) if encounter.pending or step.waiting else 0
    marks = replace(
        old,
        turn=turn,
        opened=old.opened if same_turn else version,
        tickets=tickets,
        pinged=pinged,
        pressed=pressed if same_turn else (),
        defending=bool(encounter.pending),
    )
    if timeout != old.timeout or (timeout and wait_began):
        marks = replace(marks, timeout=timeout, since=now if timeout else 0, reminded=False)
    return marks, tuple(dict.fromkeys(called))
