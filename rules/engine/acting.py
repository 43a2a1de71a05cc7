"""A fighter's action: who takes it, with which dice, alone or as one of a group."""

import random
from collections.abc import Callable

from msgspec.structs import replace

from rules.core.dice import Dice, ImpossibleRoll
from rules.core.events import GROUP_MARK, Modified, Ref
from rules.core.fight import AnyFight, Fight
from rules.core.names import fold
from rules.core.refusal import Refusal, listed
from rules.core.state import ATTACKS, DEFENCES, PASS, AnyFighter, Intent
from rules.engine import access, groups, legality
from rules.engine.commands import Caller, Play


def intended(fight: AnyFight, caller: Caller, command: Play) -> Intent:
    """The command's intent, with its targets matched."""
    intent = command.intent
    if intent.verb == "act" and fold(intent.choice or "") in ("pass", "end turn"):
        intent = PASS
    for option, who in (("target", command.target or intent.target), ("also", command.also or intent.also)):
        if who is not None:
            target = access.find(fight, caller, who)
            if target.hidden:
                raise Refusal(f"{target.name} is hidden, so nobody can single them out. Use /fighter reveal first.")
            intent = replace(intent, **{option: target.id})
    legality.require_usable(fight, intent)
    return intent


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
            refusals[fighter.id] = refusal
        else:
            passed.append(fighter)
    if passed:
        return passed
    likely = [*legality.waited_for(fight), *fight.all_standing(), *group]
    raise next(refusals[fighter.id] for fighter in likely if fighter.id in refusals)


def in_person(group: list[AnyFighter]) -> list[AnyFighter]:
    """Fighters on autopilot are meant only when nobody else could be."""
    return [fighter for fighter in group if not fighter.autopilot] or group


def foremost(fight: AnyFight, group: list[AnyFighter]) -> list[AnyFighter]:
    """A turn's buttons are for those whom it waits for, if there are any."""
    waited = {fighter.id for fighter in legality.step(fight).waiting}
    return [fighter for fighter in group if fighter.id in waited] or group


def only(group: list[AnyFighter]) -> AnyFighter:
    if len(group) > 1:
        raise Refusal(f"That could be {listed((each.name for each in group), 'or')}. Say which with fighter:.")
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

    if len(group) == 1:
        take(fight, group[0], intent)
    else:
        _take_together(fight, group, intent)
    if intent.modifier:
        secret = all(event.secret for event in fight.events)
        fight.events.insert(0, Modified(Ref(caller.name, hidden=secret), intent.modifier))
    if len(group) > 1:
        fight.emit(GROUP_MARK)
    _require_kept_dice_possible(fight)
    fight.shelve_dice()


def take(fight: AnyFight, fighter: AnyFighter, intent: Intent) -> None:
    intent = answering(fight, fighter, intent)
    action = legality.plan(fight, fighter, intent)
    if intent.verb in fight.system.rolled_defences:
        fight.dice.given.reserve_defence()
    action()
    if intent.verb in ATTACKS:
        fighter.last_attack = replace(intent, modifier=0)
    if fight.encounter.in_round:
        fight.system.advance(fight)


def _take_together(fight: AnyFight, group: list[AnyFighter], intent: Intent) -> None:
    """Each in turn, in whatever order the rules allow."""

    def check(fighter: AnyFighter) -> None:
        legality.plan(fight, fighter, answering(fight, fighter, intent))

    able(fight, group, check)
    start, left = len(fight.events), {fighter.id: fighter for fighter in group}
    while True:
        ready = (each for each in left.values() if legality.legal(fight, each, answering(fight, each, intent)))
        fighter = next(ready, None)
        if fighter is None:
            break
        fight.dice.given.share_among(sum(map(fight.standing, left.values())))
        take(fight, left.pop(fighter.id), intent)
    fight.dice.given.share_among(1)
    refusals = {}
    for fighter in left.values():
        try:
            check(fighter)
        except Refusal as refusal:
            refusals[fighter.id] = refusal
    groups.list_unable(fight, refusals, start)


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
                fault, left_at_fault = impossible, len(trial.dice.entered)
        else:
            least_left = min(least_left, 0 if trial.just_asked() else len(trial.dice.entered))
    # An answer that found a use for the roll in question shows it to be sound, even if later ones are left over.
    if fault and least_left > left_at_fault:
        raise fault
