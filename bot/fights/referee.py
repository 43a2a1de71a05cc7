"""The one door for every change to a fight or a party: take it in turn, decide, commit, and only then answer."""

import asyncio
import random
import time
import zlib
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import TypeVar
from weakref import WeakValueDictionary

import msgspec
from cachetools import LRUCache
from msgspec import Struct
from msgspec.structs import replace

from bot.fights import turn_state
from bot.fights.journal import Journal, rewound, rows_for
from bot.fights.offload import off_loop, off_loop_unless, on_behalf_of
from bot.fights.parties import Parties, Proposal
from bot.fights.record import Kind, Outcome, Record
from bot.fights.turn_state import TurnState
from bot.fights.workload import is_small_command
from bot.storage import places
from bot.storage.database import Work
from bot.storage.errors import BUSY, Conflict, StorageError, Unconfirmed
from bot.storage.parties import StoredParty, journal_key
from bot.storage.places import Place
from rules.core.dice import Dice
from rules.core.events import Entry
from rules.core.fight import AnyFight
from rules.core.refusal import Refusal
from rules.core.state import AnyEncounter
from rules.core.words import msg
from rules.engine import access
from rules.engine.campaign import membership
from rules.engine.campaign.party import Change
from rules.engine.commands import Caller, Command, Next, Seating, TimeOut
from rules.engine.decide import decide
from rules.engine.play import consent
from rules.registry import read_only, settled

X = TypeVar("X")

CACHED_FIGHTERS = 5000  # over all channels, at about 2.5 kB each; one with no fight counts as one
NOWHERE = 0  # stands for every channel of a type that discord.py doesn't know, whose id it drops
_FIGHTER_BYTES = 1500  # a fight with more to it than usual counts as more fighters
_CLOCK = Caller(0, "the clock")
_MOST_CONFLICTS = 100
_PASSED = msg("That button was for a moment that has passed. Use the newest message, or /encounter status.")


class ButtonPress(Struct, frozen=True):
    """What a button was made for: the turn that `opened` then, or a waiting attack or latecomer, by `ticket`."""

    button: str
    opened: int
    ticket: int | None = None


class Call(Struct, frozen=True):
    """Who asks for a change, in which channel, and with which interaction."""

    channel: int
    receipt: int | None  # the interaction's id
    caller: Caller
    press: ButtonPress | None = None
    may_post: bool = True  # where the bot can remind nobody, it times nobody out
    place: Place | None = None  # on a server that the bot is a member of
    unasked: bool = False  # from a shared button that doesn't say for whom it acts
    # Given the outcome just before its commit, to begin a task that prepares the answer. It may yet fail or be redone.
    meanwhile: Callable[[Outcome], None] | None = None


class Repeated(Exception):
    """The interaction was delivered before, and has been carried out."""


class NoFight(Refusal):
    def __init__(self) -> None:
        super().__init__(msg("There is no fight in this channel. Open one with /encounter start."))


class _Decision(Struct, frozen=True):
    kind: Kind
    encounter: AnyEncounter
    entries: Sequence[Entry]
    turn_state: TurnState
    extra_writes: Work = ()
    party: StoredParty | None = None  # the fight's, if the decision rests on it
    small: bool = False  # see workload.py


class _Cached(Struct):
    record: Record
    weight: int


def ongoing(record: Record) -> AnyFight | None:
    if record.encounter is None or record.encounter.ended:
        return None
    return read_only(record.encounter)


def open_fight(record: Record) -> AnyFight:
    fight = ongoing(record)
    if fight is None:
        raise NoFight
    return fight


def require_no_fight(record: Record) -> None:
    if ongoing(record):
        raise Refusal("This channel has a fight already. Its GM can close it with /encounter end.")


def require_live(record: Record, call: Call) -> None:
    """Refuses a button whose moment has passed, and a second press of a turn's button by the same person."""
    press, state = call.press, record.turn_state
    if press is None:
        return
    made_for = state.opened if press.ticket is None else state.tickets.get(press.ticket)
    if made_for != press.opened or _checksum(call) in state.pressed:
        raise Refusal(_PASSED)


def _checksum(call: Call) -> int | None:
    """Stands for this person's press of a turn's button. A ticket is used up by its first press, and needs none."""
    if call.press is None or call.press.ticket is not None:
        return None
    return zlib.crc32(f"{call.caller.id} {call.press.button}".encode())


class Referee:
    def __init__(
        self, journal: Journal, clock: Callable[[], float] = time.time, dice: Callable[[], Dice] = Dice
    ) -> None:
        self.journal, self.clock, self.dice = journal, clock, dice
        self.parties = Parties(journal, clock)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._cache: LRUCache[int, _Cached] = LRUCache(CACHED_FIGHTERS, getsizeof=attrgetter("weight"))

    async def read(self, channel: int) -> Record:
        """The channel as it is stored, whatever another process has done to it."""
        if channel == NOWHERE:
            return Record(channel)
        cached = self._cached(channel)
        if cached and (await self.journal.probe(channel, None))[0] == cached.version:
            return cached
        async with self._lock(channel):
            newer = self._cached(channel)
            if newer and newer is not cached:
                return newer
            return self._remember(await self.journal.load(channel))

    def remembered(self, channel: int) -> AnyEncounter | None:
        """The channel's fight as this process last saw it, if it has."""
        cached = self._cached(channel)
        return cached.encounter if cached else None

    async def open(
        self, call: Call, make: Callable[[AnyEncounter | None], tuple[AnyEncounter, list[Entry]]]
    ) -> Outcome:
        """Opens a fight. `make` is given the channel's last one, if it has had one."""

        async def checked(record: Record) -> tuple[AnyEncounter, list[Entry], Work]:
            require_no_fight(record)
            encounter, entries = await off_loop(make, record.encounter)
            return encounter, entries, ()

        return await self.open_with(call, checked)

    async def open_with(
        self, call: Call, make: Callable[[Record], Awaitable[tuple[AnyEncounter, list[Entry], Work]]]
    ) -> Outcome:
        """Opens the fight that `make` gives, whatever the channel holds, and commits its writes with it.

        `make` runs in the channel's turn, and again if another writer got there first.
        """

        async def decision(record: Record) -> _Decision:
            encounter, entries, extra_writes = await make(record)
            if call.place:
                extra_writes = [*extra_writes, *places.note(self.journal.database, call.place)]
            if ongoing(record):  # only an erasure opens a fight over one that goes on
                state = turn_state.resumed(record.turn_state, record.fight, encounter)
            else:
                state = turn_state.opening(record.turn_state, record.encounter, encounter, entries)
            return _Decision("opening", encounter, entries, state, extra_writes)

        self._forget(call.channel)  # the last fight may have been erased since
        return await self._change(call, decision)

    async def act(self, call: Call, command: Command, also: Work = ()) -> Outcome:
        """Carries out a command. The writes in `also` are committed with it, or not at all."""
        # A typed /next that waits behind another change was meant for the turn that was open when it came.
        crossing = isinstance(command, Next) and call.press is None and self._lock(call.channel).locked()
        on_arrival = self._cached(call.channel) if crossing else None

        async def decision(record: Record) -> _Decision:
            fight = open_fight(record)
            require_live(record, call)
            if on_arrival:
                turn_state.require_same_turn(record.turn_state, on_arrival.turn_state.opened, call.caller.id)
            decided = await self._decided(record, fight, call.caller, command, also)
            if call.unasked:
                consent.require_own(fight, call.caller, decided.entries[-1])
            return decided

        return await self._change(call, decision)

    async def undo(self, call: Call) -> Outcome:
        async def decision(record: Record) -> _Decision:
            fight, state = ongoing(record), record.turn_state
            if fight is None:
                raise Refusal("There is no fight in this channel. /party undo takes back a party's last change.")
            access.require_gm(fight, call.caller)
            if state.steps <= state.floor:
                raise Refusal("There is nothing to undo: this is how the fight was opened.")
            change, entry = await self.journal.step(record, state.steps)
            encounter = await off_loop(rewound, fight.encounter, change.backward)
            return _Decision("undo", encounter, [entry], replace(state, steps=state.steps - 1))

        return await self._change(call, decision)

    async def redo(self, call: Call) -> Outcome:
        async def decision(record: Record) -> _Decision:
            fight, state = open_fight(record), record.turn_state
            access.require_gm(fight, call.caller)
            if state.steps >= state.tip:
                raise Refusal("There is nothing to redo. /redo brings back what /undo took, until the next action.")
            change, entry = await self.journal.step(record, state.steps + 1)
            encounter = await off_loop(rewound, fight.encounter, change.forward)
            return _Decision("redo", encounter, [entry], replace(state, steps=state.steps + 1))

        return await self._change(call, decision)

    async def act_on_party(self, call: Call, key: int, command: Command, also: Work = ()) -> Change:
        """Carries out a command on a party's members, between fights."""
        return await self.change_party(
            key, call.receipt, lambda: self.parties.act(key, call.caller, command, self.dice(), also)
        )

    async def change_party(self, key: int, receipt: int | None, propose: Callable[[], Awaitable[Proposal]]) -> Change:
        """Commits what one of the methods of `parties` proposes, and asks again if another writer got there first."""

        async def attempt(_: Record) -> Change:
            proposal = await propose()
            work = await off_loop(self.parties.writes, proposal, receipt)
            await self._write(partial(self.journal.database.write, work), journal_key(key), receipt, None)
            return proposal.change

        return await self._in_turn(journal_key(key), receipt, attempt)

    async def ring(self, channel: int) -> Outcome:
        """Remind those who are waited for, or time them out. Refused if neither is due."""

        async def decision(record: Record) -> _Decision:
            fight, state, now = open_fight(record), record.turn_state, self.clock()
            if state.due is None or now < state.due:
                raise Refusal("Nothing is due.")
            if now < state.since + state.timeout:
                return _Decision("reminder", fight.encounter, [()], replace(state, reminded=True))
            with on_behalf_of(fight.encounter.gms[0], channel):
                return await self._decided(
                    replace(record, turn_state=replace(state, timeout=0)), fight, _CLOCK, TimeOut()
                )

        self._forget(channel)  # any process may ring for any channel, so what it remembers may be weeks old
        return await self._change(Call(channel, None, _CLOCK), decision)

    async def stop_clock(self, channel: int) -> None:
        """Times nobody out until the next action that comes with leave to post."""

        async def decision(record: Record) -> _Decision:
            return _Decision("reminder", open_fight(record).encounter, [()], record.turn_state)

        await self._change(Call(channel, None, _CLOCK, may_post=False), decision)

    async def _decided(
        self, record: Record, fight: AnyFight, caller: Caller, command: Command, also: Work = ()
    ) -> _Decision:
        party = None
        if isinstance(command, Seating):
            party = await self.parties.of_fight(record)
            command = replace(command, members=tuple(party.party.members.values()) if party else ())
        small = is_small_command(fight.encounter, command)
        encounter, entry = await off_loop_unless(small, decide, fight.encounter, caller, command, self.dice())
        steps = record.turn_state.steps + 1
        state = replace(record.turn_state, steps=steps, tip=steps)
        return _Decision("action", encounter, [entry], state, also, party, small)

    async def _change(self, call: Call, decision: Callable[[Record], Awaitable[_Decision]]) -> Outcome:
        if call.channel == NOWHERE:
            raise Refusal("Passado can't run a fight in this kind of channel. Use a text channel or a thread.")

        async def attempt(record: Record) -> Outcome:
            return await self._commit(call, record, await self._with_party(record, await decision(record)))

        return await self._in_turn(call.channel, call.receipt, attempt)

    async def _in_turn(self, key: int, receipt: int | None, attempt: Callable[[Record], Awaitable[X]]) -> X:
        """Makes a change to a channel, or to a party by its key in the journal, which is read anew at each attempt."""
        is_party = key < 0
        async with self._lock(key):
            for conflicts in range(_MOST_CONFLICTS):
                record = Record(key) if is_party else self._cached(key)
                record = record or self._remember(await self.journal.load(key))
                try:
                    return await attempt(record)
                except (Refusal, Conflict) as setback:
                    # The cache can't know what another process has done, so the database has the last word.
                    version, seen = await self.journal.probe(key, receipt)
                    if seen:
                        raise Repeated from None
                    if isinstance(setback, Refusal) and (is_party or version == record.version):
                        raise
                    self._forget(key)
                    await asyncio.sleep(random.random() * 0.002 * conflicts)
        raise StorageError(BUSY)

    async def _with_party(self, record: Record, decision: _Decision) -> _Decision:
        """Adds what the change does to the fight's party, to be committed with it."""
        before, after = record.encounter, decision.encounter
        if before is None or after.party is None or decision.kind in ("opening", "reminder"):
            return decision
        if not (decision.party or membership.concerns_party(before, after)):
            return decision
        party = decision.party or await self.parties.of_fight(record)
        if party is None:
            return replace(decision, encounter=replace(after, party=None))
        after, events, writes = await self.parties.follow(party, record, decision.kind, after)
        entry = decision.entries[-1] + events
        return replace(decision, encounter=after, entries=[entry], extra_writes=[*decision.extra_writes, *writes])

    async def _commit(self, call: Call, before: Record, decision: _Decision) -> Outcome:
        kind, now, fight = decision.kind, self.clock(), settled(decision.encounter)
        logged = decision.entries if kind in ("opening", "action") else ()
        version = before.version + rows_for(logged)
        # Players never hear of a step that concerns hidden fighters alone, so their buttons must outlast its undo.
        anew = kind in ("undo", "redo") and not all(event.secret for event in decision.entries[-1])
        state, called = turn_state.moved_on(
            decision.turn_state, fight, version, now, press=_checksum(call), rewound=anew, caller=call.caller.id
        )
        if kind == "reminder":
            called = turn_state.to_remind(state, fight)
        if not call.may_post:
            state = replace(state, timeout=0, since=0, reminded=False)
        opened_at = before.version + 1 if kind == "opening" else before.fight
        after = Record(call.channel, version, opened_at, fight.encounter, state)
        extra_writes = decision.extra_writes
        if fight.encounter.ended:
            extra_writes = [*extra_writes, *places.strike(call.channel)]
        append = partial(self.journal.append, before, after, logged, call.receipt, now, extra_writes)
        outcome = Outcome(kind, after, decision.entries[-1], called, fight)
        if call.meanwhile:
            call.meanwhile(outcome)
        await self._write(append, call.channel, call.receipt, after)
        self._remember(after, as_heavy=decision.small)
        return outcome

    async def _write(
        self, write: Callable[[], Awaitable[None]], key: int, receipt: int | None, after: Record | None
    ) -> None:
        """If in doubt, writes again. A mere look could miss a commit that is still under way, but an insert waits."""
        try:
            return await write()
        except Unconfirmed:
            self._forget(key)
        try:
            try:
                await write()
            except Conflict:
                if receipt is None:
                    ours = after is not None and await self.journal.load(key) == after
                else:
                    _, ours = await self.journal.probe(key, receipt)
                if not ours:
                    raise
        except StorageError:
            raise Unconfirmed from None

    def _lock(self, channel: int) -> asyncio.Lock:
        return self._locks.get(channel) or self._locks.setdefault(channel, asyncio.Lock())

    def _cached(self, channel: int) -> Record | None:
        cached = self._cache.get(channel)
        return cached.record if cached else None

    def _remember(self, record: Record, as_heavy: bool = False) -> Record:
        """One that is `as_heavy` as the channel's last is not weighed again."""
        if as_heavy and (cached := self._cache.get(record.channel)):
            cached.record = record
        else:
            self._cache[record.channel] = _Cached(record, _weight(record))
        return record

    def _forget(self, channel: int) -> None:
        self._cache.pop(channel, None)


def _weight(record: Record) -> int:
    if record.encounter is None:
        return 1
    by_size = len(msgspec.json.encode(record.encounter)) // _FIGHTER_BYTES
    return min(CACHED_FIGHTERS, 1 + max(len(record.encounter.fighters), by_size))
