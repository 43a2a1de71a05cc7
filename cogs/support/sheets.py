"""Finding the sheet that someone means: in a file, among their own, or among the ready-made ones."""

from collections.abc import Sequence
from typing import cast

import discord
from msgspec.structs import replace

from bot.app.client import Passado
from bot.fights.offload import off_loop
from bot.fights.record import Outcome
from bot.gateway.dispatcher import Request
from bot.storage.shelf import CHARACTERS, TEMPLATES, Saved, Shelves
from bot.views.fighters import characters, library
from bot.views.kit import ids
from bot.views.kit.message import ROWS, Message
from cogs.support.base import download
from rules.core import limits
from rules.core.names import candidates, fold, match
from rules.core.system import AnySystem
from rules.core.words import N_
from rules.engine import access
from rules.engine.commands import Command
from rules.engine.sheet_files import read_file, require_readable
from rules.sheets import bestiary
from rules.sheets.character import Character, ready_made


def bot_of(request: Request) -> Passado:
    return cast(Passado, request.interaction.client)


async def from_file(file: discord.Attachment) -> Character:
    require_readable(file.size, file.filename)
    return await off_loop(read_file, await download(file, limits.SHEET_BYTES, N_("A sheet")), file.filename)


async def _offers(shelves: Shelves, owner: int, shelf: str, system: AnySystem) -> dict[str, str | None]:
    """Each name on offer, with the shelf that holds it, or None for a ready-made one.

    The person's own come first and hide namesakes. A GM's characters serve as templates too.
    """
    offers: dict[str, tuple[str, str | None]] = {}
    own = await shelves.shelved(owner, system)
    for wanted in (shelf, CHARACTERS):
        for name, place in own:
            if place == wanted:
                offers.setdefault(fold(name), (name, place))
    for name in ready_made(system):
        offers.setdefault(fold(name), (name, None))
    return dict(offers.values())


def for_game(saved: list[Saved], system: AnySystem) -> list[str]:
    return [each.name for each in saved if each.system == system.key]


async def own_on_offer(shelves: Shelves, owner: int, shelf: str, system: AnySystem) -> list[str]:
    return [name for name, place in (await _offers(shelves, owner, shelf, system)).items() if place]


async def on_offer(shelves: Shelves, owner: int, shelf: str, system: AnySystem) -> list[str]:
    """The bestiary is on offer to GMs, after all else."""
    names = list(await _offers(shelves, owner, shelf, system))
    return names if shelf == CHARACTERS else await off_loop(bestiary.after, system, names)


async def named(shelves: Shelves, owner: int, shelf: str, system: AnySystem, typed: str) -> Character:
    offers = await _offers(shelves, owner, shelf, system)
    what = N_("character") if shelf == CHARACTERS else N_("template")
    names = list(offers)
    if typed not in offers and shelf != CHARACTERS:
        names = await off_loop(bestiary.meant_among, system, typed, names)
    if not candidates(typed, names):
        # One of their own for another game is found too, so that the refusal can say what is wrong with it.
        places = [CHARACTERS] if shelf == CHARACTERS else [CHARACTERS, TEMPLATES]
        own = {name: place for place in places for name in await shelves.names(owner, place)}
        found = candidates(typed, own)
        if len(found) == 1:
            return await shelves.get(owner, own[found[0]], found[0])
    name = match(typed, names, what)
    if name not in offers:
        return await off_loop(bestiary.character, system, name)
    place = offers[name]
    return ready_made(system)[name] if place is None else await shelves.get(owner, place, name, system.key)


def mark_of(fight: int, sheet_name: str) -> int:
    """Ties a form to one sheet in one fight."""
    return ids.token(f"{fight} {sheet_name}")


async def act_with_sheet(
    request: Request, command: Command, character: Character, assumed: bool = False, fighters: Sequence[int] = ()
) -> None:
    """Carries out a command that gives NPCs a sheet, and shows the GM what was read, with a button to mend it.

    An `assumed` sheet is an ordinary fighter's. `fighters` are the NPCs' ids, unless they join by this command.
    """

    def with_sheet(outcome: Outcome, message: Message) -> Message:
        group = fighters or list(outcome.fight.fighters)[-getattr(command, "count", 1) :]
        editing = f"{mark_of(outcome.record.fight, character.sheet.name)}-{group[0]}-{group[-1]}"
        amend = characters.Amend(character.system.key, editing, "fight")
        sheet = library.given(character, amend, assumed)
        # Players are not handed the whole of a GM's own sheet, nor the notes, which quote the GM's text.
        is_secret = bool(character.notes) and not assumed
        if not message.private and (is_secret or not access.sees_figures(outcome.fight, gm=False)):
            return replace(message, aside=sheet)
        shown = sheet.embeds if message.private or assumed else []
        rows = [*message.rows[: ROWS - 1], *sheet.rows]
        return replace(message, embeds=[*message.embeds, *shown], rows=rows, files=sheet.files)

    await request.act(command, restyle=with_sheet)
