"""The rows of parties. A write names the version that it read, and fails with Conflict if that is no longer stored."""

import hashlib
from collections.abc import Iterable

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, case, null, select

from bot.storage.database import Database, Work
from bot.storage.schema import journal, parties, party_channels
from rules.core.names import fold
from rules.engine import access
from rules.engine.campaign.party import Departure, Party
from rules.registry import SYSTEMS

FORMAT = 3


class Listed(Struct, frozen=True):
    """A party as a list shows it to one person."""

    id: int
    name: str
    system: str
    owner: int
    gm: bool  # that person is one of its GMs
    deleted: bool
    at: float


class StoredParty(Struct, frozen=True):
    id: int
    server: int
    party: Party
    version: int = 0  # 0 until it is first written
    deleted: bool = False
    steps: int = 0  # the changes that an undo can take back, which are in the journal


class _Document(Struct):
    format: int
    roster: msgspec.Raw
    fights: dict[int, tuple[int, ...]]
    edited: frozenset[int]
    benched: dict[int, int]
    steps: int
    departed: dict[int, Departure] = {}


def party_id(server: int, owner: int, name: str) -> int:
    """The same for one name, so that two processes can't both found a party."""
    digest = hashlib.sha256(f"{server} {owner} {fold(name)}".encode()).digest()
    return int.from_bytes(digest[:8]) >> 1


def journal_key(party: int) -> int:
    """What a party's rows in the journal have in place of a channel, whose id is never negative."""
    return -party


def dropping(chosen: ColumnElement[bool]) -> Work:
    """Returns the work that erases those parties, with all that is stored about them."""
    return [
        (journal.delete().where(journal.c.channel.in_(select(-parties.c.id).where(chosen))), [{}]),
        (party_channels.delete().where(party_channels.c.party.in_(select(parties.c.id).where(chosen))), [{}]),
        (parties.delete().where(chosen), [{}]),
    ]


def _spaced(users: Iterable[int | None]) -> str:
    return f" {' '.join(str(user) for user in dict.fromkeys(users) if user)} "


class PartyRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def listed(self, server: int | None, user: int) -> list[Listed]:
        """The parties in which the person is a GM or has a member, on one server or on all."""
        chosen = parties.c.gms.contains(f" {user} ") | parties.c.players.contains(f" {user} ")
        if server is not None:
            chosen &= parties.c.server == server
        return await self._listed(chosen, user)

    async def on_server(self, server: int, user: int) -> list[Listed]:
        """All that the person might join."""
        return await self._listed((parties.c.server == server) & ~parties.c.deleted, user)

    async def _listed(self, chosen: ColumnElement[bool], user: int) -> list[Listed]:
        c = parties.c
        query = select(c.id, c.name, c.system, c.owner, c.gms, c.deleted, c.at).where(chosen).order_by(c.name, c.id)
        return [
            Listed(row.id, row.name, row.system, row.owner, f" {user} " in row.gms, row.deleted, row.at)
            for row in await self._database.read(query)
        ]

    async def last_in(self, channel: int) -> int | None:
        """The id of the party that was founded or last played in the channel."""
        rows = await self._database.read(select(party_channels).where(party_channels.c.channel == channel))
        return int(rows[0].party) if rows else None

    def note_channel(self, key: int, channel: int) -> Work:
        return [(self._database.upsert(party_channels), [{"channel": channel, "party": key}])]

    async def naming(self, user: int) -> list[int]:
        """The ids of the parties that hold a person's id."""
        document = parties.c.document
        named = document.contains(str(user)) & document.regexp_match(f"[^0-9]{user}[^0-9]")
        return [row.id for row in await self._database.read(select(parties.c.id).where(named))]

    async def load(self, key: int) -> StoredParty | None:
        for row in await self._database.read(select(parties).where(parties.c.id == key)):
            document = msgspec.json.decode(row.document, type=_Document)
            roster = msgspec.json.decode(document.roster, type=SYSTEMS[row.system].encounter_type)
            party = Party(roster, document.fights, document.edited, document.benched, document.departed)
            return StoredParty(row.id, row.server, party, row.version, row.deleted, document.steps)
        return None

    def write(self, stored: StoredParty, now: float) -> Work:
        """Returns the work that stores the party as the successor of `stored.version`."""
        party = stored.party
        roster = msgspec.Raw(msgspec.json.encode(party.roster))
        document = _Document(
            FORMAT, roster, dict(party.fights), party.edited, dict(party.benched), stored.steps, dict(party.departed)
        )
        row = {
            "server": stored.server,
            "owner": party.roster.gms[0],
            "name": party.name,
            "system": party.roster.system,
            "gms": _spaced(party.roster.gms),
            "players": _spaced(map(access.player_of, party.members.values())),
            "deleted": stored.deleted,
            "at": now,
            "document": msgspec.json.encode(document).decode(),
        }
        if not stored.version:
            return [(parties.insert(), [row | {"id": stored.id, "version": 1}])]
        # The column takes no null, so a version that has moved on fails the whole transaction.
        successor = case((parties.c.version == stored.version, stored.version + 1), else_=null())
        return [(parties.update().where(parties.c.id == stored.id).values(version=successor), [row])]

    def drop_steps(self, key: int) -> Work:
        return [(journal.delete().where(journal.c.channel == journal_key(key)), [{}])]

    def purge_deleted(self, server: int, owner: int) -> Work:
        """Returns the work that drops a GM's deleted parties on one server."""
        return dropping((parties.c.server == server) & (parties.c.owner == owner) & parties.c.deleted)
