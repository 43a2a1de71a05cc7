"""A party: the player characters of a campaign, as they are between fights.

Its members are the fighters of an encounter that never begins, so `decide` changes them by a fight's rules.
Each function returns a new party, and changes none.
"""

from collections.abc import Collection, Mapping

from msgspec import Struct
from msgspec.structs import replace

from rules.core import counters, numbering
from rules.core.dice import Dice
from rules.core.events import Did, Entry, Ref
from rules.core.names import fold
from rules.core.refusal import Refusal
from rules.core.state import PARTY, AnyEncounter, AnyFighter, Link
from rules.core.system import AnySystem
from rules.core.words import N_, Words
from rules.engine import access, commands
from rules.engine.campaign import downtime, lifecycle
from rules.engine.commands import Caller, Command
from rules.engine.decide import decide
from rules.engine.fighters import refitting, roster
from rules.engine.play import orders
from rules.registry import editable_copy
from rules.sheets.character import Character

MOST_MEMBERS = 30
_MOST_DEPARTED = 100

_TITLES: dict[type[Command], str] = {
    commands.Join: N_("a newcomer"),
    commands.Admit: N_("the answer to a newcomer"),
    commands.Remove: N_("a parting"),
    commands.Restock: N_("restocking"),
    commands.GiveCondition: N_("a condition"),
    commands.ClearCondition: N_("a condition cleared"),
    commands.SetField: N_("a change by hand"),
    commands.GiveOrders: N_("new orders"),
    commands.MakeCheck: N_("a check"),
    commands.GiveItem: N_("an item given"),
    commands.SpendItem: N_("an item spent"),
    commands.Play: N_("an ability"),
}


class Departure(Struct, frozen=True):
    """What a former member is known by, if they join again."""

    link: Link | None
    serial: int  # the last number given out while they were a member


class Party(Struct, frozen=True):
    roster: AnyEncounter  # a fighter's id is their number as a member, and the first GM owns the party
    fights: Mapping[int, tuple[int, ...]] = {}  # the channel of each open fight, with the members who are in it
    edited: frozenset[int] = frozenset()  # the members whose sheet has changed since their last fight
    benched: Mapping[int, int] = {}  # the channel of the open fight that each has left, until they next change
    departed: Mapping[int, Departure] = {}  # by the numbers that exports know them by

    @property
    def name(self) -> str:
        return self.roster.name

    @property
    def members(self) -> Mapping[int, AnyFighter]:
        return self.roster.fighters

    def away(self, but: int | None = None) -> set[int]:
        """The members who are in an open fight, other than in the channel `but`."""
        return {member for channel, members in self.fights.items() if channel != but for member in members}

    def at_hand(self) -> AnyEncounter:
        """The members as a command between fights finds them."""
        return replace(self.roster, away=tuple(sorted(self.away())))


class Change(Struct, frozen=True):
    party: Party
    title: Words  # as in "8 hours of rest"
    entry: Entry = ()
    calls_gm: bool = False  # to apply an ability, or to answer a newcomer


def founded(system: AnySystem, gm: int, name: str, serial: int = 0) -> Party:
    """The members' numbers run on from `serial`."""
    encounter, _ = lifecycle.start(system, gm, name)
    return Party(replace(encounter, between_fights=True, serial=serial, sides=(PARTY,)))


def alone(character: Character, owner: int) -> Party:
    """A party that is never stored, for a character who is in none."""
    party = founded(character.system, owner, character.sheet.name)
    fight = editable_copy(party.roster, Dice())
    roster.enlist(fight, character.sheet, character.sheet.name, PARTY, owner)
    return Party(fight.encounter)


def require_gm(party: Party, caller: Caller) -> None:
    if caller.id not in party.roster.gms:
        raise Refusal("Only a GM of {party} can do that.", party=party.name)


def require_room(members: int) -> None:
    if members > MOST_MEMBERS:
        raise Refusal("A party has at most {most} members. Its GM can make room with /party remove.", most=MOST_MEMBERS)


def act(party: Party, caller: Caller, command: Command, dice: Dice) -> Change:
    """Carries out a command on the members who are in no open fight."""
    try:
        after, entry = decide(party.at_hand(), caller, command, dice)
    except access.Away as away:
        if not isinstance(command, commands.Rest | commands.ChangePool):
            raise
        return Change(party, _title(command), tuple(Did(Ref(name), "left-out") for name in away.names))
    for member in after.fighters.values():
        member.recharging = {}  # there is time enough
    asks = not set(_requests(after)) <= set(_requests(party.roster))
    if asks or len(after.fighters) > len(party.members):
        require_room(len(after.fighters) + asks)
    changed = _succeeded(party, replace(after, away=(), paused=0))
    return Change(changed, _title(command), entry, calls_gm=asks or bool(after.paused))


def _requests(encounter: AnyEncounter) -> list[int]:
    return [applicant.id for applicant in encounter.applicants]


def _title(command: Command) -> Words:
    if isinstance(command, commands.Rest):
        return downtime.title(command)
    if isinstance(command, commands.ChangePool):
        return N_("healing") if command.heal else N_("damage")
    return _TITLES.get(type(command), N_("a change"))


def _succeeded(party: Party, after: AnyEncounter) -> Party:
    """The party with these members in place of its own. Refuses to change one who is in an open fight."""
    changed = {key for key, member in party.members.items() if after.fighters.get(key) != member}
    away = sorted(changed & party.away())
    if away:
        raise access.Away([party.members[key].name for key in away])
    benched = {key: channel for key, channel in party.benched.items() if key not in changed}
    return replace(party, roster=after, benched=benched, departed=departures(party, after))


def departures(party: Party, after: AnyEncounter) -> dict[int, Departure]:
    """The latest to have left, once these are the members."""
    members = {key: Departure(member.link, party.roster.serial) for key, member in party.members.items()}
    gone = [(key, each) for key, each in {**party.departed, **members}.items() if key not in after.fighters]
    return dict(gone[-_MOST_DEPARTED:])


def disband(party: Party, caller: Caller) -> Change:
    require_gm(party, caller)
    if party.fights:
        raise Refusal("{party} has an open fight. Close it with /encounter end first.", party=party.name)
    return Change(party, N_("its deletion"))


def revert(party: Party, earlier: AnyEncounter, change: Words) -> Change:
    """Brings back members as they were before a change. Others may have joined through a fight since."""
    fight = editable_copy(earlier, Dice())
    if len(earlier.fighters) > len(party.members):
        require_room(len(earlier.fighters))
    for member in fight.fighters.values():
        if member == party.members.get(member.id):
            continue
        others = [each for each in fight.fighters.values() if each is not member]
        if roster.linked_to(others, member.link):
            raise Refusal("{member} has joined {party} anew since.", member=member.name, party=party.name)
        if any(fold(other.name) == fold(member.name) for other in others):
            member.name = numbering.free_name(fight, member.name)
    return Change(_succeeded(party, fight.encounter), change)


def open_to_saves(party: Party) -> dict[int, Link]:
    """By number, the members whose sheet a save replaces. One who is handed to another player keeps theirs."""
    away = party.away()
    return {
        member.id: member.link
        for member in party.members.values()
        if member.link and member.id not in away and member.owner in (None, member.link.owner)
    }


def with_saves(party: Party, saves: Mapping[int, Character]) -> Party:
    """Gives members, by number, the sheets that their owners have saved since."""
    fight = editable_copy(party.roster, Dice())
    edited = set(party.edited)
    for number, character in saves.items():
        member, sheet = fight.fighters[number], character.sheet
        member.link, before = character.link, member.sheet
        if sheet == before:
            continue
        edited.add(number)
        taken = {fold(each.name) for each in fight.fighters.values() if each is not member}
        if member.name == before.name and fold(sheet.name) not in taken:
            member.name = sheet.name
        member.sheet, member.stance = sheet, fight.system.new_stance(sheet, member.stance)
        counters.follow_sheet(member)
        refitting.keep_wounds(fight, member)
    return replace(party, roster=fight.encounter, edited=frozenset(edited))


def without(party: Party, user: int) -> Party:
    """The party with no trace of a person who does not own it."""
    members = {}
    theirs = {member.name for member in party.members.values() if access.player_of(member) == user}
    for key, member in party.members.items():
        if access.player_of(member) == user:
            continue
        if member.orders.targets in theirs:
            member = orders.untargeted(member)
        members[key] = replace(member, link=None) if member.link and member.link.owner == user else member
    gms = tuple(gm for gm in party.roster.gms if gm != user)
    applicants = tuple(each for each in party.roster.applicants if each.owner != user)
    left = replace(party.roster, fighters=members, gms=gms, applicants=applicants, numbers={})
    fights = {channel: _among(present, members) for channel, present in party.fights.items()}
    departed = {key: each for key, each in party.departed.items() if not (each.link and each.link.owner == user)}
    return replace(party, roster=left, fights=fights, departed=departed)


def _among(numbers: tuple[int, ...], members: Collection[int]) -> tuple[int, ...]:
    return tuple(number for number in numbers if number in members)
