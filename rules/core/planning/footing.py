"""Where the autopilot goes and stands: by its post, the front line and the places."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from rules.core import abilities, distance, evading, routes
from rules.core.effects import Ability
from rules.core.place import Place
from rules.core.planning import targets, uses
from rules.core.planning.pilot import PATIENCE, AnyPilot
from rules.core.refusal import Refusal
from rules.core.state import AnyFighter, Intent

NO_WAY = Intent("pass", choice="no-way")
_NO_ROOM = Intent("pass", choice="waits-for-room")
_FAIR_CHANCE = 0.5  # of an evasion that takes the place of a blow
_WORTH_A_MOVE = 1.3  # how much better a spell must be from nearer, where its caster is easier to get at
_CHARGES = ("charge", "mounted-charge")


def target(pilot: AnyPilot, enemies: list[AnyFighter], reach: int) -> AnyFighter | None:
    """Whom to go for. One who can't be struck is chosen only to be shot, or if there is nobody else."""
    in_rank = targets.ranked(pilot, enemies, reach)
    first = targets.first_of(pilot, in_rank, uses.harm)
    if first is None or pilot.can_strike(first):
        return first
    if pilot.holds_missile() and not _engaged(pilot):
        return first
    return targets.first_of(pilot, filter(pilot.can_strike, in_rank), uses.harm) or first


def _engaged(pilot: AnyPilot) -> bool:
    return min(map(pilot.gap, pilot.enemies)) <= pilot.fight.system.reach


def on_the_ground(pilot: AnyPilot, choices: Iterable[Intent]) -> Iterable[Intent]:
    """A game's choices, made to fit the ground and the fighter's orders."""
    orders = pilot.fighter.orders
    if pilot.places or orders.post != "front" or orders.targets not in ("spread", "nearest"):
        return _fitted(pilot, choices)
    return choices


def _fitted(pilot: AnyPilot, choices: Iterable[Intent]) -> Iterator[Intent]:
    fight, fighter = pilot.fight, pilot.fighter
    fixed = fighter.orders.post == "fixed"
    fires = [] if fixed or _braves_fire(pilot) else [place for place in pilot.places if _burns(place)]
    yield from _out_of(pilot, fires)
    if fighter.orders.post == "front" and fighter.orders.targets not in ("spread", "nearest") and pilot.enemies:
        yield from _after_the_chosen(pilot)
    for intent in choices:
        if intent.verb == "move":
            if fixed:
                continue
            move = _shortened(pilot, intent, fires) if pilot.places else intent
            if fires and not move.distance and (intent.distance or 0) > 0:
                # A short step would end in the fire, but a full run may clear it.
                move = _shortened(pilot, replace(intent, distance=fight.system.run_left(fight, fighter)), fires)
            if move.distance:
                yield move
        elif fires and intent.maneuver in _CHARGES:
            if not _fire_at(fires, routes.approach(fight, fighter, fight.fighters[intent.target or 0]).end):
                yield intent
        else:
            yield intent
    if not pilot.enemies and fight.enemies(fighter):
        yield NO_WAY


def _after_the_chosen(pilot: AnyPilot) -> Iterator[Intent]:
    """Evades to get at the one whom the orders single out, if the chance is fair."""
    reach = pilot.fight.system.reach + pilot.speed(pilot.fighter)
    chosen = targets.ranked(pilot, pilot.enemies, reach)[0]
    singled_out = pilot.fighter.orders.targets == "weakest" or targets.is_named(pilot, chosen)
    if not singled_out or pilot.can_strike(chosen) or pilot.holds_missile():
        return
    attempt = _attempt(pilot, chosen)
    if attempt and evading.chance(pilot.fight, attempt) >= _FAIR_CHANCE:
        yield Intent("act", chosen.id, choice="evade")


def _attempt(pilot: AnyPilot, enemy: AnyFighter) -> evading.Attempt | None:
    """An evasion that would, if won, bring the enemy within reach."""
    try:
        attempt = evading.planned(pilot.fight, pilot.fighter, Intent("act", enemy.id))
    except Refusal:
        return None
    return None if attempt.won.stopped else attempt


def _shortened(pilot: AnyPilot, move: Intent, fires: list[Place]) -> Intent:
    """The move as far as slow ground lets it go at that pace, and short of any fire that it would end in."""
    fight, fighter, length = pilot.fight, pilot.fighter, move.distance or 0
    budget = min(fight.system.stride(fight, fighter), max(abs(length), fight.system.run_left(fight, fighter)))
    end = routes.route(fight, fighter, length, routes.goal_of(fight, fighter, move), budget).end
    while (fire := _fire_at(fires, end)) and not fire.covers(fighter.position):
        end = fire.start - 1 if end > fighter.position else fire.end + 1
    covered = distance.to_spot(fighter, end)
    return replace(move, distance=covered if length > 0 else -covered)


def _burns(place: Place) -> bool:
    return bool(place.effect.drain) and not place.effect.drain.startswith("-")


def _fire_at(fires: list[Place], spot: int) -> Place | None:
    return next((fire for fire in fires if fire.covers(spot)), None)


def _braves_fire(pilot: AnyPilot) -> bool:
    fighter = pilot.fighter
    idle = pilot.fight.encounter.round - fighter.marked_in > PATIENCE
    return idle and fighter.orders.post == "front" and not pilot.holds_missile()


def _out_of(pilot: AnyPilot, fires: list[Place]) -> Iterator[Intent]:
    """Leaves a fire: towards the enemy to fight in melee, and else by the shortest way."""
    fighter = pilot.fighter
    if not _fire_at(fires, fighter.position):
        return
    edges = [spot for fire in fires for spot in (fire.start - 1, fire.end + 1) if not _fire_at(fires, spot)]
    below = max(spot for spot in edges if spot < fighter.position)
    above = min(spot for spot in edges if spot > fighter.position)
    enemy = distance.nearest(fighter, pilot.enemies)
    drawn_to = enemy if enemy and fighter.orders.post == "front" and not pilot.holds_missile() else fighter
    for spot in sorted((below, above), key=lambda spot: distance.to_spot(drawn_to, spot)):
        yield from _move_to(pilot, spot)


def _move_to(pilot: AnyPilot, spot: int) -> Iterator[Intent]:
    length = distance.to_spot(pilot.fighter, spot)
    for move in (Intent("move", distance=length), Intent("move", distance=-length)):
        if routes.route_of(pilot.fight, pilot.fighter, move).end == spot:
            yield move


def in_cover(pilot: AnyPilot) -> bool:
    return any(place.effect.cover > 0 and place.covers(pilot.fighter.position) for place in pilot.places)


def take_cover(pilot: AnyPilot, enemy: AnyFighter, spare: int) -> Iterator[Intent]:
    """For one who means to shoot: a move of at most that cost to cover, if the enemy is in range from there."""
    fighter = pilot.fighter
    shelters = [place for place in pilot.places if place.effect.cover > 0 and not _burns(place)]
    if not (shelters and spare) or in_cover(pilot) or _engaged(pilot):
        return
    for place in sorted(shelters, key=lambda place: routes.gap_to(fighter, place)):
        spot = place.nearest_spot(fighter.position)
        if routes.cost_to(pilot.fight, fighter, spot) > spare or any(
            _burns(p) and p.covers(spot) for p in pilot.places
        ):
            continue
        gap = distance.to_spot(enemy, spot)
        if fighter.orders.post == "back" and gap < distance.between(fighter, enemy):
            continue
        on_own_side = all(distance.to_spot(each, spot) > distance.to_spot(fighter, spot) for each in pilot.enemies)
        if on_own_side and gap <= pilot.missile_range(enemy):
            yield from _move_to(pilot, spot)


def into_range(pilot: AnyPilot, enemy: AnyFighter) -> Iterator[Intent]:
    """For one who can't strike: the move that brings a missile, or else a harmful ability, within range."""
    fight, fighter = pilot.fight, pilot.fighter
    far = pilot.missile_range(enemy)
    if not far:
        far = max((abilities.range_of(fight, each) for each in uses.harmful(pilot)), default=0)
    short = min(pilot.gap(enemy) - far, fight.system.run_left(fight, fighter))
    if far > fight.system.reach and short > 0:
        yield Intent("move", enemy.id, distance=short)


def nearer_to_cast(
    pilot: AnyPilot, enemy: AnyFighter, attack: float, gain: float, spare: int, options: Mapping[int, list[Ability]]
) -> Iterator[Intent]:
    """A move of at most that cost, if an ability would then do clearly more than the `gain` that one has from here.

    `options` has each gap that is worth trying, with the abilities that it helps.
    """
    fight, fighter = pilot.fight, pilot.fighter
    if not options or fighter.orders.post == "fixed" or (gain and in_cover(pilot)):
        return
    gap, nearest = pilot.gap(enemy), _nearest_allowed(pilot, enemy)
    length = 0
    for wanted in sorted(options, reverse=True):
        steps = gap - max(wanted, nearest)
        if steps <= length or not options[wanted]:
            continue
        spot = routes.route(fight, fighter, steps, enemy, spare).end
        if spot == fighter.position:
            break
        there = uses.gain_from(pilot, spot, enemy, attack, options[wanted])
        if there > _WORTH_A_MOVE * gain + targets.REAL_HARM:
            length, gain = distance.to_spot(fighter, spot), there
    if length:
        yield Intent("move", enemy.id, distance=length)


def _nearest_allowed(pilot: AnyPilot, enemy: AnyFighter) -> int:
    """One who is posted at the back stays out of melee reach, and behind the foremost ally of the front."""
    fight, fighter = pilot.fight, pilot.fighter
    if fighter.orders.post == "front":
        return fight.system.reach
    allies = [each for each in fight.all_standing() if each.side == fighter.side and not each.hidden]
    gaps = [fight.gap(each, enemy) for each in allies if each.orders.post == "front"]
    return 1 + max(fight.system.reach, min(gaps, default=0))


def stand_by(pilot: AnyPilot, enemy: AnyFighter) -> Iterator[Intent]:
    """For one who can neither strike nor shoot: gets past a holder whom they can't hurt, or moves up and waits."""
    fight, fighter = pilot.fight, pilot.fighter
    if pilot.keeps_off(enemy):
        if fighter.orders.post == "fixed":
            yield NO_WAY
        return
    way = routes.approach(fight, fighter, enemy)
    if way.holder and uses.harm(pilot, way.holder) < targets.REAL_HARM:
        yield Intent("act", enemy.id, choice="evade")
    if way.end != fighter.position:
        most = min(fight.system.stride(fight, fighter), fight.system.run_left(fight, fighter))
        if most:
            yield Intent("move", enemy.id, distance=most)
    elif pilot.places and fight.encounter.room:
        yield _NO_ROOM
