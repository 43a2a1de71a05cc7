"""/join and /npc."""

from collections.abc import Iterable

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.app.client import Passado
from bot.gateway import payloads
from bot.gateway.dispatcher import Request, caller_of
from bot.gateway.reply import delivered
from bot.storage.shelf import CHARACTERS
from bot.views import characters
from bot.views.answer import notice
from bot.views.message import Message
from bot.views.text import plain
from cogs.support import autocomplete, sheets
from cogs.support.base import Cog, Interaction, options
from rules.core.names import checked_name, match
from rules.core.refusal import Refusal, listed
from rules.core.state import Order
from rules.engine import access, roster
from rules.engine.commands import AddNpc
from rules.sheets.character import Character


async def _characters(interaction: Interaction, typed: str) -> Iterable[str]:
    fight = await autocomplete.fight_of(interaction)
    roster.require_place(fight, caller_of(interaction))
    return await sheets.on_offer(interaction.client.shelves, interaction.user.id, CHARACTERS, fight.system)


async def _templates(interaction: Interaction, typed: str) -> Iterable[str]:
    system = (await autocomplete.fight_of_gm(interaction)).system
    return await sheets.on_offer(interaction.client.shelves, interaction.user.id, system.key, system)


async def _saved(interaction: Interaction, typed: str) -> Iterable[str]:
    return await interaction.client.shelves.names(
        interaction.user.id, (await autocomplete.fight_of(interaction)).system.key
    )


async def _fighters(interaction: Interaction, typed: str) -> Iterable[str]:
    return [fighter.name for fighter in (await autocomplete.fight_of_gm(interaction)).fighters.values()]


class Roster(Cog):
    npc = app_commands.Group(name="npc", description="The GM's fighters")

    @app_commands.command(description="Bring your character into the fight")
    @options(
        character=("One of yours, or a ready-made one", _characters), side=("party, if left out", autocomplete.sides)
    )
    async def join(
        self, interaction: Interaction, character: str | None = None, side: str | None = None, dice: str | None = None
    ) -> None:
        await self.handle(interaction, lambda request: sheets.join(self.bot.shelves, request, character, side, dice))

    @npc.command(description="Add fighters from a template or a sheet (GM)")
    @options(
        template=("A ready-made one, or one that you saved", _templates),
        file="A sheet: TOML, JSON, a stat block or a GCS file",
        name="What to call them",
        count="How many; they are numbered",
        side=("enemies, if left out", autocomplete.sides),
        defence="How they answer attacks; auto, if left out",
        autopilot="Whether they fight by themselves",
        hidden="Keep them from the players until they attack or are revealed",
    )
    async def add(
        self,
        interaction: Interaction,
        template: str | None = None,
        file: discord.Attachment | None = None,
        name: str | None = None,
        count: int = 1,
        side: str | None = None,
        defence: Order = "auto",
        autopilot: bool = False,
        hidden: bool = False,
        dice: str | None = None,
    ) -> None:
        async def add_npcs(request: Request) -> None:
            fight, _ = await request.fight()
            access.require_gm(fight, request.caller)
            shelf = self.bot.shelves, request.caller.id, fight.system.key, fight.system
            if file and not template:
                character = await sheets.from_file(file)
            elif template and not file:
                character = await sheets.named(*shelf, template)
            else:
                offered = listed(await sheets.on_offer(*shelf), "or")
                raise Refusal(f"Give either a file or a template, and only one. The templates: {offered}.")
            command = AddNpc(character, name, count, side, defence, autopilot, hidden, dice=dice)
            if hidden or not character.notes or access.sees_figures(fight, gm=False):
                await request.act(command, character.notes)
                return
            # The notes on a sheet can name its figures, so they follow in private.
            await request.act(command)
            notes = payloads.to_send(notice("Notes on the sheet", notes=character.notes))
            await delivered(interaction.followup.send(**notes, ephemeral=True), "the notes on a sheet")

        await self.handle(interaction, add_npcs)

    @npc.command(description="Keep a fighter as a template of yours (GM)")
    @options(name=("The fighter", _fighters), template="What to call the template, if not the same")
    async def save(self, interaction: Interaction, name: str, template: str | None = None) -> None:
        async def keep(request: Request) -> Message:
            fight, _ = await request.fight()
            access.require_gm(fight, request.caller)
            fighter = access.find(fight, request.caller, name)
            character = Character(fight.system, replace(fighter.sheet, name=checked_name(template or fighter.name)))
            replaced = await self.bot.shelves.put(request.caller.id, fight.system.key, character)
            return characters.sheet(character, "Replaced the template" if replaced else "Saved the template")

        await self.handle(interaction, keep)

    @npc.command(description="Delete a template of yours, of this fight's game")
    @options(template=("Which one", _saved))
    async def delete(self, interaction: Interaction, template: str) -> None:
        async def discard(request: Request) -> Message:
            shelves, shelf = self.bot.shelves, (await request.fight())[0].system.key
            name = match(template, await shelves.names(request.caller.id, shelf), "template of yours")
            await shelves.delete(request.caller.id, shelf, name)
            return notice(f"Deleted the template {plain(name)}")

        await self.handle(interaction, discard)


async def setup(bot: Passado) -> None:
    await bot.add_cog(Roster(bot))
