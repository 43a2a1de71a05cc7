"""What a fighter can do now, for buttons, menus and autocomplete. Each candidate is put to `legality`."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import asdict, replace

from rules.core.fight import AnyFight
from rules.core.names import suggestions
from rules.core.refusal import Refusal
from rules.core.state import ATTACKS, AnyFighter, Intent
from rules.engine import access, acting, legality
from rules.engine.commands import Caller, Play

MOST = 25  # what one menu holds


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
    for enemy in fight.enemies_by_distance(fighter)[:MOST]:
        way = completed(fight, fighter, Intent("attack", enemy.id))
        if way:
            found.append(way)
    return found


def attacks_on(fight: AnyFight, fighter: AnyFighter, target: AnyFighter) -> list[Intent]:
    """Every legal way to attack one target: called shots come last, and only without a maneuver."""
    ways = [way for way in fight.system.attacks(fight, fighter, target) if not (way.maneuver and way.location)]
    ways.sort(key=lambda way: way.location is not None)
    return [way for way in dict.fromkeys(ways) if legality.legal(fight, fighter, way)]


def others(fight: AnyFight, fighter: AnyFighter, moves: bool) -> Iterator[Intent]:
    """The legal moves that would lead somewhere, or else every other legal action but attacks."""
    reached = {fighter.position}
    for intent in dict.fromkeys(fight.system.options(fight, fighter)):
        if (intent.verb == "move") != moves or not legality.legal(fight, fighter, intent):
            continue
        if intent.target is not None and fight.fighters[intent.target].hidden:
            continue
        if moves:
            end = fight.destination(fighter, intent.distance or 0, fight.heading(fighter, intent.target))
            if end in reached:
                continue
            reached.add(end)
            if (intent.distance or 0) > 0:
                intent = replace(intent, distance=abs(end - fighter.position))
        yield intent


def repeat(fight: AnyFight, fighter: AnyFighter) -> Intent | None:
    """The fighter's last attack, if it can be made again and its target still stands."""
    last = fighter.last_attack
    if last is None or not legality.legal(fight, fighter, last):
        return None
    target = fight.target(fighter, last.target)
    return last if fight.standing(target) and not target.hidden else None


def groups(fighters: list[AnyFighter]) -> list[str]:
    """The sides and `Bandit*` patterns that stand for several of these fighters."""
    counts: Counter[str] = Counter()
    for fighter in fighters:
        stem = fighter.name.rstrip("0123456789").rstrip()
        if stem and stem != fighter.name:
            counts[f"{stem}*"] += 1
    counts.update(fighter.side for fighter in fighters)
    return [name for name, count in counts.items() if count > 1]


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
        by_name = {each.name: each for each in access.visible(fight, gm=False)}
        marks = (by_name[name] for name in suggestions(typed, by_name))
        fits = (
            mark.name
            for mark in marks
            if any(_worth_naming(fight, actor, mark, intent) and can(actor, **{option: mark.id}) for actor in actors)
        )
        return list(islice(fits, MOST))
    words = [
        word
        for actor in actors
        for word in suggestions(typed, fight.system.words(actor, intent.verb, option))
        if can(actor, **{option: word})
    ]
    if intent.verb == "act" and option == "choice" and any(can(actor, verb="pass") for actor in actors):
        words.append("pass")
    return suggestions(typed, words)


def _worth_naming(fight: AnyFight, actor: AnyFighter, mark: AnyFighter, intent: Intent) -> bool:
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
