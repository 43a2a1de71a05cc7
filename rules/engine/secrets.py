"""The fight and its events as a reader may know them. Views are given only this."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec.structs import replace

from rules.core import colours
from rules.core.events import GROUP_MARK, Attacked, Damaged, Decided, Did, Entry, Event, Recalled, RoundOpened, Unable
from rules.core.fight import AnyFight, Fight
from rules.core.state import AnyEncounter, AnyFighter
from rules.core.system import Step
from rules.core.words import Words
from rules.engine import access, legality
from rules.engine.campaign import lifecycle
from rules.engine.commands import Caller

_ABOUT_NOBODY = ("leftover", "kept", GROUP_MARK.deed)
# Deeds whose effect the GM has to apply, whose effect is all that players are told, or which befall the hidden.
_FOR_THE_GM = ("for-the-gm", "spell", "uses", "uses-on", "goes-off", "caught", "was-caught")


class Known:
    """A fight for one reader. Unless that is a GM, alone, it has no hidden fighter, nor a side of only such."""

    def __init__(self, fight: AnyFight, gm: bool = False) -> None:
        self.gm = gm
        self.system = fight.system
        # What is legal depends on the hidden too. So this is for asking the rules, and never to be shown.
        self.whole = fight
        self._hides = not gm and any(fighter.hidden for fighter in fight.fighters.values())
        seen = Fight(fight.system, _without_hidden(fight.encounter)) if self._hides else fight
        self.encounter, self.fighters = seen.encounter, seen.fighters
        # The questions that need no game's rules are answered from what is seen.
        self.setting, self.effect_of, self.gone = seen.setting, seen.effect_of, seen.gone
        self.standing, self.all_standing, self.standing_sides = seen.standing, seen.all_standing, seen.standing_sides
        self.enemies, self.enemies_by_distance = seen.enemies, seen.enemies_by_distance
        self.nearest_enemy, self.target, self.gap = seen.nearest_enemy, seen.target, seen.gap

    @classmethod
    def to(cls, caller: Caller, fight: AnyFight) -> "Known":
        """For a message that the caller alone sees."""
        return cls(fight, access.is_gm(fight, caller))

    @cached_property
    def public(self) -> "Known":
        """As everyone may know it: for what is the same on every message, as the buttons are."""
        return Known(self.whole) if self.gm else self

    @cached_property
    def colours(self) -> dict[str, int]:
        """Each side's colour as a number, in that order. It is the same for every reader, and in every round."""
        return colours.of_sides(self.encounter)

    @property
    def title(self) -> Words:
        return lifecycle.title(self.encounter.name)

    @property
    def sees_figures(self) -> bool:
        return access.sees_figures(self.whole, self.gm)

    @property
    def decided(self) -> bool:
        """True even if the winners are hidden, and so the encounter names none."""
        return bool(self.whole.encounter.winner)

    @cached_property
    def _whole_step(self) -> Step:
        return legality.step(self.whole)

    @property
    def step(self) -> Step:
        step = self._whole_step
        if not self._hides:
            return step
        # A game may make the key of a side's name.
        return replace(step, key="", waiting=self._among(step.waiting), holding=self._among(step.holding))

    @property
    def waits_for_gm(self) -> bool:
        """Whether the step waits, but for nobody whom the reader knows of."""
        return bool(self._whole_step.waiting) and not self.step.waiting

    def waited_for(self) -> Sequence[AnyFighter]:
        if self.whole.encounter.pending:
            return self._among(legality.waited_for(self.whole))
        return self.step.waiting

    def order(self) -> Sequence[AnyFighter] | None:
        """The order of play, if the game has one to show."""
        order = self.system.order(self.whole)
        return None if order is None else self._among(order)

    def events(self, entry: Iterable[Event]) -> list[Event]:
        """Those of an action that the reader may be told."""
        events = [event for event in entry if event != GROUP_MARK]
        if self.gm:
            return events
        told = [event for event in events if not event.secret]
        return [] if len(told) < len(events) and is_secret(events) else told

    def _among(self, fighters: Sequence[AnyFighter]) -> Sequence[AnyFighter]:
        if not self._hides:
            return fighters
        return [fighter for fighter in fighters if fighter.id in self.fighters]


def _without_hidden(encounter: AnyEncounter) -> AnyEncounter:
    fighters = {key: fighter for key, fighter in encounter.fighters.items() if not fighter.hidden}
    in_view = {fighter.side for fighter in fighters.values()}
    unseen = {fighter.side for fighter in encounter.fighters.values()} - in_view
    return replace(
        encounter,
        fighters=fighters,
        sides=tuple(dict.fromkeys(fighter.side for fighter in fighters.values())),
        winner=None if encounter.winner in unseen else encounter.winner,
        home="" if encounter.home in unseen else encounter.home,
        pending=tuple(each for each in encounter.pending if each.attacker in fighters and each.target in fighters),
        numbers={},
        caught={},
        table=None,  # only the game can read it, and it may name anyone
    )


def is_secret(entry: Iterable[Event]) -> bool:
    """Whether an action concerns hidden fighters alone."""
    found = False
    for event in entry:
        if isinstance(event, Did) and event.deed in _ABOUT_NOBODY:
            continue
        if not event.secret:
            return False
        found = True
    return found


def for_the_gm(entry: Entry) -> list[Event]:
    """What a public answer can't say: what a group's hidden members did, what an area did to the hidden,
    or why a hidden one calls for the GM.
    """
    hidden = [event for event in entry if event.secret]
    if not hidden:
        return []
    calls = any(isinstance(event, Did) and event.deed in _FOR_THE_GM for event in hidden)
    caught = any(isinstance(event, Damaged) for event in hidden)
    if calls or caught or _is_for_group(entry):
        return hidden
    return []


def _is_for_group(entry: Entry) -> bool:
    """A fighter's action leaves a mark when a group takes it. The GM's own changes are known by their events."""
    if GROUP_MARK in entry:
        return True
    if any(isinstance(event, RoundOpened | Decided | Attacked | Recalled) for event in entry):
        return False
    seen = {_kind(event) for event in entry if not event.secret}
    unseen = {_kind(event) for event in entry if event.secret}
    return bool(seen & unseen) or Unable in seen | unseen


def _kind(event: Event) -> object:
    return event.deed if isinstance(event, Did) else type(event)
