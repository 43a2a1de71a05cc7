"""What is in a fighter's way, and the button that tries to get past it."""

from bot.views.kit import ids
from bot.views.kit.labels import label, wording
from bot.views.kit.message import Button
from bot.views.kit.text import percent, plain
from rules.core import distance, evading, routes
from rules.core.place import Place
from rules.core.state import AnyFighter, Intent
from rules.core.words import tr, vocab
from rules.engine.secrets import Known


class Evade(ids.InTurn, frozen=True, tag="evade"):
    fighter: int
    target: int  # 0 for a place
    place: int | None = None  # a token of its name


def chance(fight: Known, fighter: AnyFighter, intent: Intent) -> str:
    """Of a legal evasion. Empty for a reader who is not to know the holder's figures."""
    if not fight.sees_figures:
        return ""
    return percent(evading.chance(fight.whole, evading.planned(fight.whole, fighter, intent)))


def button(fight: Known, fighter: AnyFighter, intent: Intent, start: tuple[int, int, int]) -> Button:
    place = None if intent.place is None else ids.token(intent.place)
    return Button(
        label(wording(fight, intent), chance(fight, fighter, intent)), str(Evade(*start, intent.target or 0, place))
    )


def cost() -> str:
    return tr("Evading takes the attack, won or lost.")


def on_a_win(fight: Known, fighter: AnyFighter, intent: Intent) -> str:
    attempt = evading.planned(fight.whole, fighter, intent)
    who, holder, goal = plain(fighter.name), plain(attempt.holder.name), attempt.goal
    if isinstance(goal, Place):
        arrives, name = goal.covers(attempt.won.end), plain(goal.label)
    else:
        arrives, name = distance.to_spot(goal, attempt.won.end) <= fight.system.reach, plain(goal.name)
    if arrives:
        return tr("A win against {holder} takes {fighter} to {goal}.", holder=holder, fighter=who, goal=name)
    return tr(
        "A win against {holder} takes {fighter} {distance} {unit} on, which is short of {goal}.",
        holder=holder,
        fighter=who,
        distance=distance.to_spot(fighter, attempt.won.end),
        unit=vocab(fight.system.unit),
        goal=name,
    )


def stops(fight: Known, fighter: AnyFighter) -> list[str]:
    """Who or what would end a move in each direction, within what the fighter can cover now."""
    most, found = fight.system.stride(fight.whole, fighter), []
    for length in (most, -most):
        way = routes.route(fight.whole, fighter, length, None, most)
        gap, unit = distance.to_spot(fighter, way.end), vocab(fight.system.unit)
        if way.holder and length > 0 and not _guards_anything(fight, fighter, way.holder):
            continue
        if way.holder and gap:
            holder, who = plain(way.holder.name), plain(fighter.name)
            found.append(
                tr("{holder} holds {fighter} after {gap} {unit}.", holder=holder, fighter=who, gap=gap, unit=unit)
            )
        elif way.stopped:
            found.append(plain(vocab(routes.why_stopped(fighter, way))))
    return found


def _guards_anything(fight: Known, fighter: AnyFighter, holder: AnyFighter) -> bool:
    """In an open brawl nobody wants to get past, and being held is no news."""
    return bool(fight.encounter.places) or any(enemy.position != holder.position for enemy in fight.enemies(fighter))
