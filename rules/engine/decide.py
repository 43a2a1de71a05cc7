"""The one function through which a fight changes."""

from collections.abc import Callable
from typing import Any

from rules.core.dice import Dice, read_entered
from rules.core.events import Entry
from rules.core.fight import AnyFight
from rules.core.state import AnyEncounter
from rules.engine import access, commands
from rules.engine.campaign import downtime, lifecycle, places, scenes
from rules.engine.commands import Caller, Command
from rules.engine.fighters import bestiary, checks, conditions, edits, items, roster
from rules.engine.play import acting, autopilot, defending, initiative, orders, queue, rounds
from rules.registry import editable_copy

Handler = Callable[[AnyFight, Caller, Any], None]

# After these, fighters on autopilot play on. The GM's bookkeeping never sets them off.
_PLAY: dict[type[Command], Handler] = {
    commands.Play: acting.play,
    commands.Next: rounds.next_step,
    commands.ResolveAll: rounds.resolve_all,
    commands.TimeOut: rounds.time_out,
    commands.CloseRound: rounds.close_early,
    commands.AnswerAll: defending.answer_by_order,
    commands.AnswerRound: defending.answer_for_round,
}
_BOOKKEEPING: dict[type[Command], Handler] = {
    commands.AddNpc: roster.add_npc,
    commands.Join: roster.join,
    commands.Admit: roster.admit,
    commands.Remove: roster.remove,
    commands.Reveal: roster.reveal,
    commands.GiveOrders: orders.give_orders,
    commands.Bring: scenes.bring,
    commands.Mend: bestiary.mend,
    commands.Queue: queue.add,
    commands.Unqueue: queue.cancel,
    commands.MakeCheck: checks.make,
    commands.AskCheck: checks.ask,
    commands.AnswerCheck: checks.answer,
    commands.ChangePool: edits.change_pool,
    commands.GiveItem: items.give,
    commands.SpendItem: items.spend,
    commands.GiveCondition: conditions.give_condition,
    commands.ClearCondition: conditions.clear_condition,
    commands.SceneCondition: conditions.give_scene,
    commands.ClearScene: conditions.clear_scene,
    commands.SetPlace: places.set_place,
    commands.GiveTurn: initiative.give_turn,
    commands.SetField: edits.set_field,
    commands.SetOption: lifecycle.set_option,
    commands.Surprise: lifecycle.surprise,
    commands.AddGm: lifecycle.add_gm,
    commands.Rest: downtime.rest,
    commands.Restock: downtime.restock,
    commands.End: lifecycle.end,
}


def decide(encounter: AnyEncounter, caller: Caller, command: Command, dice: Dice) -> tuple[AnyEncounter, Entry]:
    """The encounter after the command, and what happened. Raises a Refusal; never changes `encounter`."""
    fight = editable_copy(encounter, dice)
    _enter_dice(fight, caller, command)
    if type(command) in _PLAY:
        _PLAY[type(command)](fight, caller, command)
        autopilot.run(fight)
    else:
        _BOOKKEEPING[type(command)](fight, caller, command)
        fight.end_unsustained()
        fight.follow_new_names(encounter)
        fight.call_off_moot_attacks()
        if fight.encounter.in_round:
            fight.system.overruled(fight, encounter)
            fight.system.advance(fight)
    queue.run(fight)
    fight.shelve_dice()
    if fight.encounter.caught and access.is_gm(fight, caller):
        _tell_of_the_caught(fight, encounter)
    # Hidden fighters leave a decided fight decided until /next, or the tracker would tell of them.
    if fight.encounter.winner and len(_sides_in_view(fight)) > 1:
        fight.encounter.winner = None
    return fight.encounter, tuple(fight.events)


def _tell_of_the_caught(fight: AnyFight, before: AnyEncounter) -> None:
    """Only an answer to a GM can be private to them, so what others did to the hidden has waited for this one."""
    if not fight.events:
        return  # with nothing but secrets, the whole answer would be private
    for key, ability in before.caught.items():
        fighter = fight.fighters.get(key)
        if fighter and fighter.hidden and not fight.encounter.ended:
            fight.did(fighter, "was-caught", thing=ability)
    fight.encounter.caught = {}


def _sides_in_view(fight: AnyFight) -> set[str]:
    return {each.side for each in fight.fighters.values() if fight.counts(each) and not each.hidden}


def _enter_dice(fight: AnyFight, caller: Caller, command: Command) -> None:
    """Hands the fight the rolls that were made at the table, if the caller may enter any."""
    typed = command.dice
    if not (typed and typed.strip()):
        return
    if not (fight.encounter.between_fights and isinstance(command, commands.MakeCheck)):
        access.require_may_enter_dice(fight, caller)
    fight.dice.entered = read_entered(typed)
