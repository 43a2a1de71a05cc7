"""The private menus behind Attack: whom, how, where, and for some maneuvers whom else."""

from collections.abc import Sequence
from functools import partial

from bot.views.kit import ids, paging
from bot.views.kit.labels import capitalised, manner, wording
from bot.views.kit.message import Button, Choice, Embed, Message
from bot.views.kit.text import dotted, names, one_decimal, percent, plain
from bot.views.play import evading, prompt
from bot.views.play.menus import Actor
from rules.analysis import choices
from rules.core import distance, routes
from rules.core.refusal import Refusal
from rules.core.state import AnyFighter, Intent
from rules.core.words import tr, trc, vocab, worded

BLOCKED = "blocked:"  # begins the value of a target who can't be reached


class Strike(ids.InTurn, frozen=True, tag="strike"):
    """The menu of targets for a plain attack."""

    fighter: int


class Ways(ids.InTurn, frozen=True, tag="ways"):
    """The menu of targets for a special attack."""

    fighter: int


class Way(ids.InTurn, frozen=True, tag="way"):
    """The menu of the ways to attack one target."""

    fighter: int
    target: int
    location: str | None = None


class CalledShot(ids.InTurn, frozen=True, tag="called"):
    """The menu of a target's locations."""

    fighter: int
    target: int


class Also(ids.InTurn, frozen=True, tag="also"):
    """The menu of second targets for one way to attack."""

    fighter: int
    target: int
    way: int  # a token
    location: str | None = None


def _odds(actor: Actor, attack: Intent) -> str:
    if not actor.fight.sees_figures:
        return ""
    try:
        odds = actor.fight.system.odds(actor.fight.whole, actor.fighter, attack)
    except Refusal:
        return ""  # a game need not have odds
    return tr("hit {chance} · damage {damage}", chance=percent(odds.hit), damage=one_decimal(odds.damage))


def targets(actor: Actor, attacks: Sequence[Intent], plain_page: int = 0, special_page: int = 0) -> Message:
    """`attacks` has one plain attack for each enemy who can be attacked."""
    fight, fighter = actor.fight, actor.fighter

    def describe_attack(attack: Intent) -> Choice:
        target = fight.target(fighter, attack.target)
        about = (worded(attack.maneuver or ""), actor.cost(attack), _odds(actor, attack), actor.about(target))
        return Choice(target.name, str(target.id), dotted(about))

    def describe_entry(entry: Intent | AnyFighter) -> Choice:
        return describe_attack(entry) if isinstance(entry, Intent) else _describe_blocked(actor, entry)

    def describe_mark(mark: AnyFighter) -> Choice:
        kin = tr("ally") if mark.side == fighter.side else ""
        return Choice(mark.name, str(mark.id), dotted((kin, actor.about(mark))))

    def is_about_to_fall(attack: Intent) -> bool:
        return fight.target(fighter, attack.target).pools[fight.system.pools[0]].current <= 0

    attacks = sorted(attacks, key=is_about_to_fall)
    entries: list[Intent | AnyFighter] = [*attacks, *_out_of_reach(actor, attacks)]
    rows = [paging.menu(tr("Choose a target"), Strike(*actor.start), entries, describe_entry, plain_page)]
    # Allies and the fallen can be struck too, but never by a slip in the first menu.
    enemies = {enemy.id for enemy in fight.enemies(fighter)}
    marks = [fight.target(fighter, attack.target) for attack in attacks]
    for mark in choices.marks(fight.whole, fighter):
        if mark.id not in enemies and choices.completed(fight.whole, fighter, Intent("attack", mark.id)):
            marks.append(mark)
    rows.append(paging.menu(tr("Or a special attack on…"), Ways(*actor.start), marks, describe_mark, special_page))
    return Message([Embed(tr("{fighter} attacks…", fighter=actor.name))], rows)


def _out_of_reach(actor: Actor, attacks: Sequence[Intent]) -> list[AnyFighter]:
    """The enemies whom someone or something keeps the fighter from."""
    fight, fighter, attacked = actor.fight, actor.fighter, {attack.target for attack in attacks}
    others = [enemy for enemy in fight.enemies_by_distance(fighter) if enemy.id not in attacked]
    obstacles = _obstacles(actor, others)
    return [enemy for enemy in others if obstacles[enemy.position]]


def _obstacles(actor: Actor, enemies: Sequence[AnyFighter]) -> dict[int, str]:
    """What is in the way of a melee attack on each of their spots."""
    return {
        enemy.position: worded(routes.obstacle(actor.fight.whole, actor.fighter, enemy))
        for enemy in distance.one_for_each_spot(enemies)
    }


def _describe_blocked(actor: Actor, target: AnyFighter) -> Choice:
    fight, fighter = actor.fight, actor.fighter
    about = worded(routes.obstacle(fight.whole, fighter, target))
    evasion = choices.evasion(fight.whole, fighter, target)
    if evasion:
        offer = dotted((trc("button", "Evade"), evading.chance(fight, fighter, evasion)))
        about = f"{about} {offer}"
    return Choice(f"🚧 {target.name}", f"{BLOCKED}{target.id}", about)


def blocked(actor: Actor, target: AnyFighter) -> Message:
    """What is in the way, and Evade if that could help. Nothing has been spent yet."""
    fight, fighter = actor.fight, actor.fighter
    lines = [plain(worded(routes.obstacle(fight.whole, fighter, target)))]
    buttons = [Button(tr("Another target"), str(prompt.Attack(*actor.start)))]
    evasion = choices.evasion(fight.whole, fighter, target)
    if evasion:
        lines += [evading.on_a_win(fight, fighter, evasion), evading.cost()]
        buttons.insert(0, evading.button(fight, fighter, evasion, actor.start))
    title = tr("{fighter} can't reach {target}", fighter=actor.name, target=plain(target.name))
    return Message([Embed(title, "\n".join(lines))], [buttons])


def targets_together(actor: Actor, group: Sequence[AnyFighter], page: int = 0) -> Message:
    """For a group's attack. `actor` is one of them."""
    enemies = actor.fight.enemies_by_distance(actor.fighter)
    offered = [Choice(tr("Spread over all of them"), str(ids.ALL))] if len(enemies) > 1 else []
    obstacles = _obstacles(actor, enemies)
    for enemy in enemies:
        offered.append(Choice(enemy.name, str(enemy.id), dotted((actor.about(enemy), obstacles[enemy.position]))))
    menu = paging.menu(
        tr("Choose a target"), Strike(*ids.moment(actor.record), ids.ALL), offered, lambda each: each, page
    )
    return Message([Embed(tr("{fighters} attack…", fighters=plain(names(fighter.name for fighter in group))))], [menu])


def _describe_way(actor: Actor, way: Intent) -> Choice:
    second = tr("two targets") if way.also else ""
    about = dotted((second, actor.cost(way), _odds(actor, way)))
    return Choice(wording(actor.fight, way), str(ids.token(way)), about)


def ways(actor: Actor, target: AnyFighter, location: str | None, page: int = 0, location_page: int = 0) -> Message:
    """The weapons and maneuvers for one target, at a location if one has been chosen."""
    fight, fighter = actor.fight, actor.fighter
    found = choices.ways_at(fight.whole, fighter, target, location)
    if not found:
        raise Refusal(choices.why_not(fight.whole, fighter, Intent("attack", target.id, location=location)))

    def describe_shot(shot: Intent) -> Choice:
        aim = shot.location or ""
        return Choice(tr("At the {location}", location=vocab(aim)), aim, _odds(actor, shot))

    menu = Way(*actor.start, target.id, location)
    rows = [paging.menu(tr("Choose how"), menu, found, partial(_describe_way, actor), page)]
    shots = choices.called_shots(fight.whole, fighter, found)
    if shots:
        placeholder = tr("Or another location") if location else tr("Or a called shot")
        rows.append(paging.menu(placeholder, CalledShot(*actor.start, target.id), shots, describe_shot, location_page))
    whom = plain(target.name)
    if location:
        title = tr(
            "{fighter} attacks {target} at the {location}…", fighter=actor.name, target=whom, location=vocab(location)
        )
    else:
        title = tr("{fighter} attacks {target}…", fighter=actor.name, target=whom)
    return Message([Embed(title)], rows)


def second_targets(actor: Actor, way: Intent, attacks: Sequence[Intent], page: int = 0) -> Message:
    def describe(attack: Intent) -> Choice:
        second = actor.fight.target(actor.fighter, attack.also)
        return Choice(second.name, str(second.id), actor.about(second))

    first = actor.fight.target(actor.fighter, way.target)
    menu = Also(*actor.start, first.id, ids.token(way), way.location)
    title = tr("{fighter} attacks {target} and…", fighter=actor.name, target=plain(first.name))
    embed = Embed(title, plain(capitalised(manner(way))))
    return Message([embed], [paging.menu(tr("Choose the second target"), menu, attacks, describe, page)])
