"""/character, and the forms behind it."""

import re
from collections.abc import Iterable

import discord
from cachetools import LRUCache
from discord import app_commands
from msgspec.structs import replace

from bot.app.client import Passado
from bot.gateway import payloads
from bot.gateway.dispatcher import Request, explained
from bot.storage.errors import StorageError
from bot.storage.shelf import CHARACTERS
from bot.views import characters, ids
from bot.views.answer import notice
from bot.views.message import Button, Message
from bot.views.text import plain
from cogs.support import sheets
from cogs.support.autocomplete import channel_system
from cogs.support.base import Cog, Interaction, games, options
from cogs.support.routing import route
from rules.core.names import fold, match
from rules.core.refusal import Refusal, listed
from rules.core.system import AnySystem, Box
from rules.engine.sheet_files import write_file
from rules.registry import SYSTEMS, system_named
from rules.sheets import forms
from rules.sheets.character import Character, ready_made

_DRAFTS = 500  # forms that were turned down, kept so that nothing need be typed twice


async def _mine(interaction: Interaction, typed: str) -> Iterable[str]:
    return await interaction.client.shelves.names(interaction.user.id, CHARACTERS)


def _starts(system: AnySystem | None) -> dict[str, Character]:
    """The ready-made characters of one game by name, or of all by name and game."""
    if system:
        return ready_made(system)
    return {f"{name} ({each.title})": found for each in SYSTEMS.values() for name, found in ready_made(each).items()}


async def _ready_made(interaction: Interaction, typed: str) -> Iterable[str]:
    game = SYSTEMS.get(interaction.namespace.system or "")
    return _starts(game or await channel_system(interaction))


def _file(character: Character) -> tuple[str, bytes]:
    stem = re.sub(r"[^a-z0-9]+", "-", fold(character.sheet.name)).strip("-") or "character"
    return f"{stem}.toml", write_file(character)


_NAME = ("Which of your characters; needless if you have one", _mine)


class Characters(Cog):
    group = app_commands.Group(name="character", description="Your characters, on every server")

    def __init__(self, bot: Passado) -> None:
        super().__init__(bot)
        self._drafts: LRUCache[tuple[int, str], dict[str, str]] = LRUCache(_DRAFTS)

    async def _own(self, request: Request, typed: str | None) -> Character:
        names = await self.bot.shelves.names(request.caller.id, CHARACTERS)
        if not names:
            raise Refusal("You have no character yet. Use /character create, or /character import with a file.")
        if typed is None and len(names) > 1:
            raise Refusal(f"Say which with name: {listed(names, 'or')}.")
        name = next(iter(names)) if typed is None else match(typed, names, "character of yours")
        return await self.bot.shelves.get(request.caller.id, CHARACTERS, name)

    async def _open_form(self, request: Request, system: AnySystem, boxes: tuple[Box, ...], editing: str) -> None:
        if any(len(box.text) > payloads.BOX_CHARACTERS for box in boxes):
            raise Refusal("That sheet is too long for a form. Use /character export, edit the file, and import it.")
        if not await request.reply.form(payloads.modal(system.title, str(characters.Form(system.key, editing)), boxes)):
            raise Refusal("That took too long for Discord to open a form. Try again.")

    @group.command(description="Make a character in a form, from a ready-made one or from nothing")
    @app_commands.rename(start="from")
    @app_commands.choices(system=games())
    @options(start=("A ready-made character to start from", _ready_made), system="The game, if not this channel's")
    async def create(self, interaction: Interaction, start: str | None = None, system: str | None = None) -> None:
        async def open_form(request: Request) -> Message | None:
            game = system_named(system) if system else await channel_system(interaction)
            sheet = None
            if start:
                starts = _starts(None if start in _starts(None) else game)
                chosen = starts[match(start, starts, "ready-made character")]
                game, sheet = chosen.system, chosen.sheet
            if game is None:
                return characters.choice_of_game()
            await self._open_form(request, game, forms.form(game, sheet), "")
            return None

        await self.handle(interaction, open_form)

    @group.command(description="Change a character in a form")
    @options(name=_NAME)
    async def edit(self, interaction: Interaction, name: str | None = None) -> None:
        async def open_form(request: Request) -> None:
            found = await self._own(request, name)
            await self._open_form(
                request, found.system, forms.form(found.system, found.sheet), str(ids.token(found.sheet.name))
            )

        await self.handle(interaction, open_form)

    @group.command(name="import", description="Save a character from a file; it replaces one of the same name")
    @options(file="TOML, JSON, a stat block or a GCS file")
    async def import_file(self, interaction: Interaction, file: discord.Attachment) -> None:
        async def read(request: Request) -> Message:
            character = await sheets.from_file(file)
            replaced = await self.bot.shelves.put(request.caller.id, CHARACTERS, character)
            return characters.sheet(character, "Replaced" if replaced else "Saved")

        await self.handle(interaction, read)

    @group.command(name="list", description="List your characters")
    async def list_all(self, interaction: Interaction) -> None:
        async def listing(request: Request) -> Message:
            return characters.listing(await self.bot.shelves.names(request.caller.id, CHARACTERS))

        await self.handle(interaction, listing)

    @group.command(description="See a character's sheet")
    @options(name=_NAME)
    async def show(self, interaction: Interaction, name: str | None = None) -> None:
        async def sheet(request: Request) -> Message:
            return characters.sheet(await self._own(request, name))

        await self.handle(interaction, sheet)

    @group.command(description="Get a character as a file")
    @options(name=_NAME)
    async def export(self, interaction: Interaction, name: str | None = None) -> None:
        async def write(request: Request) -> Message:
            return Message(
                content="`/character import` reads this back.", files=[_file(await self._own(request, name))]
            )

        await self.handle(interaction, write)

    @group.command(description="Delete a character for good")
    @options(name=_NAME)
    async def delete(self, interaction: Interaction, name: str | None = None) -> None:
        async def discard(request: Request) -> Message:
            found = await self._own(request, name)
            await self.bot.shelves.delete(request.caller.id, CHARACTERS, found.sheet.name)
            # A name's start is enough to delete by, so a slip must be mendable.
            lines = ["A fight that they have joined keeps its own copy. `/character import` reads this file back."]
            return replace(notice(f"Deleted {plain(found.sheet.name)}", lines), files=[_file(found)])

        await self.handle(interaction, discard)

    @Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        await route(
            interaction, {characters.Form: self._submit, characters.Blank: self._blank, characters.Mend: self._mend}
        )

    async def _blank(self, request: Request, pressed: characters.Blank) -> None:
        key = pressed.system
        await self._open_form(request, SYSTEMS[key], forms.form(SYSTEMS[key], None), "")

    async def _mend(self, request: Request, pressed: characters.Mend) -> None:
        key, editing, draft = pressed.system, pressed.editing, pressed.draft
        typed = self._drafts.get((request.caller.id, draft))
        if typed is None:
            raise Refusal("That draft is no longer at hand. What you typed is in the file above.")
        boxes = tuple(replace(box, text=typed.get(box.key, "")) for box in forms.form(SYSTEMS[key], None))
        await self._open_form(request, SYSTEMS[key], boxes, editing)

    async def _submit(self, request: Request, form: characters.Form) -> Message:
        key, editing = form.system, form.editing
        typed, user = payloads.submitted(request.interaction.data), request.caller.id
        try:
            character = forms.read_form(SYSTEMS[key], typed)
            names = await self.bot.shelves.names(user, CHARACTERS)
            old = next((name for name in names if str(ids.token(name)) == editing), None)
            if any(fold(name) == fold(character.sheet.name) for name in names if name != old):
                raise Refusal(
                    f"You have a {character.sheet.name} already. Choose another name, or use /character edit."
                )
            await self.bot.shelves.put(user, CHARACTERS, character, old)
        except (Refusal, StorageError) as fault:
            draft = str(request.interaction.id)
            self._drafts[user, draft] = typed
            return replace(
                explained(fault, request),
                rows=[[Button("Mend it", str(characters.Mend(key, editing, draft)), "primary")]],
                files=[("what-you-typed.txt", "\n\n".join(filter(None, typed.values())).encode(errors="replace"))],
            )
        return characters.sheet(character, "Saved")


async def setup(bot: Passado) -> None:
    await bot.add_cog(Characters(bot))
