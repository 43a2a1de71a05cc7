"""/join, and the buttons that do the same: into the channel's fight, or else into a party."""

from collections.abc import Iterable
from typing import Any

import discord
from discord import app_commands
from msgspec import Struct
from msgspec.structs import replace

from bot.app.client import Passado
from bot.fights.offload import off_loop
from bot.fights.referee import ongoing, open_fight
from bot.gateway.dispatcher import Request, caller_of
from bot.gateway.router import Handlers
from bot.storage.shelf import CHARACTERS, Saved
from bot.views.campaign import party as party_views
from bot.views.fighters import builder, characters
from bot.views.kit import ids
from bot.views.kit.message import Message
from bot.views.narration.answer import refusal
from bot.views.play import prompt
from cogs.support import autocomplete, building, sheets
from cogs.support import party as parties
from cogs.support.base import Cog, Interaction, options, picked
from cogs.support.taps import rows_left
from rules.core.dice import read_entered
from rules.core.fight import AnyFight
from rules.core.names import candidates, fold
from rules.core.refusal import Refusal
from rules.core.state import AnyFighter, Post
from rules.core.words import N_, listed, msg, vocab
from rules.engine import access
from rules.engine.commands import Admit, Join
from rules.engine.fighters import roster
from rules.engine.secrets import Known
from rules.registry import SYSTEMS, read_only
from rules.sheets.character import Character


class _Door(Struct, frozen=True):
    """What someone is about to join."""

    fight: AnyFight
    party: int | None = None  # its id, if `fight` is only a party's members
    absent: dict[str, AnyFighter] = {}  # by name, their members in the fight's party who are not in the fight


class _Wanted(Struct, frozen=True):
    """The options of /join."""

    character: str | None = None
    side: str | None = None
    companion: bool = False
    post: Post | None = None
    dice: str | None = None


def _wanted_at(way_in: builder.Door, character: str) -> _Wanted:
    return _Wanted(character, way_in.side, way_in.companion, way_in.post, " ".join(map(str, way_in.dice)))


async def _party_door(interaction: discord.Interaction[Any], key: int) -> _Door:
    stored = await interaction.client.referee.parties.read(key)
    return _Door(read_only(stored.party.at_hand()), key)


async def _door(interaction: discord.Interaction[Any], party: str | None = None, fight_only: bool = False) -> _Door:
    referee = interaction.client.referee
    record = await referee.read(interaction.channel_id or 0)
    if not (fight_only or ongoing(record)):
        key = await parties.to_join(interaction, party)
        if key is not None:
            return await _party_door(interaction, key)
    fight, stored = open_fight(record), await referee.parties.of_fight(record)
    if party is not None and not (stored and candidates(party, [stored.party.name])):
        raise Refusal("This channel has a fight, which is not that party's. Leave party out, or use another channel.")
    if stored is None:
        return _Door(fight)
    present = {fighter.member for fighter in fight.fighters.values()}
    own = [member for member in stored.party.members.values() if member.owner == interaction.user.id]
    return _Door(fight, None, {member.name: member for member in own if member.id not in present})


async def _door_of(interaction: discord.Interaction[Any], way_in: builder.Door) -> _Door:
    if way_in.party is None:
        return await _door(interaction, fight_only=True)
    return await _party_door(interaction, way_in.party)


async def _on_offer(interaction: discord.Interaction[Any], door: _Door) -> list[str]:
    names = await sheets.on_offer(interaction.client.shelves, interaction.user.id, CHARACTERS, door.fight.system)
    return list(dict.fromkeys([*door.absent, *names]))


async def _characters(interaction: Interaction, typed: str) -> Iterable[str]:
    door = await _door(interaction, autocomplete.filled(interaction, "party"))
    roster.require_place(door.fight, caller_of(interaction), companion=bool(interaction.namespace.companion))
    return await _on_offer(interaction, door)


def _not_in(fight: AnyFight, user: int, names: Iterable[str]) -> list[str]:
    """Those of the names that none of the person's fighters has a sheet of."""
    playing = {fold(each.sheet.name) for each in Known(fight).fighters.values() if each.owner == user}
    return [name for name in names if fold(name) not in playing]


def _choice(door: _Door, names: Iterable[str], ready_made: bool, wanted: _Wanted) -> Message:
    side = wanted.side if door.party is None else None  # a party has none
    dice = tuple(read_entered(wanted.dice)) if wanted.dice else ()
    way_in = builder.Door(door.party, wanted.companion, side, wanted.post, dice)
    if len(str(way_in)) > builder.LONGEST_DOOR:
        raise Refusal("That is too many dice to keep while you choose. Give character too, or fewer dice.")

    def seat(character: str) -> ids.Id:
        if way_in == builder.Door(side=side):
            return characters.Seat(character, side or "")
        return builder.Enter(character, str(way_in))

    choice = characters.choice_to_join(dict.fromkeys([*door.absent, *names]), ready_made, seat, wanted.companion)
    return replace(choice, rows=[*choice.rows, [builder.offer(door.fight.system, way_in)]])


def _first_choice(door: _Door, saved: list[Saved], wanted: _Wanted) -> Message:
    system = door.fight.system
    own = sheets.for_game(saved, system)
    heroes = [sheet["name"] for sheet in system.ready_made.characters]
    choice = _choice(door, own or heroes, not (own or door.absent), wanted)
    if own or not saved:
        return choice
    theirs = [
        msg("{character} is for {game}", character=each.name, game=vocab(SYSTEMS[each.system].title)) for each in saved
    ]
    cause = msg(
        "The game here is {game}, and {mismatches}. Take a ready-made character, or build your own.",
        game=vocab(system.title),
        mismatches=listed(theirs, most=3),
    )
    return replace(refusal(cause), rows=choice.rows)


def _absent_member(door: _Door, typed: str, own: list[str]) -> AnyFighter | None:
    """The member whom the player names, unless the name is that of one of their saved characters."""
    if fold(typed) in map(fold, own):
        return None
    found = candidates(typed, dict.fromkeys([*door.absent, *own]))
    return door.absent.get(found[0]) if len(found) == 1 else None


class Roster(Cog):
    @app_commands.command(description=N_("Bring your character into the fight, or into the party"))
    @options(
        character=(N_("One of yours, or a ready-made one"), _characters),
        side=(N_("party, if left out"), autocomplete.sides),
        companion=N_("Ask the GM for a second fighter, such as a hound or a squire"),
        post=N_("Where you start: front, or back with a missile in hand"),
        party=(N_("Which party, where there is no fight"), parties.names_to_join),
    )
    async def join(
        self,
        interaction: Interaction,
        character: str | None = None,
        side: str | None = None,
        companion: bool = False,
        post: Post | None = None,
        party: str | None = None,
        dice: str | None = None,
    ) -> None:
        async def enter(request: Request) -> Message | None:
            wanted = _Wanted(character, side, companion, post, dice)
            return await self._join(request, await _door(interaction, party), wanted)

        await self.handle(interaction, enter)

    def handlers(self) -> Handlers:
        return {
            prompt.Join: self._join_pressed,
            characters.Seat: self._seat,
            builder.Enter: self._enter,
            builder.NamedToJoin: self._built,
            party_views.JoinParty: self._party_pressed,
            party_views.AdmitMember: self._admit,
        }

    async def _join_pressed(self, request: Request, pressed: prompt.Join) -> Message | None:
        return await self._join(request, await _door(request.interaction, fight_only=True), _Wanted())

    async def _party_pressed(self, request: Request, pressed: party_views.JoinParty) -> Message | None:
        fight = ongoing(await self.bot.referee.read(request.channel))
        if fight and fight.encounter.party == pressed.party:
            return await self._join(request, await _door(request.interaction, fight_only=True), _Wanted())
        return await self._join(request, await _party_door(request.interaction, pressed.party), _Wanted())

    async def _seat(self, request: Request, pressed: characters.Seat) -> Message | None:
        return await self._enter(request, builder.Enter(pressed.character, str(builder.Door(side=pressed.side))))

    async def _enter(self, request: Request, pressed: builder.Enter) -> Message | None:
        way_in = builder.Door.read(pressed.door)
        door = await _door_of(request.interaction, way_in)
        name = await _tapped_name(request, door, pressed.character)
        return await self._join(request, door, _wanted_at(way_in, name))

    async def _built(self, request: Request, form: builder.NamedToJoin) -> Message | None:
        name, way_in = (await building.saved(request, form)).sheet.name, builder.Door.read(form.door)
        try:
            door = await _door_of(request.interaction, way_in)
            if door.fight.system is not building.game_of(form):
                raise Refusal("The game here is now {game}.", game=vocab(door.fight.system.title))
            return await self._join(request, door, _wanted_at(way_in, name), builder.finished(name))
        except Refusal as why:
            raise Refusal("{name} is saved, but has not joined. {cause}", name=name, cause=why.text) from None

    async def _admit(self, request: Request, pressed: party_views.AdmitMember) -> None:
        await parties.act_on(request, pressed.party, Admit(pressed.applicant, pressed.welcome))

    async def _join(
        self, request: Request, door: _Door, wanted: _Wanted, card: Message | None = None
    ) -> Message | None:
        """Brings the caller's character in, or offers a choice. `card` replaces the screen that they came from."""
        fight, shelves, user, typed = door.fight, self.bot.shelves, request.caller.id, wanted.character
        roster.require_place(fight, request.caller, companion=wanted.companion)
        wanted = replace(wanted, side=wanted.side and roster.checked_side(wanted.side))
        if wanted.dice:
            access.require_may_enter_dice(fight, request.caller)
        saved = await shelves.saved(user, CHARACTERS)
        own = sheets.for_game(saved, fight.system)
        if typed is None:
            free = _not_in(fight, user, own) if wanted.companion else own
            if len(free) == 1:
                typed = free[0]
            elif wanted.companion:
                offered = free or _not_in(fight, user, await _on_offer(request.interaction, door))
                return _choice(door, offered, not free, wanted)
            else:
                return _first_choice(door, saved, wanted)
        member = _absent_member(door, typed, own)
        if member:
            character = Character(fight.system, member.sheet, link=member.link)
        else:
            character = await sheets.named(shelves, user, CHARACTERS, fight.system, typed)
        tapped = request.interaction.custom_id is not None
        number = member.id if member else None
        command = Join(character, wanted.side, wanted.companion, tapped, wanted.post, number, dice=wanted.dice)
        played = shelves.played([character.link])
        if door.party is not None:
            change = await parties.committed(request, door.party, command, played)
            if card:
                await request.reply.update(card)
            await request.reply.send(await off_loop(party_views.changed, door.party, change))
        else:
            request.spent = lambda outcome: card or rows_left(request, outcome)
            await request.tell(await self.bot.referee.act(request.call, command, played))
        return None


async def _tapped_name(request: Request, door: _Door, character: str) -> str:
    token = character if character.isdecimal() else picked(request)
    for name in await _on_offer(request.interaction, door):
        if str(ids.token(name)) == token:
            return name
    raise Refusal("That character is no longer on offer. Use /join again.")


async def setup(bot: Passado) -> None:
    await bot.add_cog(Roster(bot))
