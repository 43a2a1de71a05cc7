"""Where every interaction is received: admitted, carried out, and answered whatever goes wrong."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import discord
from cachetools import LRUCache

from bot.fights.record import Outcome, Record
from bot.fights.referee import ButtonPress, Call, Referee, Repeated, open_fight
from bot.fights.timeouts import Timeouts
from bot.gateway.reply import Reply, post
from bot.gateway.trackers import Trackers
from bot.storage.errors import StorageError, Unconfirmed
from bot.views import log as log_view
from bot.views.answer import answer, refusal, summons
from bot.views.message import Message
from rules.core.fight import AnyFight
from rules.core.names import shortened, tidy
from rules.core.refusal import Refusal
from rules.engine.commands import Caller, Command

log = logging.getLogger(__name__)

MOST_AT_ONCE = 250  # unanswered commands of one person
MOST_FILES = 4  # of those, with a file, which is held in memory
_REMEMBERED = 5000  # interactions


def caller_of(interaction: discord.Interaction) -> Caller:
    manages = interaction.guild_id is not None and interaction.permissions.manage_channels
    return Caller(interaction.user.id, shortened(tidy(interaction.user.display_name)), manages)


class Request:
    """One interaction while it is being dealt with."""

    def __init__(self, dispatcher: "Dispatcher", interaction: discord.Interaction) -> None:
        self.dispatcher, self.interaction = dispatcher, interaction
        self.reply = Reply(interaction)
        self.caller = caller_of(interaction)
        self.channel = interaction.channel_id or 0
        self.press: ButtonPress | None = None
        self.committed = False

    @property
    def call(self) -> Call:
        return Call(self.channel, self.interaction.id, self.caller, self.press)

    async def fight(self) -> tuple[AnyFight, Record]:
        record = await self.dispatcher.referee.read(self.channel)
        return open_fight(record), record

    async def act(self, command: Command, notes: Sequence[str] = ()) -> Outcome:
        return await self.tell(await self.dispatcher.referee.act(self.call, command), notes)

    async def tell(self, outcome: Outcome, notes: Sequence[str] = ()) -> Outcome:
        """Answer a change that has been committed."""
        self.committed = True
        try:
            message = await self.dispatcher.view(outcome, self.caller.id, notes)
            await self.reply.send(message)
            if message.private and outcome.called:
                await post(self.interaction.client, self.channel, summons(outcome))
        finally:
            self.dispatcher.timeouts.arm(outcome.record.marks.due)
            allowed = self.interaction.app_permissions
            # Posts that are sure to be turned down would count against the bot.
            if self.interaction.guild_id is None or allowed.send_messages or allowed.send_messages_in_threads:
                self.dispatcher.trackers.touch(outcome.record, allowed.pin_messages)
        return outcome


class Dispatcher:
    def __init__(self, client: discord.Client, referee: Referee, trackers: Trackers) -> None:
        self._client, self.referee, self.trackers = client, referee, trackers
        self.timeouts = Timeouts(referee, self._announce)
        # The journal knows only the interactions that changed a fight.
        self._received: LRUCache[int, None] = LRUCache(_REMEMBERED)
        self._open: dict[int, dict[int, bool]] = {}  # by person and interaction: whether it came with a file
        self._idle = asyncio.Event()
        self._closing = False

    async def close(self, patience: float) -> None:
        """Turn new commands away, and wait for those that have begun."""
        self._closing = True
        self._idle.clear()
        if self._open:
            waiter = asyncio.ensure_future(self._idle.wait())
            await asyncio.wait([waiter], timeout=patience)
            waiter.cancel()

    async def receive(self, interaction: discord.Interaction, handle: Callable[[Request], Awaitable[object]]) -> None:
        """`handle` answers by itself, or returns a Message to be sent."""
        if interaction.id in self._received:
            return
        self._received[interaction.id] = None
        request, theirs = Request(self, interaction), self._open.setdefault(interaction.user.id, {})
        theirs[interaction.id] = _has_file(interaction)
        try:
            if self._closing:
                raise Refusal("Passado is restarting, and nothing was changed. Try again in a moment.")
            if len(theirs) > MOST_AT_ONCE:
                raise Refusal(
                    f"You have {MOST_AT_ONCE} commands under way, the most there can be. This one was not run."
                )
            if theirs[interaction.id] and sum(theirs.values()) > MOST_FILES:
                raise Refusal(f"You have {MOST_FILES} files under way, the most there can be. This one was not read.")
            message = await handle(request)
            if isinstance(message, Message):
                await request.reply.send(message)
        except Repeated:
            await request.reply.aside(Message(content="That has been done already, and counts once."))
        except Exception as error:
            await request.reply.send(explained(error, request))
        finally:
            request.reply.close()
            del theirs[interaction.id]
            if not theirs:
                del self._open[interaction.user.id]
            if not self._open:
                self._idle.set()

    async def view(self, outcome: Outcome, caller: int, notes: Sequence[str] = ()) -> Message:
        fight = outcome.fight
        if not fight.encounter.ended:
            return answer(outcome, caller, notes)
        try:
            entries = await self.referee.journal.log(outcome.record)
        except StorageError:
            entries = None
        return await asyncio.to_thread(log_view.summary, fight, entries)

    async def _announce(self, outcome: Outcome) -> None:
        self.trackers.touch(outcome.record)
        message = answer(outcome, 0)
        if not message.private:
            await post(self._client, outcome.record.channel, message)
        elif outcome.called:
            await post(self._client, outcome.record.channel, summons(outcome))


def _has_file(interaction: discord.Interaction) -> bool:
    data: Any = interaction.data or {}
    return bool(data.get("resolved", {}).get("attachments"))


def explained(error: Exception, request: Request) -> Message:
    if isinstance(error, Refusal):
        return refusal(str(error))
    if isinstance(error, Unconfirmed):
        return Message(
            content=f"⚠️ The database {error}, so the action may have counted. Look at /log before you repeat it."
        )
    if isinstance(error, StorageError):
        return refusal(f"The database {error}, so nothing was changed. Try again in a moment.")
    reference = secrets.token_hex(4)
    log.error("Reference %s: a bug in %s", reference, _what(request.interaction), exc_info=error)
    if request.committed:
        return Message(
            content=f"⚠️ Sorry: that was done, but a bug kept Passado from showing it. Reference {reference}."
        )
    return refusal(f"Sorry, that ran into a bug in Passado, and nothing was changed. Reference {reference}.")


def _what(interaction: discord.Interaction) -> str:
    command = interaction.command
    return f"/{command.qualified_name}" if command else f"the button {interaction.custom_id}"
