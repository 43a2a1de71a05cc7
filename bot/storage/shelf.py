"""What belongs to a person and outlasts any fight: characters, templates and default settings."""

import msgspec
from msgspec import Struct
from sqlalchemy import bindparam, select

from bot.storage.database import Database, Work
from bot.storage.schema import defaults, sheets
from rules.core.book import COMMON
from rules.core.names import fold
from rules.core.refusal import Refusal
from rules.core.system import AnySystem
from rules.registry import SYSTEMS
from rules.sheets.character import Character

FORMAT = 1
MOST = 100  # sheets on one shelf
CHARACTERS = "characters"  # a person's templates have a shelf for each system, named by its key

_on_shelf = (sheets.c.owner == bindparam("whose")) & (sheets.c.shelf == bindparam("where"))
_that_one = _on_shelf & (sheets.c.key == bindparam("which"))
_NAMES = select(sheets.c.name, sheets.c.system).where(_on_shelf).order_by(sheets.c.key)
_GET = select(sheets.c.system, sheets.c.document).where(_that_one)
_DELETE = sheets.delete().where(_that_one)


class _Stored(Struct):
    format: int
    sheet: msgspec.Raw


class Shelves:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def names(self, owner: int, shelf: str) -> dict[str, str]:
        """Each name, with its system's key."""
        return {row.name: row.system for row in await self._database.read(_NAMES, whose=owner, where=shelf)}

    async def get(self, owner: int, shelf: str, name: str) -> Character:
        for row in await self._database.read(_GET, whose=owner, where=shelf, which=fold(name)):
            system, stored = SYSTEMS[row.system], msgspec.json.decode(row.document, type=_Stored)
            return Character(system, msgspec.json.decode(stored.sheet, type=system.sheet_type))
        raise Refusal(f"{name} has just been deleted.")

    async def put(self, owner: int, shelf: str, character: Character, in_place_of: str | None = None) -> bool:
        """Saves the sheet, and returns whether it replaced one of that name."""
        name = character.sheet.name
        keys = {fold(each) for each in await self.names(owner, shelf)}
        if len(keys) >= MOST and fold(name) not in keys and in_place_of is None:
            kind = "characters" if shelf == CHARACTERS else "templates for a system"
            raise Refusal(f"A person keeps at most {MOST} {kind}. Delete one first.")
        document = msgspec.json.encode({"format": FORMAT, "sheet": character.sheet}).decode()
        row = {"owner": owner, "shelf": shelf, "key": fold(name), "name": name, "system": character.system.key}
        work = [(self._database.upsert(sheets), [row | {"document": document}])]
        if in_place_of is not None and fold(in_place_of) != fold(name):
            work.append((_DELETE, [{"whose": owner, "where": shelf, "which": fold(in_place_of)}]))
        await self._database.write(work)
        return fold(name) in keys

    async def delete(self, owner: int, shelf: str, name: str) -> None:
        await self._database.write([(_DELETE, [{"whose": owner, "where": shelf, "which": fold(name)}])])
        await self._database.scrub()

    async def defaults(self, owner: int, system: AnySystem) -> dict[str, str]:
        mine = select(defaults).where(defaults.c.owner == owner, defaults.c.system.in_(["", system.key]))
        return {row.option: row.value for row in await self._database.read(mine)}

    def new_default(self, owner: int, system: AnySystem, option: str, value: str) -> Work:
        """Returns the work that saves a default, to be committed with the action that sets it."""
        common = any(setting.name == option for setting in COMMON.settings)
        row = {"owner": owner, "system": "" if common else system.key, "option": option, "value": value}
        return [(self._database.upsert(defaults), [row])]
