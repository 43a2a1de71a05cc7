"""Finding the sheet that someone means: in a file, among their own, or among the ready-made ones."""

import asyncio

import discord
from msgspec.structs import replace

from bot.gateway.dispatcher import Request
from bot.storage.shelf import CHARACTERS, Shelves
from bot.views import characters
from bot.views.answer import refusal
from bot.views.message import Message
from cogs.support.base import download
from rules.core import limits
from rules.core.names import candidates, fold, match
from rules.core.refusal import listed
from rules.core.system import AnySystem
from rules.engine import roster
from rules.engine.commands import Join
from rules.engine.sheet_files import read_file
from rules.registry import SYSTEMS
from rules.sheets.character import Character, ready_made


async def from_file(file: discord.Attachment) -> Character:
    return await asyncio.to_thread(read_file, await download(file, limits.SHEET_BYTES, "A sheet"), file.filename)


def _for_game(saved: dict[str, str], system: AnySystem) -> list[str]:
    return [name for name, key in saved.items() if key == system.key]


def _offered(saved: dict[str, str], system: AnySystem) -> list[str]:
    own = _for_game(saved, system)
    taken = set(map(fold, own))
    return [*own, *(name for name in ready_made(system) if fold(name) not in taken)]


async def on_offer(shelves: Shelves, owner: int, shelf: str, system: AnySystem) -> list[str]:
    """The person's own, then the ready-made ones whose names those leave free."""
    return _offered(await shelves.names(owner, shelf), system)


async def named(shelves: Shelves, owner: int, shelf: str, system: AnySystem, typed: str) -> Character:
    saved = await shelves.names(owner, shelf)
    offered = _offered(saved, system)
    # One of their own for another game is found too, so that the refusal can say what is wrong with it.
    name = match(
        typed,
        offered if candidates(typed, offered) else [*offered, *saved],
        "character" if shelf == CHARACTERS else "template",
    )
    if name in ready_made(system) and saved.get(name) != system.key and name in offered:
        return ready_made(system)[name]
    return await shelves.get(owner, shelf, name)


async def join(
    shelves: Shelves, request: Request, typed: str | None, side: str | None, dice: str | None = None
) -> Message | None:
    """Brings the caller's character in, or offers a choice."""
    fight, _ = await request.fight()
    system, user = fight.system, request.caller.id
    roster.require_place(fight, request.caller)
    if typed is None:
        saved = await shelves.names(user, CHARACTERS)
        own = _for_game(saved, system)
        if len(own) != 1:
            return _choice(saved, system, own, side and roster.checked_side(side))
        character = await shelves.get(user, CHARACTERS, own[0])
    else:
        character = await named(shelves, user, CHARACTERS, system, typed)
    await request.act(Join(character, side, dice=dice))
    return None


def _choice(saved: dict[str, str], system: AnySystem, own: list[str], side: str | None) -> Message:
    heroes = [sheet["name"] for sheet in system.ready_made.characters]
    choice = characters.choice_to_join(own or heroes, not own, side)
    if own or not saved:
        return choice
    theirs = listed((f"{name} is for {SYSTEMS[key].title}" for name, key in saved.items()), most=3)
    cause = f"This fight is {system.title}, and {theirs}. Take a ready-made character, or use /character create."
    return replace(refusal(cause), rows=choice.rows)
