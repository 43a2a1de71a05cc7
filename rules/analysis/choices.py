"""What a fighter can do now, for buttons, menus and autocomplete. Each candidate is put to `legality`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from msgspec.structs import asdict, replace

from rules.core import abilities as uses
from rules.core import distance, routes
from rules.core.actions import Action
from rules.core.effects import Ability
from rules.core.fight import AnyFight
from rules.core.names import suggestions
from rules.core.refusal import Refusal
from rules.core.state import ATTACKS, AnyFighter, Intent
from rules.core.words import Words, msg
from rules.engine import access, legality
from rules.engine.commands import Caller, Play
from rules.engine.play import acting

MOST = 25  # what autocomplete shows
_TRIED_AFAR = 2
_STEP_BACK = Intent("move", distance=-1)


def _merged(way: Intent, given: Intent) -> Intent:
    return replace(way, **{key: value for key, value in asdict(given).items() if value is not None})


def _fillings(fight: AnyFight, fighter: AnyFighter, intent: Intent) -> Iterator[Intent]:
    """An intent that is still being put together, with its gaps filled in the likeliest ways."""
    if intent.verb not in ATTACKS:
        yield acting.answering(fight, fighter, intent)
        for option in fight.system.options(fight, fighter):
            if option.verb == intent.verb:
                yield _merged(option, intent)
        return
    target = fight.nearest_enemy(fighter) if intent.target is None else fight.fighters.get(intent.target)
    if target is None:
        return
    aimed = replace(intent, target=target.id)
    yield aimed
    for way in fight.system.attacks(fight, fighter, target):
        if way.location is None:
            yield _merged(way, aimed)
    if intent.maneuver and intent.also is None:
        for other in fight.enemies_by_distance(fighter)[:2]:
            yield replace(aimed, also=other.id)


def completed(fight: AnyFight, fighter: AnyFighter, intent: Intent) -> Intent | None:
    """The plainest legal intent that has all that this one has, if there is any."""
    if intent.verb != "pass" and intent.verb not in fight.system.verbs:
        return None
    return next((way for way in _fillings(fight, fighter, intent) if legality.legal(fight, fighter, way)), None)


def attacks(fight: AnyFight, fighter: AnyFighter) -> list[Intent]:
    """One plain attack on each enemy who can be attacked, the nearest first."""
    found = []
    for enemy in fight.enemies_by_distance(fighter):
        way = completed(fight, fighter, Intent("attack", enemy.id))
        if way:
            found.append(way)
    return found


def can_attack(fight: AnyFight, fighter: AnyFighter) -> bool:
    """Whether there is any attack to make. Of the enemies who are out of melee reach, only the nearest are tried."""
    if completed(fight, fighter, Intent("attack")):
        return True
    for place, enemy in enumerate(fight.enemies_by_distance(fighter)[1:]):
        if place >= _TRIED_AFAR and fight.gap(fighter, enemy) > fight.system.reach:
            break
        if completed(fight, fighter, Intent("attack", enemy.id)):
            return True
    return False


def why_no_attack(fight: AnyFight, fighter: AnyFighter) -> Words:
    """The reason, for a fighter who can't attack."""
    enemy = fight.nearest_enemy(fighter)
    if enemy is None:
        return msg("{fighter} has no enemy in sight.", fighter=fighter.name)
    return why_not(fight, fighter, Intent("attack", enemy.id))


def why_not(fight: AnyFight, fighter: AnyFighter, intent: Intent) -> Words:
    """The refusal that the intent would get, or nothing if it is legal."""
    try:
        legality.plan(fight, fighter, intent)
    except Refusal as refusal:
        return refusal.text
    return ""


def ways_at(fight: AnyFight, fighter: AnyFighter, target: AnyFighter, location: str | None) -> list[Intent]:
    """Every legal way to attack one target, at a location or at none."""
    ways = [way for way in fight.system.attacks(fight, fighter, target) if way.location is None]
    # A game may weigh only the best of many weapons.
    weighed = {way.weapon for way in ways}
    for weapon in fight.system.words(fighter, "attack", "weapon"):
        if weapon not in weighed:
            ways.append(Intent("attack", target.id, weapon=weapon))
    aimed = dict.fromkeys(replace(way, location=location) for way in ways)
    return [way for way in aimed if legality.legal(fight, fighter, way)]


def called_shots(fight: AnyFight, fighter: AnyFighter, ways: list[Intent]) -> list[Intent]:
    """For each location that can be chosen, the first of these ways that can be aimed at it."""
    if "location" not in fight.system.verbs["attack"]:
        return []
    found: list[Intent] = []
    for location in fight.system.words(fighter, "attack", "location"):
        aimed = (replace(way, location=location) for way in ways)
        found += islice((way for way in aimed if legality.legal(fight, fighter, way)), 1)
    return found


def second_targets(fight: AnyFight, fighter: AnyFighter, way: Intent) -> list[Intent]:
    """An attack on two, with each enemy who could be its second target."""
    ways = (replace(way, also=enemy.id) for enemy in fight.enemies_by_distance(fighter))
    return [each for each in ways if legality.legal(fight, fighter, each)]


def attacks_on(fight: AnyFight, fighter: AnyFighter, target: AnyFighter) -> list[Intent]:
    """Every legal way to attack one target: called shots come last, and only without a maneuver."""
    ways = [way for way in fight.system.attacks(fight, fighter, target) if not (way.maneuver and way.location)]
    ways.sort(key=lambda way: way.location is not None)
    return [way for way in dict.fromkeys(ways) if legality.legal(fight, fighter, way)]


def others(fight: AnyFight, fighter: AnyFighter, moves: bool) -> Iterator[Intent]:
    """The legal moves that would lead somewhere, or else every other legal action but attacks."""
    reached = {fighter.position}
    for intent in dict.fromkeys(fight.system.options(fight, fighter)):
        if (intent.verb == "move") != moves:
            continue
        if moves:
            intent = routes.affordable(fight, fighter, intent)
        if intent.distance == 0 or not legality.legal(fight, fighter, intent):
            continue
        if intent.target not in (None, fighter.id) and fight.fighters[intent.target or 0].hidden:
            continue
        if moves:
            end = routes.route_of(fight, fighter, intent).end
            if end in reached:
                continue
            reached.add(end)
            covered = distance.to_spot(fighter, end)
            intent = replace(intent, distance=covered if (intent.distance or 0) > 0 else -covered)
        yield intent


def can_move(fight: AnyFight, fighter: AnyFighter) -> bool:
    if "move" not in fight.system.verbs:
        return False
    if legality.legal(fight, fighter, _STEP_BACK):
        return True
    return bool(fight.encounter.places) and any(others(fight, fighter, moves=True))


def moves_to_places(fight: AnyFight, fighter: AnyFighter) -> list[Intent]:
    """For each place that the fighter can get nearer to, the legal move that gets nearest."""
    found = []
    for place in fight.encounter.places:
        way = routes.approach(fight, fighter, place, fight.system.stride(fight, fighter))
        move = Intent("move", distance=distance.to_spot(fighter, way.end), place=place.name)
        if move.distance and legality.legal(fight, fighter, move):
            found.append(move)
    return found


def evasion(fight: AnyFight, fighter: AnyFighter, target: AnyFighter) -> Intent | None:
    """The legal attempt to get past to that fighter, if there is one. `evading.chance` has its odds."""
    intent = Intent("act", target.id, choice="evade")
    return intent if fight.system.action_for(intent) and legality.legal(fight, fighter, intent) else None


def moves_by(fight: AnyFight, fighter: AnyFighter, mark: AnyFighter | None) -> tuple[int, int]:
    """How far the fighter can close in on the mark (or the nearest enemy), and how far they can back away."""
    if not can_move(fight, fighter):
        return 0, 0
    most, goal = fight.system.stride(fight, fighter), mark or fight.nearest_enemy(fighter)
    closing, away = (routes.route(fight, fighter, length, goal, most).end for length in (most, -most))
    return distance.to_spot(fighter, closing), distance.to_spot(fighter, away)


def urged(fight: AnyFight, fighter: AnyFighter) -> Iterator[Action]:
    """The actions that are the fighter's obvious next step, and legal."""
    for action in fight.system.actions.urging:
        if action.urged(fight, fighter) and next(ways_to(fight, fighter, action), None):
            yield action


def ways_to(fight: AnyFight, fighter: AnyFighter, action: Action) -> Iterator[Intent]:
    """The legal ways to take one action."""
    offered = action.offers(fight, fighter) if action.offers else [action.plain_intent]
    return (intent for intent in offered if legality.legal(fight, fighter, intent))


def pursuit(fight: AnyFight) -> tuple[AnyFighter, Action] | None:
    """Someone in view who could go after an enemy who has just fled, and the action for it."""
    action = fight.system.action_for(Intent("act", choice="pursue"))
    if action is None or not any("fled" in fighter.conditions for fighter in fight.fighters.values()):
        return None
    for fighter in fight.all_standing():
        if not fighter.hidden and next(ways_to(fight, fighter, action), None):
            return fighter, action
    return None


def abilities(fight: AnyFight, fighter: AnyFighter) -> list[Ability]:
    """Those that the fighter could use now. The ones that take effect by themselves come first."""
    return sorted(_usable(fight, fighter), key=lambda ability: not ability.has_effect)


def can_do_harm(fight: AnyFight, fighter: AnyFighter) -> bool:
    """By an attack, or by an ability on the nearest enemy."""
    if can_attack(fight, fighter):
        return True
    enemy = fight.nearest_enemy(fighter) if fighter.abilities else None
    if enemy is None:
        return False
    harmful = (ability for ability in fighter.abilities if uses.harms(fight.system, ability))
    return any(legality.legal(fight, fighter, Intent("use", enemy.id, choice=each.name)) for each in harmful)


def can_use(fight: AnyFight, fighter: AnyFighter) -> bool:
    return any(_usable(fight, fighter))


def _usable(fight: AnyFight, fighter: AnyFighter) -> Iterator[Ability]:
    if "use" in fight.system.verbs:
        for ability in fighter.abilities:
            if legality.legal(fight, fighter, uses.plainest_use(fight, fighter, ability)):
                yield ability


def ability_targets(fight: AnyFight, fighter: AnyFighter, ability: Ability) -> list[AnyFighter]:
    """Those on whom it can be used, the nearest first: enemies before friends if it harms, and else after them."""
    nearest = distance.nearest_first(fighter, [fighter, *_others_in_view(fight, fighter)])
    found = [each for each in nearest if legality.legal(fight, fighter, Intent("use", each.id, choice=ability.name))]
    harms = uses.harms(fight.system, ability)
    return sorted(found, key=lambda each: (each.side == fighter.side) == harms)


def _others_in_view(fight: AnyFight, fighter: AnyFighter) -> list[AnyFighter]:
    return [each for each in access.visible(fight, gm=False) if each is not fighter]


def marks(fight: AnyFight, fighter: AnyFighter) -> list[AnyFighter]:
    """All whom the fighter could attack or move by: standing enemies, the nearest first, and then everyone else."""
    present = [each for each in _others_in_view(fight, fighter) if not fight.gone(each)]
    enemies = {enemy.id for enemy in fight.enemies(fighter)}
    return sorted(distance.nearest_first(fighter, present), key=lambda each: each.id not in enemies)


def repeat(fight: AnyFight, fighter: AnyFighter) -> Intent | None:
    """The fighter's last attack, if it can be made again and its target still stands."""
    last = fighter.last_attack
    if last is None or not legality.legal(fight, fighter, last):
        return None
    target = fight.target(fighter, last.target)
    return last if fight.standing(target) and not target.hidden else None


def can_attack_and_repeat(fight: AnyFight, group: Sequence[AnyFighter]) -> tuple[bool, bool]:
    """Whether any of them can attack, and if so whether any can `repeat`. The second mostly answers both."""
    repeats = False
    for fighter in group:
        last = repeat(fight, fighter)
        if last:
            target, repeats = fight.target(fighter, last.target), True
            if target.side != fighter.side and fight.counts(target):
                return True, True
    attacks = any(can_attack(fight, fighter) for fighter in group)
    return attacks, attacks and repeats


def groups(fighters: list[AnyFighter]) -> list[str]:
    """The sides and `Bandit*` patterns that stand for several of these fighters."""
    return list(group_sizes(fighters))


def group_sizes(fighters: Sequence[AnyFighter]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for fighter in fighters:
        stem = fighter.name.rstrip("0123456789").rstrip()
        if stem and stem != fighter.name:
            counts[f"{stem}*"] += 1
    counts.update(fighter.side for fighter in fighters)
    return {name: count for name, count in counts.items() if count > 1}


def completions(fight: AnyFight, caller: Caller, command: Play, option: str, typed: str, legal: bool) -> list[str]:
    """What autocomplete offers for one option, given those that are filled in. /odds doesn't ask for `legal` ones."""
    try:
        intent = acting.intended(fight, caller, command)
    except Refusal:
        intent = Intent(command.intent.verb)

    def can(fighter: AnyFighter, **filled: object) -> bool:
        if not legal:
            return fight.standing(fighter)
        return completed(fight, fighter, replace(intent, **filled)) is not None

    if option == "fighter":
        able = [fighter for fighter in access.commanded(fight, caller) if can(fighter)]
        return suggestions(typed, [*(groups(able) if legal else ()), *(fighter.name for fighter in able)])
    if option != "choice" and option not in fight.system.verbs.get(intent.verb, ()):
        return []
    actors = _likely_actors(fight, caller, command, intent)
    if option in ("target", "also"):

        def fits(mark: AnyFighter) -> bool:
            filled = {option: mark.id, "targets": ()}
            return any(_worth_naming(fight, actor, mark, intent) and can(actor, **filled) for actor in actors)

        several = intent.verb == "use" or (intent.verb == "attack" and _is_group(fight, caller, command))
        names = _fitting_names(fight, typed, fits, with_groups=several and option == "target")
        if intent.verb not in ("move", "act"):
            return names
        places = suggestions(typed, [place.name for place in fight.encounter.places])
        open_to = [name for name in places if any(can(actor, target=None, place=name) for actor in actors)]
        return [*open_to, *names][:MOST]
    words: list[str] = []
    for actor in actors:
        likely = suggestions(typed, fight.system.words(actor, intent.verb, option))
        words += islice((word for word in likely if can(actor, **{option: word})), MOST)
    if intent.verb == "act" and option == "choice" and any(can(actor, verb="pass") for actor in actors):
        words.append("pass")
    return suggestions(typed, words)


def _is_group(fight: AnyFight, caller: Caller, command: Play) -> bool:
    return command.fighter is not None and len(access.find_commanded(fight, caller, command.fighter)) > 1


def _fitting_names(fight: AnyFight, typed: str, fits: Callable[[AnyFighter], bool], with_groups: bool) -> list[str]:
    by_name = {each.name: each for each in access.visible(fight, gm=False)}
    fitting = list(islice((name for name in suggestions(typed, by_name) if fits(by_name[name])), MOST))
    if not with_groups:
        return fitting
    return [*suggestions(typed, groups([by_name[name] for name in fitting])), *fitting][:MOST]


def _worth_naming(fight: AnyFight, actor: AnyFighter, mark: AnyFighter, intent: Intent) -> bool:
    if intent.verb == "use":
        return not fight.gone(mark)
    if intent.verb in ("move", "act"):
        return mark is not actor
    return mark.side != actor.side and fight.standing(mark)


def _likely_actors(fight: AnyFight, caller: Caller, command: Play, intent: Intent) -> list[AnyFighter]:
    """A few who may be meant, those waited for first, and no two of one kind on one spot."""
    if command.fighter:
        group = access.find_commanded(fight, caller, command.fighter)
    else:
        group = acting.contenders(fight, caller, intent)
    waited = {fighter.id for fighter in legality.waited_for(fight)}
    kinds: dict[object, AnyFighter] = {}
    for fighter in sorted(filter(fight.standing, group), key=lambda fighter: fighter.id not in waited):
        kinds.setdefault((fighter.side, fighter.sheet.name, fighter.position), fighter)
    return list(kinds.values())[:6]
