"""The private menus behind a turn's buttons, with which a whole fight can be played by tapping."""

from collections.abc import Sequence

from bot.fights.record import Record
from bot.views import ids
from bot.views.audience import Audience
from bot.views.message import Button, Choice, Embed, Menu, Message, Row, in_rows
from bot.views.prompt import wording
from bot.views.text import dotted, percent, plain, unmarked
from rules.core.fight import AnyFight
from rules.core.state import AnyFighter, Intent


def _state(fight: AnyFight, fighter: AnyFighter) -> str:
    name, pool = next(iter(fighter.pools.items()))
    return unmarked(Audience.of(fight).pool(name, pool.current, pool.max, fighter.owner is None, with_bar=False))


def who(fight: AnyFight, record: Record, offer: ids.Offer, fighters: Sequence[AnyFighter]) -> Message:
    choices = [Choice(fighter.name, str(fighter.id), _state(fight, fighter)) for fighter in fighters]
    return Message(
        [Embed("Which fighter?")], [Menu("Choose a fighter", str(ids.Who(*ids.moment(record), offer)), choices)]
    )


def _odds(fight: AnyFight, fighter: AnyFighter, intent: Intent, shown: bool) -> str:
    if not shown:
        return ""
    odds = fight.system.odds(fight, fighter, intent)
    return f"hit {percent(odds.hit)} · damage {odds.damage:.1f}"


def targets(fight: AnyFight, record: Record, fighter: AnyFighter, attacks: Sequence[Intent], odds: bool) -> Message:
    choices = []
    for attack in attacks:
        target = fight.target(fighter, attack.target)
        gap = fight.gap(fighter, target)
        about = (attack.maneuver or "", f"{gap} {fight.system.unit}" if gap else "", _state(fight, target))
        choices.append(Choice(target.name, str(target.id), dotted((*about, _odds(fight, fighter, attack, odds)))))
    names = [Choice(choice.label, choice.value) for choice in choices]
    rows = [
        Menu("Choose a target", str(ids.Strike(*ids.moment(record), fighter.id)), choices),
        Menu("Or a special attack on…", str(ids.Ways(*ids.moment(record), fighter.id)), names),
    ]
    return Message([Embed(f"{plain(fighter.name)} attacks…")], rows)


def ways(fight: AnyFight, record: Record, fighter: AnyFighter, attacks: Sequence[Intent], odds: bool) -> Message:
    target = fight.target(fighter, attacks[0].target)
    choices = [
        Choice(wording(fight, way), str(ids.token(way)), _odds(fight, fighter, way, odds)) for way in attacks[:25]
    ]
    menu = Menu("Choose how", str(ids.Way(*ids.moment(record), fighter.id, target.id)), choices)
    return Message([Embed(f"{plain(fighter.name)} attacks {plain(target.name)}…")], [menu])


def deeds(fight: AnyFight, record: Record, fighter: AnyFighter, intents: Sequence[Intent], moves: bool) -> Message:
    rows: list[Row]
    if moves:
        rows = in_rows(
            [
                Button(wording(fight, way), str(ids.Do(*ids.moment(record), fighter.id, ids.token(way))))
                for way in intents
            ],
            3,
        )
    else:
        choices = [Choice(wording(fight, way), str(ids.token(way))) for way in intents]
        rows = [Menu("Choose an action", str(ids.Do(*ids.moment(record), fighter.id)), choices)]
    return Message([Embed(f"{plain(fighter.name)} {'moves' if moves else 'acts'}…")], rows)
