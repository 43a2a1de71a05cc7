"""Where every interaction is received: admitted, carried out, and answered whatever goes wrong."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from cachetools import LRUCache
from msgspec.structs import replace

from bot.fights.offload import off_loop, off_loop_unless, on_behalf_of
from bot.fights.record import Outcome, Record
from bot.fights.referee import NOWHERE, ButtonPress, Call, Referee, Repeated, open_fight
from bot.fights.timeouts import Timeouts
from bot.fights.workload import is_small_answer
from bot.gateway import permissions
from bot.gateway.connection import Connection
from bot.gateway.crossings import Crossings
from bot.gateway.faults import NETWORK_FAULTS
from bot.gateway.reply import Reply
from bot.gateway.trackers import Trackers
from bot.storage.errors import StorageError, Unconfirmed
from bot.storage.places import Place
from bot.views.kit.message import Message, Row
from bot.views.narration import faults
from bot.views.narration import log as log_view
from bot.views.narration.answer import answer, refusal, summons
from rules.core.events import Did
from rules.core.fight import AnyFight
from rules.core.names import shortened, tidy
from rules.core.refusal import Refusal
from rules.core.words import Text, speaking
from rules.engine.commands import Caller, Command, Next
from rules.engine.secrets import Known

log = logging.getLogger(__name__)

MOST_AT_ONCE = 250  # unanswered commands of one person
MOST_FILES = 4  # of those, with a file, which is held in memory
_REMEMBERED = 5000  # interactions
_LAST_WORD = 0.4  # seconds, at a stop, for telling those who still wait

Interaction = discord.Interaction[Connection]
Restyle = Callable[[Outcome, Message], Message]
"""Changes the usual answer to an action, just before it is sent."""
Spent = Callable[[Outcome], Message | Sequence[Row] | None]
"""What becomes of the pressed message after an action: another message, the rows that it keeps, or no change."""
Offer = Callable[["Request", Command, Refusal], Awaitable[Sequence[Row]]]
"""Gives buttons to go under the refusal of a command."""


def caller_of(interaction: discord.Interaction) -> Caller:
    manages = interaction.guild_id is not None and interaction.permissions.manage_channels
    name = tidy(interaction.user.display_name) or interaction.user.name
    return Caller(interaction.user.id, shortened(name), manages)


def _place_of(interaction: discord.Interaction) -> Place | None:
    channel = interaction.channel
    if channel is None or interaction.guild_id is None or interaction.client.get_guild(interaction.guild_id) is None:
        return None
    parent = channel.parent_id if isinstance(channel, discord.Thread) else None
    return Place(channel.id, parent, interaction.guild_id, interaction.application_id)


class Request:
    """One interaction while it is being dealt with. All is worded for its reader, but for what a fight's table sees."""

    def __init__(self, dispatcher: "Dispatcher", interaction: Interaction) -> None:
        self.dispatcher, self.interaction = dispatcher, interaction
        self.reply = Reply(interaction)
        self.task = asyncio.current_task()
        self.has_file = _has_file(interaction)
        self.caller = caller_of(interaction)
        self.channel = interaction.channel_id or NOWHERE
        self.language = interaction.client.language_of(interaction)
        self.may_post = permissions.may_post(interaction)
        self.press: ButtonPress | None = None
        self.unasked = False  # see Call
        self.spent: Spent | None = None
        self.offered: list[Row] = []  # to go under a refusal
        self.committed = False
        self._warned = False  # that the bot can't post here
        self._draft: tuple[Outcome, asyncio.Task[Message]] | None = None

    @property
    def call(self) -> Call:
        place = _place_of(self.interaction)
        return Call(self.channel, self.interaction.id, self.caller, self.press, self.may_post, place, self.unasked)

    async def fight(self) -> tuple[AnyFight, Record]:
        record = await self.dispatcher.referee.read(self.channel)
        return open_fight(record), record

    async def public_language(self) -> str:
        """For a public answer that changes no fight: the language of the channel's, if it has one."""
        with suppress(StorageError):
            record = await self.dispatcher.referee.read(self.channel)
            if record.encounter and not record.encounter.ended:
                self.reply.public_language = record.language
                return record.language
        return self.language

    async def act(self, command: Command, notes: Sequence[Text] = (), restyle: Restyle | None = None) -> Outcome:
        if isinstance(command, Next) and self.press is None:
            await self.dispatcher.crossings.require_seen(self.channel, self.caller.id, self.interaction.id)
        call = replace(self.call, meanwhile=partial(self._begin_draft, notes))
        try:
            outcome = await self.dispatcher.referee.act(call, command)
        except Refusal as refused:
            for offer in self.dispatcher.offers:
                self.offered += await offer(self, command, refused)
            raise
        return await self.tell(outcome, notes, restyle)

    async def tell(self, outcome: Outcome, notes: Sequence[Text] = (), restyle: Restyle | None = None) -> Outcome:
        """Answers a change that has been committed, and brings the tracker and the clock up to date."""
        self.committed, public = True, False
        self.reply.public_language = outcome.record.language
        if outcome.kind == "opening":
            self.dispatcher.trackers.begin(self.channel)
        opening = None
        if outcome.record.turn_state.opened == outcome.record.version:
            opening = self.dispatcher.crossings.turn_opens(self.channel, self.caller.id)
        try:
            message = await self._answer(outcome, notes, restyle)
            public = not message.private
            await self._show(outcome, message)
            if self.reply.made_private:
                await self._own_up(outcome, notes, restyle)
            if self._warned:
                self._after_warning(outcome)
        finally:
            if opening:
                opening.settle(self.reply.sent)
            self.dispatcher.timeouts.arm(outcome.record.turn_state.due)
            if self.may_post:
                self.dispatcher.trackers.touch(outcome.record, self.interaction.app_permissions.pin_messages, public)
        return outcome

    async def _answer(self, outcome: Outcome, notes: Sequence[Text], restyle: Restyle | None) -> Message:
        """In the fight's language, but for what its caller alone will see."""
        draft = self._draft[1] if self._draft and self._draft[0] is outcome else None
        with speaking(outcome.record.language):
            message = await _restyled(outcome, await (draft or self._view(outcome, notes)), restyle)
        if outcome.record.language == self.language or not (message.private or message.aside):
            return message
        own = await _restyled(outcome, await self._view(outcome, notes), restyle)
        return own if message.private else replace(message, aside=own.aside)

    def _begin_draft(self, notes: Sequence[Text], outcome: Outcome) -> None:
        """Words the answer while the commit waits for the disk. A fight's summary can't be: it reads the stored log."""
        self.drop_draft()
        if not outcome.fight.encounter.ended:
            with speaking(outcome.record.language):
                self._draft = outcome, asyncio.create_task(self._drafted(outcome, notes))

    async def _drafted(self, outcome: Outcome, notes: Sequence[Text]) -> Message:
        message = await self._view(outcome, notes)
        self.reply.expect(message)
        return message

    def drop_draft(self) -> None:
        if self._draft:
            self._draft[1].cancel()
            self._draft = None

    async def _view(self, outcome: Outcome, notes: Sequence[Text]) -> Message:
        if not self.may_post and (_sets_up(outcome) or self._has_news_for_gm(outcome)):
            notes, self._warned = [*notes, permissions.warning(self.interaction)], True
        return await self.dispatcher.view(outcome, self.caller.id, notes)

    def _has_news_for_gm(self, outcome: Outcome) -> bool:
        barriers = self.interaction.client.barriers
        barred = barriers.bars_posts(self.channel) or permissions.is_locked_out(self.interaction)
        return barred and self.caller.id in outcome.fight.encounter.gms and not barriers.was_told(self.channel)

    def _after_warning(self, outcome: Outcome) -> None:
        barriers = self.interaction.client.barriers
        if _sets_up(outcome):  # the GM's way to have the bot try again at once
            barriers.lift(self.channel)
            self.may_post = permissions.may_post(self.interaction)
        barriers.note_told(self.channel)

    async def _own_up(self, outcome: Outcome, notes: Sequence[Text], restyle: Restyle | None) -> None:
        """Rewords an answer that was meant for all, and that Discord has shown to its caller alone."""
        message = await self.dispatcher.view(outcome, self.caller.id, [*notes, permissions.UNSEEN])
        await self.reply.reword(await _restyled(outcome, message, restyle))

    async def _show(self, outcome: Outcome, message: Message) -> None:
        left = await off_loop(self.spent, outcome) if self.spent else None
        if left is not None:
            await self.reply.update(left)
        trackers = self.dispatcher.trackers
        if self.may_post and not message.private and trackers.is_falling_behind(outcome.record):
            await trackers.move_down(outcome.record, self.interaction.app_permissions.pin_messages)
        await self.reply.send(message)
        if message.aside:
            await self.reply.follow_up(message.aside)
        if message.private and outcome.called:
            with speaking(outcome.record.language):
                call = await off_loop(summons, outcome)
            await self.reply.post(call)  # a follow-up would betray the private command


async def _restyled(outcome: Outcome, message: Message, restyle: Restyle | None) -> Message:
    return await off_loop(restyle, outcome, message) if restyle else message


def _sets_up(outcome: Outcome) -> bool:
    """Whether the GM has opened the fight or changed a setting, and so should hear what won't work here."""
    return outcome.kind == "opening" or any(isinstance(e, Did) and e.deed == "setting" for e in outcome.entry)


class Dispatcher:
    def __init__(self, client: Connection, referee: Referee, trackers: Trackers) -> None:
        self._client, self.referee, self.trackers = client, referee, trackers
        self.timeouts = Timeouts(referee, self._announce)
        self.offers: list[Offer] = []
        self.crossings = Crossings()
        # The journal knows only the interactions that changed a fight.
        self._received: LRUCache[int, None] = LRUCache(_REMEMBERED)
        self._open: dict[int, dict[int, Request]] = {}  # by person and interaction
        self._idle = asyncio.Event()
        self._closing = False

    async def close(self, patience: float) -> None:
        """Turn new commands away, and wait for those that have begun. Any that take longer are told so."""
        self._closing = True
        self._idle.clear()
        if self._open:
            waiter = asyncio.ensure_future(self._idle.wait())
            await asyncio.wait([waiter], timeout=patience)
            waiter.cancel()
        if self._open:
            await self._give_up([request for theirs in self._open.values() for request in theirs.values()])

    async def _give_up(self, late: list[Request]) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_LAST_WORD):
                await asyncio.gather(*map(_excuse, late))
                await asyncio.wait([request.task for request in late if request.task])
        for request in late:
            if request.task and request.task.cancel():
                log.warning("The stop cut short %s", _what(request.interaction))

    async def receive(self, interaction: Interaction, handle: Callable[[Request], Awaitable[object]]) -> None:
        """`handle` answers by itself, or returns a Message to be sent."""
        if interaction.id not in self._received:
            self._received[interaction.id] = None
            with speaking(self._client.language_of(interaction)):
                await self._deal_with(interaction, handle)

    async def _deal_with(self, interaction: Interaction, handle: Callable[[Request], Awaitable[object]]) -> None:
        self._client.pictures.give_way()
        request, theirs = Request(self, interaction), self._open.setdefault(interaction.user.id, {})
        theirs[interaction.id] = request
        try:
            self._admit(theirs, interaction.id)
            with on_behalf_of(request.caller.id, request.channel):
                message = await handle(request)
            if isinstance(message, Message):
                await request.reply.send(message)
        except Repeated:
            await request.reply.aside(faults.repeated())
        except Exception as error:
            await request.reply.send(explained(error, request))
        finally:
            request.reply.close()
            request.drop_draft()
            self._client.pictures.give_way()
            del theirs[interaction.id]
            if not theirs:
                del self._open[interaction.user.id]
            if not self._open:
                self._idle.set()

    def _admit(self, theirs: dict[int, Request], interaction: int) -> None:
        if self._closing:
            raise Refusal("Passado is restarting, and nothing was changed. Try again in a moment.")
        if len(theirs) > MOST_AT_ONCE:
            raise Refusal(
                "You have {most} commands under way, the most there can be. This one was not run.", most=MOST_AT_ONCE
            )
        if theirs[interaction].has_file and sum(each.has_file for each in theirs.values()) > MOST_FILES:
            raise Refusal(
                "You have {most} files under way, the most there can be. This one was not read.", most=MOST_FILES
            )

    async def view(self, outcome: Outcome, caller: int, notes: Sequence[Text] = ()) -> Message:
        if not outcome.fight.encounter.ended:
            return await off_loop_unless(is_small_answer(outcome), answer, outcome, caller, notes)
        fight = Known(outcome.fight)
        try:
            return await self.referee.journal.with_log(outcome.record, partial(log_view.summary, fight))
        except StorageError:
            return await off_loop(log_view.summary, fight, None)

    async def _announce(self, outcome: Outcome) -> None:
        """Posts what the clock has done. If the channel is closed to the bot, stops the clock."""
        channel = outcome.record.channel
        with on_behalf_of(outcome.fight.encounter.gms[0], channel), speaking(outcome.record.language):
            message = await off_loop(answer, outcome, 0)
            if message.private and outcome.called:
                message = await off_loop(summons, outcome)
        try:
            if not message.private:
                await self._client.post(channel, message)
        except (discord.Forbidden, discord.NotFound) as fault:
            log.info("Channel %d can't be posted in, so its clock is stopped: %s", channel, fault)
            await self.referee.stop_clock(channel)
            return
        except NETWORK_FAULTS as fault:
            log.warning("Discord did not take the notice of a timeout: %s", fault)
        self.trackers.touch(outcome.record, answered=not message.private)


async def _excuse(request: Request) -> None:
    """Or Discord would show the bot thinking for a quarter of an hour, over an action that may be stored."""
    if not request.reply.is_answering:
        with speaking(request.language):
            await request.reply.send(faults.cut_short())


def _has_file(interaction: discord.Interaction) -> bool:
    data: Any = interaction.data or {}
    return bool(data.get("resolved", {}).get("attachments"))


def explained(error: Exception, request: Request) -> Message:
    if isinstance(error, Refusal):
        return replace(refusal(error.text), rows=request.offered)
    if isinstance(error, Unconfirmed):
        return faults.unconfirmed(error.text)
    if isinstance(error, StorageError):
        return faults.outage(error.text)
    reference = secrets.token_hex(4)
    log.error("Reference %s: a bug in %s", reference, _what(request.interaction), exc_info=error)
    return faults.bug(reference, request.committed)


def _what(interaction: discord.Interaction) -> str:
    command = interaction.command
    return f"/{command.qualified_name}" if command else f"the button {interaction.custom_id}"
