"""A party and its fights: members going in, newcomers being enrolled, and all coming back at the end."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from rules.core import numbering
from rules.core.dice import Dice
from rules.core.events import Did, Entry, Event, Joined, Ref
from rules.core.fight import AnyFight
from rules.core.names import fold
from rules.core.refusal import Refusal
from rules.core.state import PARTY, AnyEncounter, AnyFighter, Link
from rules.core.words import Text, listed, msg, vocab
from rules.engine.campaign import carrying, downtime
from rules.engine.campaign import party as parties
from rules.engine.campaign.party import Party
from rules.engine.fighters import roster
from rules.engine.play import orders
from rules.registry import editable_copy

NOT_KEPT = ("conditions-not-kept", "fighter-not-kept")  # the deeds that name what the end of a fight loses


class Followed(Struct, frozen=True):
    """A party and one of its fights, brought into step, with what there is to tell of that."""

    party: Party
    encounter: AnyEncounter
    events: Entry = ()


def enter(fight: AnyFight, party: Party) -> list[Text]:
    """Brings the members into a new fight. Returns a note on each who stays out."""
    fight.encounter.party_name = party.name
    notes: list[Text] = []
    away = party.away()
    for member in party.members.values():
        if member.id in away:
            notes.append(msg("{member} is in another open fight, and is left out.", member=member.name))
            continue
        present, told = set(fight.fighters), len(fight.events)
        try:
            carrying.bring(fight, member)
        except Refusal as refusal:
            for added in fight.fighters.keys() - present:
                del fight.fighters[added]
            del fight.events[told:]
            notes.append(msg("{member} is left out: {reason}", member=member.name, reason=refusal.text))
        # The table has seen these figures, unless the player has changed them.
        if member.id not in party.edited:
            fight.events[told:] = [_without_figures(event) for event in fight.events[told:]]
    here = {fighter.member: fighter.id for fighter in fight.fighters.values()}
    for fighter in fight.fighters.values():
        givers = party.members[fighter.member or 0].sustained
        fighter.sustained = {condition: here.get(giver, 0) for condition, giver in givers.items()}
    fight.end_unsustained()
    return notes


def _without_figures(event: Event) -> Event:
    return replace(event, figures=()) if isinstance(event, Joined) else event


def outsiders(last: AnyEncounter, party: Party) -> AnyEncounter:
    """An earlier fight with only those who are not members, each saved character once."""
    its_own = fold(last.party_name) == fold(party.name)
    left: dict[int, AnyFighter] = {}
    for key, fighter in last.fighters.items():
        is_member = its_own and fighter.member in party.members
        if not (is_member or roster.linked_to((*party.members.values(), *left.values()), fighter.link)):
            left[key] = replace(fighter, member=None)
    return replace(last, fighters=left, party_name=party.name)


def resumed(party: Party, imported: AnyEncounter) -> AnyEncounter | None:
    """An imported fight as one of the party's, or None if it has none of its members. Links come from the party."""
    encounter, free = imported.copy(), dict(party.members)
    taken = {*party.members, *(each.id for each in party.roster.applicants)}
    # Those who are members still go first, so that nobody who has left is taken for one of them.
    for person in sorted(encounter.fighters.values(), key=lambda each: each.member not in party.members):
        number = person.member or 0
        member = free.pop(_number_now(party, person, free), None)
        person.member, person.link = (member.id, member.link) if member else (None, None)
        if member is None and person.owner is not None and 0 < number <= party.roster.serial and number not in taken:
            person.member = number  # no member now, but the same one however often the file is played
            taken.add(number)
            link = party.departed[number].link if number in party.departed else None
            if not roster.linked_to(party.members.values(), link):
                person.link = link
    encounter.applicants = tuple(replace(each, member=None) for each in encounter.applicants)
    if imported.system != party.roster.system or len(free) == len(party.members):
        return None
    return encounter


def _number_now(party: Party, person: AnyFighter, free: Mapping[int, AnyFighter]) -> int:
    """One who has left the party and joined it again has a new number."""
    number = person.member or 0
    if number not in party.departed:
        return number
    departure = party.departed[number]
    if departure.link:
        member = roster.linked_to(free.values(), departure.link)
        return member.id if member else number
    # A ready-made character has no link to be known by, and may have been renamed.
    since = [each for each in free.values() if each.id > departure.serial and each.link is None]
    alike = [each for each in since if each.owner == person.owner and each.sheet == person.sheet]
    for member in alike:
        if member.name == person.name:
            return member.id
    return alike[0].id if alike else number


def concerns_party(before: AnyEncounter, after: AnyEncounter) -> bool:
    """Whether a change to a party's fight can matter to the party. Nearly none does."""
    if after.ended or len(before.fighters) != len(after.fighters):
        return True
    for key, new in after.fighters.items():
        old = before.fighters.get(key)
        if old is None or old.owner != new.owner or old.member != new.member:
            return True
        if (new.owner and old.hidden != new.hidden) or (
            new.link and old.sheet is not new.sheet and old.sheet != new.sheet
        ):
            return True
    return False


def overruled(before: AnyEncounter, after: AnyEncounter) -> dict[int, Link]:
    """By id, the linked fighters whose sheet the GM has just changed, which wins over any earlier save."""
    return {
        key: fighter.link
        for key, fighter in after.fighters.items()
        if fighter.link and key in before.fighters and fighter.sheet != before.fighters[key].sheet
    }


def opened(party: Party, channel: int, encounter: AnyEncounter) -> Followed:
    return followed(party, channel, replace(encounter, fighters={}, applicants=()), encounter)


def followed(
    party: Party,
    channel: int,
    before: AnyEncounter,
    after: AnyEncounter,
    rewound: bool = False,
    links: Mapping[int, Link] | None = None,
) -> Followed:
    """Refuses a member who is in another fight, and a newcomer for whom there is no room.

    `rewound` is for an undo or a redo. `links` replace those of the fighters with these ids.
    """
    fight, home = editable_copy(after, Dice()), editable_copy(party.roster, Dice())
    home.encounter.has_fought = True
    for key, link in (links or {}).items():
        fight.fighters[key].link = link
    for number in set(before.recruits).difference(after.recruits):
        home.fighters.pop(number, None)  # their joining has been undone
    for fighter in fight.fighters.values():
        old = before.fighters.get(fighter.id)
        _require_free(party, channel, fighter.member)
        if rewound and old is None:
            _require_unchanged(party, channel, fighter)
        if fighter.member not in home.fighters and _is_newcomer(fighter, old):
            _enrol(fight, home, fighter)
        elif fighter.member not in home.fighters and fighter.owner is None:
            fighter.member = None  # they have left the party, and are the GM's
        elif fighter.member not in home.fighters:
            fighter.member = fighter.member or home.next_id()  # held for them, so that an export knows them
        elif fighter.owner is not None:
            home.fighters[fighter.member].owner = fighter.owner  # at once, so that /forget knows whose they are
    for applicant in after.applicants:
        if applicant not in before.applicants:
            _require_free(party, channel, applicant.member)
            parties.require_room(len(home.fighters) + (applicant.member is None))

    present = tuple(each.member for each in fight.fighters.values() if each.member in home.fighters and each.member)
    benched = {key: where for key, where in party.benched.items() if key not in present}
    for number in party.fights.get(channel, ()):
        if number in home.fighters and number not in present:
            benched[number] = channel
            if not rewound:
                fight.emit(Did(Ref(home.fighters[number].name), "stays-a-member"))
    home.encounter.fighters = dict(sorted(home.fighters.items()))
    fights, departed = {**party.fights, channel: present}, parties.departures(party, home.encounter)
    party = replace(party, roster=home.encounter, fights=fights, benched=benched, departed=departed)
    return Followed(party, fight.encounter, tuple(fight.events))


def _require_free(party: Party, channel: int, number: int | None) -> None:
    if number is not None and number in party.away(but=channel):
        raise Refusal(
            "{fighter} is in another open fight of {party}, which has to end first.",
            fighter=party.members[number].name,
            party=party.name,
        )


def _require_unchanged(party: Party, channel: int, fighter: AnyFighter) -> None:
    """Or the end of this fight would wipe out whatever has happened to them elsewhere."""
    if fighter.member in party.members and party.benched.get(fighter.member or 0) != channel:
        raise Refusal(
            "{fighter} has changed in {party} since leaving this fight. /join brings them back as they are now.",
            fighter=fighter.name,
            party=party.name,
        )


def _is_newcomer(fighter: AnyFighter, old: AnyFighter | None) -> bool:
    """A hidden one is enrolled only at the end, since every member can see the party."""
    return fighter.owner is not None and not fighter.hidden and (old is None or old.owner != fighter.owner)


def _enrol(fight: AnyFight, home: AnyFight, fighter: AnyFighter) -> None:
    """One who comes back by an undo or a redo has their number already."""
    if roster.linked_to(home.fighters.values(), fighter.link):
        raise Refusal("{member} has joined {party} anew since.", member=fighter.name, party=home.encounter.name)
    parties.require_room(len(home.fighters) + 1)
    if fighter.member is None:
        fighter.member = home.next_id()
        fight.encounter.recruits += (fighter.member,)
    _keep(home, fighter, fighter.member)


def ended(party: Party, channel: int, encounter: AnyEncounter) -> Followed:
    """Takes back every member, whoever played them, with the fight's settings and GMs. Names what is not kept."""
    fight, home = editable_copy(encounter, Dice()), editable_copy(party.roster, Dice())
    taken = party.away(but=channel) | {each.member or 0 for each in fight.fighters.values()}
    kept: dict[int, AnyFighter] = {}
    for fighter in fight.fighters.values():
        if fighter.member not in party.members and fighter.owner is None:
            continue
        if fighter.member not in party.members:
            room = len(party.members.keys() | kept.keys()) < parties.MOST_MEMBERS
            fighter.member = _late_number(home, fighter, taken, room)
        if fighter.member is None:
            fight.did(fighter, "fighter-not-kept")
        else:
            kept[fighter.member] = fighter
            taken.add(fighter.member)
    # All go first, so that an old name is free for whoever has it in the fight.
    earlier = {number: home.fighters.pop(number, None) for number in kept}
    npcs = {each.name for each in fight.fighters.values() if each.owner is None and each.member is None}
    for number, fighter in kept.items():
        # A fellow member is no enemy next time, and may ask to be forgotten.
        if fighter.orders.targets not in (*orders.TARGETS, *npcs):
            fighter = orders.untargeted(fighter)
        old = earlier[number]
        if old and numbering.is_taken(home, fighter.name):
            fighter = replace(fighter, name=old.name)
        member = _keep(home, fighter, number)
        if old:
            member.owner, member.link = fighter.owner or old.owner, fighter.link or old.link
        lost = [vocab(name) for name in fighter.conditions if name not in member.conditions]
        if lost:
            fight.did(fighter, "conditions-not-kept", thing=listed(map(vocab, lost)))

    members = dict(sorted(home.fighters.items()))
    gms = tuple(dict.fromkeys((party.roster.gms[0], *encounter.gms)))
    after = Party(
        replace(home.encounter, fighters=members, settings=encounter.settings, gms=gms),
        {other: present for other, present in party.fights.items() if other != channel},
        party.edited.difference(kept),
        {key: where for key, where in party.benched.items() if where != channel and key not in kept},
        {key: each for key, each in party.departed.items() if key not in kept},
    )
    return Followed(after, fight.encounter, tuple(fight.events))


def _late_number(home: AnyFight, fighter: AnyFighter, taken: set[int], room: bool) -> int | None:
    """For one who was not enrolled on joining: they were hidden, or an earlier release opened the fight."""
    member = roster.linked_to(home.fighters.values(), fighter.link)
    if member:
        return None if member.id in taken else member.id
    if not room:
        return None
    return fighter.member or home.next_id()


def _keep(home: AnyFight, fighter: AnyFighter, number: int) -> AnyFighter:
    member = replace(carrying.between_fights(home.system, fighter), id=number, member=number, hidden=False)
    roster.rename(home, member, carrying.name_among(home, member))
    home.fighters[number] = member
    member.side = roster.side_named(home, PARTY)
    downtime.end_timed_conditions(home, member)
    return member
