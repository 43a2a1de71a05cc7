"""A fighter's action: who takes it, with which dice, alone or as one of a group."""

import random
from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from rules.core import limits
from rules.core.dice import Dice, ImpossibleRoll
from rules.core.events import GROUP_MARK, Did, Event, Modified, Ref
from rules.core.fight import AnyFight, Fight
from rules.core.names import candidates, fold, match, tidy
from rules.core.refusal import Refusal
from rules.core.state import ATTACKS, DEFENCES, PASS, AnyFighter, Intent
from rules.core.words import N_, listed, verbatim
from rules.engine import access, legality
from rules.engine.commands import Caller, Play
from rules.engine.fighters import groups


def intended(fight: AnyFight, caller: Caller, command: Play) -> Intent:
    """The command's intent, with its targets matched."""
    intent = command.intent
    if intent.verb == "act" and fold(intent.choice or "") in ("pass", "end turn"):
        intent = PASS
    place = _named_place(fight, caller, command.target) if command.target and intent.verb in ("move", "act") else None
    if place:
        intent = replace(intent, place=place)
    elif command.target:
        marks = _named_targets(fight, caller, command.target, intent.verb)
        several = tuple(mark.id for mark in marks) if len(marks) > 1 else ()
        intent = replace(intent, target=marks[0].id, targets=several)
    if command.also:
        intent = replace(intent, also=access.find(fight, caller, command.also).id)
    for key in filter(None, (intent.target, intent.also, *intent.targets)):
        mark = fight.fighters.get(key)
        if mark is None or (mark.hidden and key != command.fighter):
            name = access.find(fight, caller, key).name
            raise Refusal("{name} is hidden, so nobody can single them out. Use /fighter reveal first.", name=name)
    legality.require_usable(fight, intent)
    return intent


def _named_place(fight: AnyFight, caller: Caller, typed: str) -> str | None:
    """The place that is meant, unless a fighter's name fits better, or is the very same."""
    places = [place.name for place in fight.encounter.places]
    if not places:
        return None
    fighters = [each.name for each in access.visible(fight, access.is_gm(fight, caller))]
    if typed not in places and any(fold(name) == fold(typed) for name in fighters):
        return None
    if candidates(typed, fighters) and not candidates(typed, places):
        return None
    name = match(typed, [*fighters, *places], N_("fighter or place"), own=fighters)
    return None if name in fighters else name


def _named_targets(fight: AnyFight, caller: Caller, typed: str, verb: str) -> list[AnyFighter]:
    """Attacks and abilities take a group, of whom only those in view and within the fight are meant."""
    if verb not in ATTACKS and verb != "use":
        return [access.find(fight, caller, typed)]
    group = access.find_group(fight, caller, typed)
    present = [each for each in group if not each.hidden and not fight.gone(each)]
    if verb in ATTACKS:
        present = [each for each in present if fight.standing(each)] or present
    return present or group[:1]


def answering(fight: AnyFight, fighter: AnyFighter, intent: Intent) -> Intent:
    """A defence answers the oldest attack that waits on the fighter, unless its button names one."""
    if intent.verb in DEFENCES and intent.answers is None:
        for pending in fight.encounter.pending:
            if pending.target == fighter.id:
                return replace(intent, answers=pending.id)
    return intent


def contenders(fight: AnyFight, caller: Caller, intent: Intent) -> list[AnyFighter]:
    """Those of whom one may be meant when the command names no fighter."""
    if intent.verb in DEFENCES and fight.encounter.pending:
        attacked = {pending.target for pending in fight.encounter.pending}
        for group in (access.owned(fight, caller), access.commanded(fight, caller)):
            defenders = [fighter for fighter in group if fighter.id in attacked]
            if defenders:
                return defenders
    mine = access.owned(fight, caller)
    if intent.verb in ATTACKS and intent.target is not None:
        # Friendly fire takes a named fighter, unless there is nobody else whom the caller could mean.
        side = fight.fighters[intent.target].side
        for group in (mine, access.commanded(fight, caller)):
            foes = [fighter for fighter in group if fighter.side != side]
            if foes:
                return foes
    return mine or access.require_fighters(fight, caller)


def able(fight: AnyFight, group: list[AnyFighter], check: Callable[[AnyFighter], object]) -> list[AnyFighter]:
    """Those who pass the check. If none does, raises the refusal of the one most likely meant."""
    passed, refusals = [], {}
    for fighter in group:
        try:
            check(fighter)
        except Refusal as refusal:
            refusals[fighter.id] = refusal.detached()
        else:
            passed.append(fighter)
    if passed:
        return passed
    likely = [*legality.waited_for(fight), *fight.all_standing(), *group]
    raise next(refusals[fighter.id] for fighter in likely if fighter.id in refusals).detached()


def in_person(group: list[AnyFighter]) -> list[AnyFighter]:
    """Fighters on autopilot are meant only when nobody else could be."""
    return [fighter for fighter in group if not fighter.autopilot] or group


def foremost(fight: AnyFight, group: list[AnyFighter]) -> list[AnyFighter]:
    """A turn's buttons are for those whom it waits for, if there are any."""
    waited = {fighter.id for fighter in legality.step(fight).waiting}
    return [fighter for fighter in group if fighter.id in waited] or group


def only(group: list[AnyFighter]) -> AnyFighter:
    if len(group) > 1:
        raise Refusal(
            "That could be {names}. Say which with fighter:.", names=listed((each.name for each in group), "or")
        )
    return group[0]


def play(fight: AnyFight, caller: Caller, command: Play) -> None:
    intent = intended(fight, caller, command)
    if intent.modifier and fight.setting("entered-modifiers") == "gm" and not access.is_gm(fight, caller):
        raise Refusal("In this fight only a GM may enter a modifier (entered-modifiers is gm). Leave it out.")

    if intent.answers is not None:
        pending = fight.pending(intent.answers)
        if pending is None:
            raise Refusal("That attack has been answered already.")
        group = access.find_commanded(fight, caller, pending.target)
    elif command.fighter is not None:
        group = access.find_commanded(fight, caller, command.fighter)
    else:
        group = contenders(fight, caller, intent)
        group = able(fight, group, lambda each: legality.plan(fight, each, answering(fight, each, intent)))
        group = in_person(foremost(fight, group)) if command.together else [only(in_person(group))]

    say = checked_narration(command.say)
    if len(group) == 1:
        _require_one_target(fight, intent)
        take(fight, group[0], intent)
        actors = group
    else:
        actors = _take_together(fight, group, intent)
    introduce(fight, caller, actors, say)
    if intent.modifier:
        secret = all(event.secret for event in fight.events)
        fight.encounter.mention(caller.id)
        fight.events.insert(0, Modified(Ref(caller.name, hidden=secret), intent.modifier))
    if len(group) > 1:
        fight.emit(GROUP_MARK)
    _require_kept_dice_possible(fight)
    fight.shelve_dice()


def checked_narration(typed: str | None) -> str:
    say = tidy((typed or "")[:6000])
    if len(say) > limits.SAY:
        raise Refusal(
            "say has at most {most} characters, and that is {count}. Shorten it.", most=limits.SAY, count=len(say)
        )
    return say


def _require_one_target(fight: AnyFight, intent: Intent) -> None:
    if intent.targets and intent.verb in ATTACKS:
        names = listed((fight.fighters[key].name for key in intent.targets), "or")
        raise Refusal(
            "One fighter attacks one target. Name {names}, or give a group as fighter: to spread over them.",
            names=names,
        )


def introduce(fight: AnyFight, caller: Caller, actors: list[AnyFighter], say: str = "") -> None:
    """Put first that the GM acted for a player, and the narration."""
    opening: list[Event] = []
    for fighter in actors:
        if fighter.owner not in (None, caller.id):
            opening.append(Did(Ref(caller.name), "acted-for", fight.ref(fighter)))
    if say:
        speaker = min(actors, key=lambda fighter: fighter.hidden)
        opening.append(Did(fight.ref(speaker), "says", thing=verbatim(say)))
    if opening:
        fight.encounter.mention(caller.id)
    fight.events[:0] = opening


def take(fight: AnyFight, fighter: AnyFighter, intent: Intent) -> None:
    intent = answering(fight, fighter, intent)
    action = legality.plan(fight, fighter, intent)
    if intent.verb in fight.system.rolled_defences:
        fight.dice.given.reserve_defence()
    action()
    if intent.verb in ATTACKS:
        fighter.last_attack = replace(intent, modifier=0)
        fighter.marks, fighter.marked_in = tuple(filter(None, (intent.target, intent.also))), fight.encounter.round
    if fight.encounter.in_round:
        fight.system.advance(fight)


def _take_together(fight: AnyFight, group: list[AnyFighter], intent: Intent) -> list[AnyFighter]:
    """Each in turn, in whatever order the rules allow. Returns those who could."""
    # A waiting defence or the order of turns can split a group's attack over several commands.
    blows: Counter[int | None] = Counter()
    blows.update(fight.attacks_by(group))

    def own_intent(fighter: AnyFighter) -> Intent:
        """The fighter's part, if it is legal. Of several targets, they attack the least attacked whom they can."""
        ways = [answering(fight, fighter, intent)]
        if intent.targets and intent.verb in ATTACKS:
            marks = sorted(intent.targets, key=lambda key: (not fight.standing(fight.fighters[key]), blows[key]))
            ways = [replace(intent, target=key, targets=()) for key in marks]
        way = next((way for way in ways[:-1] if legality.legal(fight, fighter, way)), None)
        if way is None:
            way = ways[-1]
            legality.plan(fight, fighter, way)
        return way

    able(fight, group, own_intent)
    start, actors = len(fight.events), []
    left, attacked = list(group), {pending.target for pending in fight.encounter.pending}
    while True:
        refusals: dict[int, Refusal] = {}
        for fighter in left:
            try:
                way = own_intent(fighter)
                break
            except Refusal as refusal:
                refusals[fighter.id] = refusal.detached()
        else:
            break
        fight.dice.given.share_among(sum(map(fight.standing, left)))
        left = [each for each in left if each is not fighter]
        blows[way.target] += 1
        take(fight, fighter, way)
        actors.append(fighter)
    fight.dice.given.share_among(1)
    if intent.verb in DEFENCES and attacked:
        # An answer to waiting attacks concerns only those whom they wait on.
        left = [each for each in left if each.id in attacked]
    groups.list_unable(fight, {each.id: refusals[each.id] for each in left}, start)
    return actors


def _require_kept_dice_possible(fight: AnyFight) -> None:
    """Refuse now, while their author can mend them, rolls that no answer to the waiting attack could use."""
    pending = fight.just_asked()
    if not (pending and fight.dice.entered):
        return
    fault = None
    left_at_fault = least_left = len(fight.dice.entered)
    for defence in fight.system.defences(fight, pending):
        trial = Fight(fight.system, fight.encounter.copy(), Dice(random.Random(0)))
        trial.dice.entered = fight.dice.entered
        try:
            fight.system.plan(trial, trial.fighters[pending.target], defence.intent)()
        except ImpossibleRoll as impossible:
            if len(trial.dice.entered) <= left_at_fault:
                fault, left_at_fault = impossible.detached(), len(trial.dice.entered)
        else:
            least_left = min(least_left, 0 if trial.just_asked() else len(trial.dice.entered))
    # An answer that found a use for the roll in question shows it to be sound, even if later ones are left over.
    if fault and least_left > left_at_fault:
        raise fault.detached()
