"""The private menus behind a turn's buttons: which fighter, where to move, and the other actions."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bot.fights.record import Record
from bot.views.kit import ids, paging
from bot.views.kit.audience import Audience
from bot.views.kit.labels import capitalised, label, priced, wording
from bot.views.kit.message import ROW, Button, Choice, Embed, Menu, Message, Row, in_rows
from bot.views.kit.text import dotted, names, plain, sentence, shown, unmarked
from bot.views.play import evading, item_menus, prompt, tools
from rules.analysis import choices
from rules.core import distance, ground, routes
from rules.core.state import AnyFighter, Intent
from rules.core.words import Text, tr, vocab, worded
from rules.engine.secrets import Known

_AS_BUTTONS = 6  # fighters; more make a menu
_PLACE_BUTTONS, _EVASIONS = 3, 2

Shared = ids.ForFighter | prompt.Pick | prompt.Urged


class Anyone(ids.InTurn, frozen=True, tag="anyone"):
    """Lists all the fighters whom the presser commands."""


class Who(ids.InTurn, frozen=True, tag="who"):
    """The menu of fighters in messages of the first release."""

    offer: Literal["attack", "repeat", "move", "more"]


class Go(ids.InTurn, frozen=True, tag="go"):
    """The button for a move, or with no distance the menu of distances."""

    fighter: int
    mark: int  # whom it goes by; 0 for the nearest enemy
    distance: int | None = None


class GoTo(ids.InTurn, frozen=True, tag="go-to"):
    """The button for a move to a place, or with no `way` the menu of them."""

    fighter: int
    way: str = ""  # the distance, a colon, and the token of the place's name


class Towards(ids.InTurn, frozen=True, tag="towards"):
    """The menu of those whom a move can go by."""

    fighter: int


class Do(ids.InTurn, frozen=True, tag="do"):
    """The menu of other actions. With `move`, a token, it is a move's button from the first release."""

    fighter: int
    move: int | None = None


class Confirm(ids.InTurn, frozen=True, tag="confirm"):
    """Takes an action that asks first."""

    fighter: int
    action: int  # a token


class Unqueue(ids.InTurn, frozen=True, tag="unqueue"):
    fighter: int


class Actor(Struct, frozen=True):
    """The fighter whom a private menu is for."""

    fight: Known
    record: Record
    fighter: AnyFighter

    @property
    def start(self) -> tuple[int, int, int]:
        """The fields with which its ids begin."""
        return *ids.moment(self.record), self.fighter.id

    @property
    def name(self) -> str:
        """Escaped, for a title."""
        return plain(self.fighter.name)

    def cost(self, intent: Intent) -> Text:
        return vocab(self.fight.system.cost(self.fight.whole, self.fighter, intent))

    def about(self, other: AnyFighter) -> str:
        """How far off another fighter stands, and how they are."""
        gap = self.fight.gap(self.fighter, other)
        return dotted((f"{gap} {worded(self.fight.system.unit)}" if gap else "", health(self.fight, other)))


def health(fight: Known, fighter: AnyFighter) -> str:
    name, pool = next(iter(fighter.pools.items()))
    figures = Audience.of(fight).pool(name, pool.current, pool.max, fighter.owner is None, with_bar=False)
    out = fight.system.out.intersection(fighter.conditions)
    return dotted((unmarked(figures), *sorted(map(worded, out))))


def who(
    fight: Known,
    record: Record,
    pressed: Shared,
    question: str,
    fighters: Sequence[AnyFighter],
    together: Sequence[AnyFighter] = (),
    page: int = 0,
) -> Message:
    """Asks whom a shared button is meant for. If there are several in `together`, they can be chosen all at once."""
    pressed = replace(pressed, made=record.version)

    def describe(fighter: AnyFighter) -> Choice:
        played_by = tr("autopilot") if fighter.autopilot else ""
        return Choice(fighter.name, str(fighter.id), dotted((health(fight, fighter), played_by)))

    rows: list[Row] = []
    if len(together) > 1:
        text = label(tr("All {count}", count=len(together)), name=names(fighter.name for fighter in together))
        rows.append([Button(text, str(replace(pressed, fighter=ids.ALL)), "primary")])
    if len(fighters) <= _AS_BUTTONS:
        rows += in_rows([Button(label(each.name), str(replace(pressed, fighter=each.id))) for each in fighters], 3)
    else:
        rows.append(paging.menu(tr("Choose a fighter"), pressed, fighters, describe, page))
    if isinstance(pressed, prompt.More):
        rows.append(tools.row(fight, record))
    return Message([Embed(question)], rows)


def moves(actor: Actor, mark: AnyFighter | None, distance_page: int = 0, mark_page: int = 0) -> Message:
    """The usual moves as buttons, and menus for any other distance or heading."""
    fight, fighter, mark_id = actor.fight, actor.fighter, mark.id if mark else 0
    closing, backing = choices.moves_by(fight.whole, fighter, mark)
    usual = list(choices.others(fight.whole, fighter, moves=True))
    if mark:
        lengths = {closing, *(abs(move.distance or 0) for move in usual)}
        usual = [
            Intent("move", mark.id, distance=each) for each in sorted(lengths, reverse=True) if 0 < each <= closing
        ]
    buttons = [
        Button(_move_label(actor, move, mark), str(Go(*actor.start, move.target or 0, move.distance)))
        for move in dict.fromkeys(usual)
    ]

    def describe_distance(place: int) -> Choice:
        length = closing - place if place < closing else closing - place - 1
        move = Intent("move", mark_id or None, distance=length)
        return Choice(wording(fight, move), str(length), actor.cost(move).worded())

    def describe_mark(other: AnyFighter) -> Choice:
        return Choice(other.name, str(other.id), actor.about(other))

    unusual = closing + backing > len(buttons)
    to_places = [] if mark else choices.moves_to_places(fight.whole, fighter)
    if len(to_places) <= _PLACE_BUTTONS:
        buttons += [_place_button(actor, move, fighter.id) for move in to_places]
    ways_past = evasions(actor, mark)[:_EVASIONS]
    buttons = buttons[: 2 * ROW - len(ways_past)]
    buttons += [evading.button(fight, fighter, each, actor.start) for each in ways_past]
    rows = in_rows(buttons)
    if len(to_places) > _PLACE_BUTTONS:
        rows.append(Menu(tr("To a place"), str(GoTo(*actor.start)), [_place_choice(actor, each) for each in to_places]))
    if unusual:
        menu = Go(*actor.start, mark_id)
        places = range(closing + backing)
        rows.append(paging.menu(tr("Another distance"), menu, places, describe_distance, distance_page))
    others = choices.marks(fight.whole, fighter)
    if len(others) > 1:
        rows.append(paging.menu(tr("Move by someone else"), Towards(*actor.start), others, describe_mark, mark_page))
    by = mark or fight.nearest_enemy(fighter)
    lines = [_how_far(fight, fighter, by), *evading.stops(fight, fighter)]
    lines += [evading.on_a_win(fight, fighter, each) for each in ways_past]
    if ways_past:
        lines.append(evading.cost())
    return Message([Embed(tr("{fighter} moves…", fighter=actor.name), "\n".join(filter(None, lines)))], rows)


def evasions(actor: Actor, mark: AnyFighter | None = None) -> list[Intent]:
    """The legal attempts to get past a holder, or the one to get to the mark."""
    fight, fighter = actor.fight, actor.fighter
    if mark:
        evasion = choices.evasion(fight.whole, fighter, mark)
        return [evasion] if evasion else []
    action = fight.system.action_for(Intent("act", choice="evade"))
    return list(choices.ways_to(fight.whole, fighter, action)) if action else []


def _place_wording(actor: Actor, move: Intent) -> str:
    fight, fighter = actor.fight, actor.fighter
    place = ground.place_named(fight.encounter, move.place or "")
    if routes.gap_to(fighter, place) != move.distance:
        return wording(fight, move)
    unit = vocab(fight.system.unit)
    return tr("To {place}, {distance} {unit}", place=place.label, distance=move.distance or 0, unit=unit)


def _way(move: Intent) -> str:
    return f"{move.distance}:{ids.token(move.place or '')}"


def _place_button(actor: Actor, move: Intent, fighter: int) -> Button:
    text = label(_place_wording(actor, move), actor.cost(move))
    return Button(text, str(GoTo(*ids.moment(actor.record), fighter, _way(move))))


def _place_choice(actor: Actor, move: Intent) -> Choice:
    place = ground.place_named(actor.fight.encounter, move.place or "")
    return Choice(_place_wording(actor, move), _way(move), dotted((worded(place.described()), actor.cost(move))))


def _move_label(actor: Actor, move: Intent, mark: AnyFighter | None) -> str:
    """The message names a mark that has been chosen, which leaves the label room for the cost."""
    return label(wording(actor.fight, replace(move, target=None) if mark else move), actor.cost(move))


def _how_far(fight: Known, fighter: AnyFighter, other: AnyFighter | None) -> str:
    if other is None:
        return ""
    gap = fight.gap(fighter, other)
    if gap <= fight.system.reach:
        return tr("{fighter} is in reach.", fighter=plain(other.name))
    return tr("{fighter} is {gap} {unit} away.", fighter=plain(other.name), gap=gap, unit=vocab(fight.system.unit))


def moves_together(fight: Known, record: Record, group: Sequence[AnyFighter]) -> Message:
    """The moves of whichever of the group is furthest from an enemy, since the others stop on reaching theirs."""

    def room(fighter: AnyFighter) -> int:
        return choices.moves_by(fight.whole, fighter, None)[0]

    leader = max(distance.one_for_each_spot(group), key=room)
    buttons = [
        Button(priced(fight, leader, move), str(Go(*ids.moment(record), ids.ALL, move.target or 0, move.distance)))
        for move in choices.others(fight.whole, leader, moves=True)
    ]
    for move in choices.moves_to_places(fight.whole, leader):
        buttons.append(_place_button(Actor(fight, record, leader), move, ids.ALL))
    title = tr("{fighters} move…", fighters=plain(names(fighter.name for fighter in group)))
    return Message([Embed(title)], in_rows(buttons, 4))


def actions_of(actor: Actor) -> list[Intent]:
    """What the menu under More… lists. Moves and abilities have buttons of their own."""
    return [each for each in choices.others(actor.fight.whole, actor.fighter, moves=False) if each.verb != "use"]


def _describe_action(actor: Actor, intent: Intent) -> Choice:
    action = actor.fight.system.action_for(intent)
    chance = evading.chance(actor.fight, actor.fighter, intent) if intent.choice == "evade" else ""
    about = dotted((chance, capitalised(actor.cost(intent)), worded(action.about) if action else ""))
    return Choice(wording(actor.fight, intent), str(ids.token(intent)), about)


def which_way(actor: Actor, intents: Sequence[Intent]) -> Message:
    """For an obvious next step that can be taken in several ways, such as aiming at one of many."""
    menu = paging.menu(tr("Choose one"), Do(*actor.start), intents, lambda each: _describe_action(actor, each))
    return Message([Embed(tr("{fighter} acts…", fighter=actor.name))], [menu])


def more(actor: Actor, page: int = 0) -> Message:
    """All that one fighter can do now, in turn or out of it."""
    fight, fighter, step = actor.fight, actor.fighter, actor.fight.step
    buttons = prompt.offers(fight, actor.record, [fighter], fighter=fighter.id)
    lines, rows = [], in_rows(buttons)[:2]
    if fight.encounter.in_round and not step.choices and not choices.can_attack(fight.whole, fighter):
        lines.append(sentence(choices.why_no_attack(fight.whole, fighter)))
    intents = actions_of(actor)
    if intents:
        menu = Do(*actor.start)
        rows.append(paging.menu(tr("Another action"), menu, intents, lambda each: _describe_action(actor, each), page))
    rows += in_rows(item_menus.buttons(fight, fighter, actor.start))
    last = tools.row(fight, actor.record)
    if fighter.queued:
        lines.append(tr("Queued: {action}", action=plain(queued(fight, fighter.queued))))
        last.insert(0, Button(tr("Take back the queued action"), str(Unqueue(*actor.start))))
    if actor.fight.gm:
        last.append(Button(tr("Another fighter…"), str(Anyone(*ids.moment(actor.record)))))
    return Message([Embed(tr("{fighter} acts…", fighter=actor.name), "\n".join(lines))], [*rows, last])


def queued(fight: Known, intent: Intent) -> str:
    target = fight.fighters.get(intent.target or 0)
    if intent.verb == "attack" and target:
        return f"{wording(fight, intent)} → {target.name}"
    return wording(fight, intent)


def confirm(actor: Actor, intent: Intent) -> Message:
    """Asks before an action that can't be taken back."""
    if intent.choice == "flee":
        text = tr("{fighter} leaves the fight, unless a faster enemy pursues them.", fighter=actor.name)
    else:
        text = tr("{fighter} leaves the fight, and only a GM can bring them back.", fighter=actor.name)
    buttons = [
        Button(wording(actor.fight, intent), str(Confirm(*actor.start, ids.token(intent))), "danger"),
        Button(tr("Stay"), str(prompt.More(*actor.start))),
    ]
    question = tr("Really {act}?", act=shown(intent.choice or intent.verb))
    return Message([Embed(question, text)], [buttons])
