"""Getting past an enemy who holds. A game adds what it costs of the turn, and how its fighters move."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from rules.core import checks, distance, routes
from rules.core.actions import Action, Planner
from rules.core.checks import Check
from rules.core.fight import AnyFight
from rules.core.place import Place
from rules.core.refusal import Refusal
from rules.core.routes import Route
from rules.core.state import AnyFighter, Intent
from rules.core.words import N_

_MOST_OFFERED = 3


class Attempt(Struct, frozen=True):
    goal: AnyFighter | Place
    holder: AnyFighter
    own: Check
    against: Check
    won: Route
    lost: Route


def action(plan: Planner) -> Action:
    """The row for a game's table of actions."""
    return Action(
        N_("evade"),
        plan,
        N_("Try to get past whoever holds you"),
        under_act=True,
        options=("target",),
        to_places=True,
        offers=_offers,
        cost=N_("takes the attack"),
    )


def _offers(fight: AnyFight, fighter: AnyFighter) -> Iterator[Intent]:
    beyond = [enemy for enemy in fight.enemies(fighter) if fight.gap(fighter, enemy) > fight.system.reach]
    for enemy in distance.one_for_each_spot(distance.nearest_first(fighter, beyond))[:_MOST_OFFERED]:
        yield Intent("act", enemy.id, choice="evade")
    for place in fight.encounter.places:
        yield Intent("act", choice="evade", place=place.name)


def planned(fight: AnyFight, fighter: AnyFighter, intent: Intent) -> Attempt:
    """The attempt as it would be made from here, whoever's turn it is."""
    goal = routes.goal_of(fight, fighter, intent)
    if goal is None or (intent.target is None and intent.place is None):
        raise Refusal("Say with target: which fighter or place {fighter} wants to get to.", fighter=fighter.name)
    budget = fight.system.run_left(fight, fighter)
    lost = routes.approach(fight, fighter, goal, budget)
    if lost.holder is None:
        if lost.closed:
            raise routes.refusal_of(fighter, lost)
        if routes.approach(fight, fighter, goal).holder:
            raise Refusal(
                "{fighter} has too little movement left to get past anyone. Move up, and evade in a later turn.",
                fighter=fighter.name,
            )
        raise Refusal("Nobody holds {fighter} on the way there. Use /move.", fighter=fighter.name)
    won = routes.route(fight, fighter, routes.gap_to(fighter, goal), goal, budget, past=lost.holder)
    skill, modifier = fight.system.evasion
    own = checks.prepare(fight, fighter, skill)
    if modifier:
        own = replace(own, terms=(*own.terms, (N_("evade"), modifier)))
    return Attempt(goal, lost.holder, own, checks.prepare(fight, lost.holder, skill), won, lost)


def chance(fight: AnyFight, attempt: Attempt) -> float:
    return checks.chance_to_win(fight.system, attempt.own, attempt.against)


def roll(fight: AnyFight, fighter: AnyFighter, attempt: Attempt) -> Route:
    """Rolls the contest, and returns the route that the fighter then takes."""
    fight.reveal(fighter)
    fight.did(fighter, "evades", attempt.holder)
    lead = checks.contest(fight, (fight.ref(fighter), attempt.own), (fight.ref(attempt.holder), attempt.against))
    return attempt.won if lead > 0 else attempt.lost
