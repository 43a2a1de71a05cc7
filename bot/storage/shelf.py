"""What belongs to a person and outlasts any fight: characters, templates, house conditions and default settings."""

import secrets
import time
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Row, bindparam, select

from bot.storage.database import Database, Work
from bot.storage.scenes import Scenes
from bot.storage.schema import defaults, house_conditions, sheets
from rules.core.book import COMMON
from rules.core.effects import Effect
from rules.core.names import fold
from rules.core.refusal import Refusal
from rules.core.state import Link, Orders
from rules.core.system import AnySystem
from rules.registry import SYSTEMS
from rules.sheets.character import Character

FORMAT = 1
MOST = 100  # sheets on one shelf
MOST_CONDITIONS = 100  # house conditions of one GM for one game
CHARACTERS = "characters"  # a person's templates have a shelf for each system, named by its key
TEMPLATES = "templates"  # stands for all of those shelves, or for the one of the sheet's game
_ID_BITS = 53  # as many as any reader of JSON keeps

_PLAYED = (
    sheets.update()
    .where(sheets.c.owner == bindparam("whose"), sheets.c.id == bindparam("which"))
    .values(used=bindparam("now"))
)


class Saved(Struct, frozen=True):
    """A sheet as a list shows it."""

    name: str
    system: str
    used: float = 0  # when it was last saved or played
    id: int = 0


class _Stored(Struct):
    format: int
    sheet: msgspec.Raw
    orders: Orders = Orders()


def _on_shelf(owner: int, shelf: str) -> ColumnElement[bool]:
    on_it = sheets.c.shelf != CHARACTERS if shelf == TEMPLATES else sheets.c.shelf == shelf
    return (sheets.c.owner == owner) & on_it


def _that_one(owner: int, shelf: str, name: str, system: str | None) -> ColumnElement[bool]:
    named = _on_shelf(owner, shelf) & (sheets.c.key == fold(name))
    return named if system is None else named & (sheets.c.system == system)


def _character(row: Row[*tuple[Any, ...]]) -> Character:
    game, stored = SYSTEMS[row.system], msgspec.json.decode(row.document, type=_Stored)
    link = Link(row.id, row.owner, row.revision) if row.shelf == CHARACTERS else None
    return Character(game, msgspec.json.decode(stored.sheet, type=game.sheet_type), orders=stored.orders, link=link)


class Shelves:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.scenes = Scenes(database)

    async def saved(self, owner: int, shelf: str) -> list[Saved]:
        """Lists the shelf by name. Two games may each have a sheet of one name."""
        columns = select(sheets.c.name, sheets.c.system, sheets.c.used, sheets.c.id)
        query = columns.where(_on_shelf(owner, shelf)).order_by(sheets.c.key, sheets.c.system)
        rows = await self._database.read(query)
        return [Saved(row.name, row.system, row.used, row.id) for row in rows]

    async def shelved(self, owner: int, system: AnySystem) -> list[tuple[str, str]]:
        """Lists a person's characters and templates for one game by name, each with its shelf."""
        columns = select(sheets.c.name, sheets.c.shelf)
        query = columns.where(sheets.c.owner == owner, sheets.c.system == system.key).order_by(sheets.c.key)
        return [(row.name, row.shelf) for row in await self._database.read(query)]

    async def names(self, owner: int, shelf: str) -> dict[str, str]:
        """Returns each name with the key of a system that has it."""
        return {each.name: each.system for each in await self.saved(owner, shelf)}

    async def get(self, owner: int, shelf: str, name: str, system: str | None = None) -> Character:
        for row in await self._database.read(select(sheets).where(_that_one(owner, shelf, name, system))):
            return _character(row)
        raise Refusal("{name} has just been deleted.", name=name)

    async def saved_since(self, links: Mapping[int, Link]) -> dict[int, Character]:
        """Returns, under the same keys, the linked characters that have been saved again."""
        if not links:
            return {}
        query = select(sheets).where(
            sheets.c.owner.in_({link.owner for link in links.values()}),
            sheets.c.id.in_({link.character for link in links.values()}),
            sheets.c.revision.not_in({link.revision for link in links.values()}),
        )
        found = {(row.owner, row.id): _character(row) for row in await self._database.read(query)}
        return {
            key: found[link.owner, link.character]
            for key, link in links.items()
            if (link.owner, link.character) in found
        }

    async def put(self, owner: int, shelf: str, character: Character, in_place_of: str | None = None) -> bool:
        """Saves the sheet, and returns whether it replaced one of that name in that game."""
        name, system = character.sheet.name, character.system.key
        shelf = system if shelf == TEMPLATES else shelf
        saved = await self.saved(owner, shelf)
        of_game = {fold(each.name): each for each in saved if each.system == system}
        old = of_game.get(fold(in_place_of or name))
        if len(saved) >= MOST and old is None:
            if shelf == CHARACTERS:
                raise Refusal("A person keeps at most {most} characters. Delete one first.", most=MOST)
            raise Refusal("A person keeps at most {most} templates for a system. Delete one first.", most=MOST)
        work: Work = []
        if old and fold(old.name) != fold(name):
            work = [(sheets.delete().where(_that_one(owner, shelf, old.name, system)), [{}])]
        document = {"format": FORMAT, "sheet": character.sheet, "orders": character.orders}
        row = {
            "owner": owner,
            "shelf": shelf,
            "key": fold(name),
            "system": system,
            "name": name,
            "document": msgspec.json.encode(document).decode(),
            "used": time.time(),
            "id": old.id if old else secrets.randbits(_ID_BITS),
            "revision": secrets.randbits(_ID_BITS),
        }
        await self._database.write([*work, (self._database.upsert(sheets), [row])])
        return fold(name) in of_game

    async def delete(self, owner: int, shelf: str, name: str, system: str | None = None) -> None:
        await self._database.write([(sheets.delete().where(_that_one(owner, shelf, name, system)), [{}])])
        await self._database.scrub()

    def played(self, links: Iterable[Link | None]) -> Work:
        """Returns the work that marks saved characters as the ones last played."""
        now = time.time()
        rows = [{"whose": link.owner, "which": link.character, "now": now} for link in links if link]
        return [(_PLAYED, rows)] if rows else []

    async def conditions(self, owner: int, system: AnySystem) -> dict[str, Effect]:
        """Returns a GM's house conditions for one game, by name."""
        table = house_conditions
        query = select(table).where(table.c.owner == owner, table.c.system == system.key).order_by(table.c.key)
        return {row.name: msgspec.json.decode(row.document, type=Effect) for row in await self._database.read(query)}

    async def new_condition(self, owner: int, system: AnySystem, name: str, effect: Effect | None) -> Work:
        """Returns the work that saves a house condition, or with None drops it, to be committed with the action."""
        table, key = house_conditions, fold(name)
        if effect is None:
            chosen = table.delete().where(table.c.owner == owner, table.c.system == system.key, table.c.key == key)
            return [(chosen, [{}])]
        kept = {fold(each) for each in await self.conditions(owner, system)}
        if len(kept) >= MOST_CONDITIONS and key not in kept:
            raise Refusal(
                "A GM keeps at most {most} house conditions for a game. Saving one of them with no figures drops it.",
                most=MOST_CONDITIONS,
            )
        document = msgspec.json.encode(effect).decode()
        row = {"owner": owner, "system": system.key, "key": key, "name": name, "document": document}
        return [(self._database.upsert(table), [row])]

    async def defaults(self, owner: int, system: AnySystem) -> dict[str, str]:
        mine = select(defaults).where(defaults.c.owner == owner, defaults.c.system.in_(["", system.key]))
        return {row.option: row.value for row in await self._database.read(mine)}

    def new_default(self, owner: int, system: AnySystem, option: str, value: str) -> Work:
        """Returns the work that saves a default, to be committed with the action that sets it."""
        common = any(setting.name == option for setting in COMMON.settings)
        row = {"owner": owner, "system": "" if common else system.key, "option": option, "value": value}
        return [(self._database.upsert(defaults), [row])]
