"""Fighters coming and going: their names, numbers and sides."""

import random
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from rules.core import colours, distance, limits, numbering, posts
from rules.core.book import LANGUAGE
from rules.core.dice import Dice
from rules.core.effects import NO_EFFECT
from rules.core.events import ConditionChanged, Did, Joined, Ref
from rules.core.fight import AnyFight, Fight
from rules.core.names import checked_name, fold, in_english
from rules.core.refusal import Refusal
from rules.core.state import DRAW, FLYING, PARTY, AnyFighter, Applicant, Fighter, Link, Orders, Sheet
from rules.core.words import ENGLISH, N_, speaking, worded
from rules.engine import access
from rules.engine.commands import AddNpc, Admit, Caller, Join, Remove, Reveal
from rules.engine.fighters import groups
from rules.engine.play import orders
from rules.sheets import bestiary
from rules.sheets.character import Character


def add_npc(fight: AnyFight, caller: Caller, command: AddNpc) -> None:
    access.require_gm(fight, caller)
    if command.count < 1:
        raise Refusal("count is at least 1.")
    if command.position is not None and abs(command.position) > limits.FIGURE:
        raise Refusal("position lies between -{most:,} and {most:,}.", most=limits.FIGURE)
    sheet = _sheet_for(fight, command.character)
    _require_room(fight, command.count)
    wanted = checked_name(command.name or _name_for(fight, sheet))
    for name in numbering.new_names(fight, wanted, command.count, command.name is None, command.hidden):
        fighter = enlist(fight, sheet, name, command.side or N_("enemies"), None, command.hidden)
        if command.hidden and (name != wanted or command.count > 1):
            fighter.provisional = True
        fighter.defence, fighter.autopilot = command.defence, command.autopilot
        fighter.orders = command.character.orders
        fighter.orders = orders.changed(fight, caller, fighter, command)
        posts.take(fight, fighter)
        if command.position is not None:
            fighter.position = command.position
        announce(fight, fighter)


def join(fight: AnyFight, caller: Caller, command: Join) -> None:
    sheet, side = _sheet_for(fight, command.character), checked_side(command.side or PARTY)
    if fight.encounter.between_fights and fold(side) != PARTY:
        raise Refusal("Between fights there are no sides. Leave side out.")
    member = _member_meant(fight, command.members, command.character.link, command.member)
    orders_so_far = member.orders if member else command.character.orders
    post = orders.post_named(command.post) if command.post else orders_so_far.post
    if command.tapped:
        _require_first_tap(fight, caller, sheet, command.companion)
    require_place(fight, caller, command.companion)
    number = member.id if member else None
    request = Applicant(0, caller.id, side, sheet, command.companion, post, command.character.link, number)
    if access.is_gm(fight, caller) or not (fight.encounter.round or fight.encounter.has_fought or command.companion):
        _seat(fight, request, member)
        return
    # Asking again replaces the first request, and brings its buttons back into view.
    others = tuple(each for each in fight.encounter.applicants if each.owner != caller.id)
    if len(others) >= limits.APPLICANTS:
        raise Refusal(
            "{count} latecomers wait for the GM already. Ask again when one has been answered.", count=limits.APPLICANTS
        )
    dice = tuple(fight.dice.take_unused())
    if dice:
        # A roll that can't be is refused now, since the GM could not mend it.
        trial = Fight(fight.system, fight.encounter.copy(), Dice(random.Random(0)))
        trial.dice.entered = dice
        _seat(trial, request, member)
    fight.encounter.applicants = (*others, replace(request, id=fight.next_id(), dice=dice))
    fight.emit(Did(Ref(_name_for(fight, sheet)), "applies"))


def _name_for(fight: AnyFight, sheet: Sheet) -> str:
    """A ready-made fighter takes their name in the fight's language."""
    language = fight.setting(LANGUAGE.name)
    if language == ENGLISH:
        return sheet.name
    with speaking(language):
        return worded(bestiary.name_of(fight.system, sheet))


def linked_to(fighters: Iterable[AnyFighter], link: Link | None) -> AnyFighter | None:
    """The one who is that saved character."""
    for fighter in fighters:
        if link and fighter.link and fighter.link.character == link.character:
            return fighter
    return None


def _member_meant(
    fight: AnyFight, members: Sequence[AnyFighter], link: Link | None, number: int | None
) -> AnyFighter | None:
    """The party's member whom a /join is for, or None for a newcomer. Refuses one who is in already."""
    encounter, present = fight.encounter, fight.fighters.values()
    if encounter.party is None and not encounter.between_fights:
        return None
    known = [*members, *present]
    member = linked_to(known, link)
    if member is None and number is not None:
        member = next((each for each in known if each.member == number), None)
    if member is None or all(each.member != member.member for each in present):
        return member
    if encounter.between_fights:
        raise Refusal("{member} is in {party} already.", member=member.name, party=encounter.name)
    raise Refusal("{member} is in this fight already.", member=member.name)


def _require_first_tap(fight: AnyFight, caller: Caller, sheet: Sheet, companion: bool) -> None:
    if any(applicant.owner == caller.id for applicant in fight.encounter.applicants):
        raise Refusal("You have asked to join, and wait for the GM. /join with a character asks anew.")
    for fighter in access.visible(fight, gm=False):
        if fighter.owner == caller.id and (not companion or fighter.sheet.name == sheet.name):
            raise Refusal("You have a fighter in this fight already. /fighter show has their sheet.")


def require_place(fight: AnyFight, caller: Caller, companion: bool = False) -> None:
    """Refuse someone who can't /join, whatever their character."""
    if not (companion or access.is_gm(fight, caller)):
        _require_no_fighter(fight, caller.id)
    _require_room(fight, 1)


def admit(fight: AnyFight, caller: Caller, command: Admit) -> None:
    access.require_gm(fight, caller)
    applicants = fight.encounter.applicants
    applicant = next((each for each in applicants if each.id == command.applicant), None)
    if applicant is None:
        raise Refusal("That request to join has been answered already.")
    fight.encounter.applicants = tuple(each for each in applicants if each is not applicant)
    if not command.welcome:
        fight.emit(Did(Ref(_name_for(fight, applicant.sheet)), "turned-away"))
        return
    if not applicant.companion:
        _require_no_fighter(fight, applicant.owner)
    _require_room(fight, 1)
    fight.dice.given.bring_back(applicant.dice)
    _seat(fight, applicant, _member_meant(fight, command.members, applicant.link, applicant.member))


def remove(fight: AnyFight, caller: Caller, command: Remove) -> None:
    access.require_gm(fight, caller)
    for fighter in access.find_group(fight, caller, command.name):
        fight.did(fighter, "leaves-party" if fight.encounter.between_fights else "removed")
        for pending in fight.encounter.pending:
            if fighter.id in (pending.attacker, pending.target):
                fight.drop(pending)
                fight.did(fight.fighters[pending.target], "called-off")
        del fight.fighters[fighter.id]
        fight.encounter.mention(fighter.owner)


def reveal(fight: AnyFight, caller: Caller, command: Reveal) -> None:
    access.require_gm(fight, caller)

    def show(fighter: AnyFighter) -> None:
        if not fighter.hidden:
            raise Refusal("{fighter} is not hidden.", fighter=fighter.name)
        fight.reveal(fighter)

    groups.each(fight, access.find_group(fight, caller, command.name), show)


def checked_side(typed: str) -> str:
    name = in_english(checked_name(typed, N_("side's name")), (PARTY, "enemies"))
    if fold(name) == DRAW:
        raise Refusal("A side can't be called draw: that is the word for a fight that nobody wins.")
    return name


def side_named(fight: AnyFight, typed: str) -> str:
    """The side of that name, which is founded if it is new."""
    name, sides = checked_side(typed), fight.encounter.sides
    known = next((side for side in sides if fold(side) == fold(name)), None)
    if known is None:
        needed = {
            fight.encounter.winner,
            fight.encounter.home,
            *sides[:1],
            *(fighter.side for fighter in fight.fighters.values()),
        }
        fight.encounter.sides = (*(side for side in sides if side in needed), name)
    return known or name


def rename(fight: AnyFight, fighter: AnyFighter, typed: str) -> None:
    name = checked_name(typed)
    if any(fold(other.name) == fold(name) for other in fight.fighters.values() if other is not fighter):
        if fight.encounter.between_fights:
            raise Refusal("There is a {name} in the party already. Choose another name.", name=name)
        raise Refusal("There is a {name} in the fight already. Choose another name.", name=name)
    old, fighter.name = fighter.name, name
    orders.follow_new_name(fight, fighter, old)
    _note_name(fight, fighter)


def _note_name(fight: AnyFight, fighter: AnyFighter) -> None:
    if fighter.hidden:
        # A number that the GM typed, as in "Agent 47", is part of the name.
        fighter.provisional = numbering.numbered(fighter.name)[0] == fighter.name
    else:
        numbering.claim(fight, fighter)


def change_side(fight: AnyFight, fighter: AnyFighter, typed: str) -> None:
    side = side_named(fight, typed)
    if not fighter.hidden:
        colours.keep_for(fight.encounter, side)
    fighter.side = side


def enlist(fight: AnyFight, sheet: Sheet, name: str, side: str, owner: int | None, hidden: bool = False) -> AnyFighter:
    if not fight.encounter.sides and fight.encounter.home is None:
        fight.encounter.home = ""
    # A scene keeps the spot of the players that it was saved with, for whichever side they now come as.
    vacant = owner is not None and fight.encounter.home not in (None, *fight.encounter.sides)
    is_new = fold(side) not in map(fold, fight.encounter.sides)
    side = side_named(fight, side)
    if (fight.encounter.home == "" or (vacant and is_new)) and not hidden:
        _make_home(fight, side)
    if not hidden:
        colours.keep_for(fight.encounter, side)
    fighter = Fighter(
        id=fight.next_id(),
        name=name,
        side=side,
        owner=owner,
        hidden=hidden,
        position=distance.starting_spot(fight.encounter, side),
        pools=fight.system.pools_of(sheet),
        carried={name: count for name, count in sheet.items.items() if count},
        sheet=sheet,
        stance=fight.system.new_stance(sheet, None),
    )
    fight.fighters[fighter.id] = fighter
    _note_name(fight, fighter)
    return fighter


def _make_home(fight: AnyFight, side: str) -> None:
    """The first side to come in openly starts at 0, with any of its own who lie hidden and have not been placed."""
    encounter = fight.encounter
    own = [each for each in fight.fighters.values() if each.side == side and not encounter.round]
    unplaced = [each for each in own if each.position == posts.spot(encounter, each)]
    encounter.home = side
    for fighter in unplaced:
        fighter.position = posts.spot(encounter, fighter)


def announce(fight: AnyFight, fighter: AnyFighter) -> None:
    pools = tuple((name, pool.current, pool.max) for name, pool in fighter.pools.items())
    figures = () if fighter.owner is None else tuple(fight.system.figures(fighter.sheet))
    fight.emit(Joined(fight.ref(fighter), fighter.side, pools, figures))
    fight.system.enter(fight, fighter)
    if fighter.sheet.flying and fight.standing(fighter) and not fight.encounter.between_fights:
        fight.afflict(fighter, FLYING)


def take_in(fight: AnyFight, old: AnyFighter, name: str) -> AnyFighter:
    """Adds a fighter from elsewhere. Every field comes along but those named here, which hold in one fight only."""
    fresh = enlist(fight, old.sheet, name, old.side, old.owner, old.hidden)
    fighter = fight.fighters[fresh.id] = replace(
        old,
        id=fresh.id,
        name=fresh.name,
        side=fresh.side,
        provisional=fresh.provisional,
        last_attack=None,
        queued=None,
        marks=(),
        marked_in=0,
        recharging={},
        sustained={},
        stance=fight.system.new_stance(old.sheet, old.stance),
    )
    posts.take(fight, fighter)
    announce(fight, fighter)
    for condition, rounds in old.conditions.items():
        if condition in fighter.conditions:
            figures = fighter.effects.get(condition, NO_EFFECT).described()
            fight.emit(ConditionChanged(fight.ref(fighter), condition, True, rounds, figures))
    return fighter


def _seat(fight: AnyFight, request: Applicant[Sheet], member: AnyFighter | None) -> None:
    # A character who comes back is the same person, not another of that name.
    name = member.name if member else _name_for(fight, request.sheet)
    if numbering.is_taken(fight, name):
        (name,) = numbering.new_names(fight, name, 1)
    _respell_hidden_side(fight, request.side)
    if member:
        posted = replace(member.orders, post=request.post)
        take_in(fight, replace(member, side=request.side, owner=request.owner, orders=posted), name)
        return
    fighter = enlist(fight, request.sheet, name, request.side, request.owner)
    fighter.orders, fighter.link = Orders(post=request.post), request.link
    if fight.encounter.between_fights:
        fighter.member = fighter.id
    else:
        posts.take(fight, fighter)
    announce(fight, fighter)


def _respell_hidden_side(fight: AnyFight, typed: str) -> None:
    """A side that no player has seen takes the joiner's spelling, since its own would confirm that it is there."""
    encounter = fight.encounter
    side = next((side for side in encounter.sides if fold(side) == fold(typed)), typed)
    members = [fighter for fighter in fight.fighters.values() if fighter.side == side]
    if side == typed or side in (encounter.winner, encounter.home) or not all(each.hidden for each in members):
        return
    encounter.sides = tuple(typed if each == side else each for each in encounter.sides)
    for fighter in members:
        fighter.side = typed


def _sheet_for(fight: AnyFight, character: Character) -> Sheet:
    if character.system is not fight.system:
        raise Refusal(
            "{sheet} is a {its_game} sheet, and this fight is {game}.",
            sheet=character.sheet.name,
            its_game=character.system.title,
            game=fight.system.title,
        )
    return character.sheet


def _require_room(fight: AnyFight, count: int) -> None:
    if len(fight.fighters) + count > limits.FIGHTERS:
        raise Refusal(
            "A fight holds at most {most} fighters. The GM can make room with /fighter remove.", most=limits.FIGHTERS
        )


def _require_no_fighter(fight: AnyFight, user: int) -> None:
    for fighter in access.visible(fight, gm=False):
        if fighter.owner == user:
            raise Refusal(
                "A player has one fighter, and {fighter} is in already. /join companion:true asks for a second.",
                fighter=fighter.name,
            )
