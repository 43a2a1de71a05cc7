"""What the fight waits for: a line to say so, and the buttons that answer it."""

from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec.structs import replace

from bot.fights.record import Record
from bot.views.campaign import setup
from bot.views.kit import ids, screen
from bot.views.kit.buttons import Buttons, unfolded
from bot.views.kit.labels import capitalised, label, wording
from bot.views.kit.message import Button, Row
from bot.views.kit.text import names
from bot.views.play import defence_prompt, skipping
from rules.analysis import choices, tapping
from rules.core.actions import Action
from rules.core.state import AnyFighter
from rules.core.system import Step
from rules.core.words import N_, Text, Words, joined, listed, msg, msgn, tr, trc, vocab, worded
from rules.engine.play import rounds
from rules.engine.secrets import Known
from rules.sheets import bestiary

_KEPT = ("admit", "skip", "next", "end", "move", "more")  # the kinds of button that are folded last
_SAMPLED = 8  # fighters asked about, of all who are waited for: it keeps a battle as quick as a duel
_EXPLAINED = 2  # fighters whose reason for not attacking is given
_MERGED = 16  # fighters; of more, the waiting line just lists the first


class Status(ids.Id, frozen=True, tag="status"):
    pass


class Join(ids.Id, frozen=True, tag="join"):
    pass


class Admit(ids.Ticketed, frozen=True, tag="admit"):
    welcome: bool


class Attack(ids.ForFighter, frozen=True, tag="attack"):
    pass


class Repeat(ids.ForFighter, frozen=True, tag="repeat"):
    pass


class Move(ids.ForFighter, frozen=True, tag="move"):
    pass


class Use(ids.ForFighter, frozen=True, tag="use"):
    pass


class More(ids.ForFighter, frozen=True, tag="more"):
    pass


class EndTurn(ids.ForFighter, frozen=True, tag="end"):
    pass


class Pick(ids.InTurn, frozen=True, tag="pick"):
    """One of the choices that the step asks for, such as a tactic. `fighter` is as in ForFighter."""

    choice: int  # a token
    fighter: int | None = None


class Urged(ids.InTurn, frozen=True, tag="urged"):
    """The obvious next step, such as getting up. `fighter` is as in ForFighter."""

    action: str
    fighter: int | None = None


def waiting_line(fight: Known) -> Text:
    """For a message that has no buttons, so it names the commands that move the fight on."""
    encounter, word = fight.encounter, vocab(fight.system.round_name)
    if encounter.ended:
        return joined(())
    if encounter.pending and encounter.in_round:
        return _waiting_for(fight.waited_for(), N_("to defend"))
    if encounter.in_round and (fight.step.waiting or fight.waits_for_gm):
        return _turn_line(fight)
    if encounter.in_round:
        return joined((_turn_line(fight), msg("/next closes the {round}.", round=word)), " ")
    if fight.decided:
        return msg("The GM can add fighters and go on, or close with /encounter end.")
    opens = msg("The GM's /next opens {round} {number}.", round=word, number=encounter.round + 1)
    if encounter.round:
        return opens
    return joined((msg("Bring fighters in with /join and /npc add."), opens), " ")


def _turn_line(fight: Known) -> Text:
    step = fight.step
    if step.waiting or fight.waits_for_gm:
        return _waiting_for(step.waiting, step.task)
    holding = [fighter.name for fighter in step.holding]
    if holding:
        return msgn(
            "{fighters} may still take a held turn.",
            "{fighters} may still take a held turn.",
            len(holding),
            fighters=listed(holding, most=2),
        )
    return msg("Everyone has had their turn.")


def _waiting_for(fighters: Sequence[AnyFighter], task: Words) -> Text:
    known = [fighter.name for fighter in fighters]
    if not known:
        return msg("⏳ Waiting for the GM.")
    who = names(known, most=3) if len(known) <= _MERGED else listed(known, most=3)
    return msg("⏳ Waiting for {fighters} {task}.", fighters=who, task=vocab(task))


def asked(fight: Known, record: Record, extra: Sequence[Button] = ()) -> tuple[Text, list[Row]]:
    """The question that ends a message, and the rows that answer it. `extra` are the message's own buttons."""
    fight = fight.public
    encounter = fight.encounter
    if encounter.ended:
        return joined(()), screen.wrapped(extra)
    extra = [*_applicants(fight, record), *extra]
    if encounter.pending:
        return defence_prompt.asked(fight, record, extra)
    if encounter.in_round:
        return _turn_question(fight, record), _turn_buttons(fight, record, extra)
    if encounter.round == 0:
        return joined(()), _with_spares([_setup_buttons(fight, record)], extra)
    groups = [_decided_buttons(fight, record), [_more(record), _status()]]
    return joined(()), _with_spares(groups, extra)


def rows(fight: Known, record: Record) -> list[Row]:
    return asked(fight, record)[1]


def _turn_question(fight: Known, record: Record) -> Text:
    """The waiting line. When a turn opens, it also says why someone who is waited for can't attack."""
    step = fight.step
    lines = [_turn_line(fight)]
    if step.choices or not (step.waiting or fight.waits_for_gm):
        return lines[0]
    if not rounds.opposed(fight.whole):
        skipped = [fighter.name for fighter in tapping.onward(fight.whole, step).skipped]
        if skipped:
            word = vocab(fight.system.round_name)
            lines.append(
                msg("No enemy is in sight. Closing the {round} skips {fighters}.", round=word, fighters=names(skipped))
            )
    elif record.turn_state.opened == record.version:
        # In a crowd of NPCs the GM is told on asking, under More….
        told = (each for each in step.waiting if each.owner or len(step.waiting) == 1)
        unable = (each for each in _by_hand(told)[:_SAMPLED] if not choices.can_do_harm(fight.whole, each))
        lines += [_why_no_attack(fight, fighter) for fighter in islice(unable, _EXPLAINED)]
    return joined(lines, " ")


def _why_no_attack(fight: Known, fighter: AnyFighter) -> Text:
    """The rules' refusal would tell them to type /move, above a button that does it."""
    enemy = fight.nearest_enemy(fighter)
    if enemy is None or fight.gap(fighter, enemy) <= fight.system.reach or any(choices.urged(fight.whole, fighter)):
        return vocab(choices.why_no_attack(fight.whole, fighter))
    gap, unit = fight.gap(fighter, enemy), vocab(fight.system.unit)
    return msg(
        "{fighter} can't reach {target}, {gap} {unit} away.",
        fighter=fighter.name,
        target=enemy.name,
        gap=gap,
        unit=unit,
    )


def _by_hand(fighters: Iterable[AnyFighter]) -> list[AnyFighter]:
    return [fighter for fighter in fighters if not fighter.autopilot]


def _with_spares(groups: list[list[Button]], extra: Sequence[Button], folded: Sequence[Button] = ()) -> list[Row]:
    """Any button may give way but those that are highlighted or move the fight on: the common ones first."""
    groups = [*groups[:-1], [*groups[-1], *extra]]
    if not folded and (rows := unfolded(groups)):
        return rows
    buttons = [button for group in groups for button in group]
    spare = [button for button in reversed(buttons) if button.style == "secondary"]
    spare.sort(key=lambda button: button.id.partition(":")[0] in _KEPT)
    spare += [button for button in reversed(buttons) if button.style != "secondary"]
    return Buttons(groups, spare, folded, tr("Another choice…") if folded else tr("Other buttons…")).rows()


def _applicants(fight: Known, record: Record) -> list[Button]:
    """A request that has just been made comes first. The rest come into view as those before them are answered."""
    tickets = record.turn_state.tickets
    waiting = sorted(fight.encounter.applicants, key=lambda each: tickets[each.id] != record.version)
    found = []
    for each in waiting[:2]:
        ticket, name = (tickets[each.id], each.id), bestiary.name_of(fight.system, each.sheet)
        found.append(Button(label(tr("Admit {fighter}", fighter=name)), str(Admit(*ticket, True)), "success"))
        found.append(Button(label(tr("Turn away {fighter}", fighter=name)), str(Admit(*ticket, False))))
    return found


def _status() -> Button:
    return Button(tr("Status"), str(Status()))


def _more(record: Record) -> Button:
    return Button(tr("More…"), str(More(*ids.moment(record))))


def _setup_buttons(fight: Known, record: Record) -> list[Button]:
    sides = {fighter.side for fighter in fight.fighters.values()}
    join = Button(tr("Join"), str(Join()), "secondary" if len(sides) > 1 else "primary")
    buttons = [join, *setup.setup_buttons(fight, record)]
    # One side is enough: the other may be hidden, and the button must not tell.
    if sides:
        begin = str(skipping.Skip(*ids.moment(record)))
        buttons += [Button(tr("Begin the fight"), begin, "primary" if len(sides) > 1 else "secondary"), _more(record)]
    return buttons


def _decided_buttons(fight: Known, record: Record) -> list[Button]:
    buttons = _pursuit(fight, record)
    if fight.decided:
        return buttons + setup.after_buttons(fight, record)
    return [*buttons, Button(tr("Go on"), str(skipping.Skip(*ids.moment(record))), "primary")]


def _turn_buttons(fight: Known, record: Record, extra: Sequence[Button]) -> list[Row]:
    step = fight.step
    by_hand = _by_hand(step.waiting)
    folded: list[Button] = []
    if step.choices and (by_hand or not step.waiting):
        own, folded = _picks(fight, record, step, by_hand)
    else:
        own = offers(fight, record, by_hand)
    shown = {button.id for button in own}
    own += [button for button in _out_of_turn(fight, record, step) if button.id not in shown]

    last = skipping.buttons(fight, record)
    if not step.choices and (by_hand or fight.waits_for_gm):
        last.insert(0, Button(tr("End turn"), str(EndTurn(*ids.moment(record)))))
    common = [_status()]
    if record.turn_state.opened == record.version:
        common.append(Button(tr("Join"), str(Join())))
    if not own:
        return _with_spares([[*last, _more(record), *common]], extra)
    return _with_spares([[*own, _more(record)], [*last, *common]], extra, folded)


def _out_of_turn(fight: Known, record: Record, step: Step) -> list[Button]:
    buttons = _pursuit(fight, record)
    for fighter in step.holding[:2]:
        held = More(*ids.moment(record), fighter.id)
        buttons.append(Button(label(tr("Held turn"), name=fighter.name), str(held), "primary"))
    return buttons


def _picks(fight: Known, record: Record, step: Step, asked: Sequence[AnyFighter]) -> tuple[list[Button], list[Button]]:
    """A button for the first choice that costs nothing, and the others for the menu, each with what decides it."""
    buttons = []
    for choice in step.choices:
        about = worded(fight.system.cost(fight.whole, asked[0], choice)) if asked else ""
        buttons.append(Button(wording(fight, choice), str(Pick(*ids.moment(record), ids.token(choice))), about=about))
    likeliest = next((button for button in buttons if not button.about), buttons[0])
    buttons.remove(likeliest)
    return [replace(likeliest, label=label(likeliest.label, likeliest.about), style="primary")], buttons


def _sample(group: Sequence[AnyFighter]) -> list[AnyFighter]:
    """The players' fighters, and then the first NPCs, but for those who are just like the one before."""
    sample = [fighter for fighter in group if fighter.owner]
    before = None
    for each in group[: 2 * _SAMPLED]:
        kind = (each.sheet.name, each.position, each.conditions, each.stance, each.last_attack)
        if kind != before and not each.owner:
            sample.append(each)
        before = kind
    return sample[:_SAMPLED]


def offers(fight: Known, record: Record, group: Sequence[AnyFighter], fighter: int | None = None) -> list[Button]:
    """The buttons for what any of a group can do. They are shared, unless they are for one `fighter`."""
    now, sample, buttons = ids.moment(record), _sample(group), []
    attacks, repeats = choices.can_attack_and_repeat(fight.whole, sample)
    # In a crowd, someone who was not asked about may have an attack.
    if attacks or len(group) > 2 * _SAMPLED or len(sample) == _SAMPLED:
        buttons.append(Button(trc("button", "Attack"), str(Attack(*now, fighter)), "primary"))
    if repeats:
        buttons.append(Button(_repeat_label(fight, group), str(Repeat(*now, fighter))))
    urged: dict[str, Button] = {}
    for each in sample:
        for action in choices.urged(fight.whole, each):
            urged.setdefault(action.name, _urged_button(fight, record, each, action, fighter))
    buttons += urged.values()
    if any(choices.can_move(fight.whole, each) for each in sample):
        move = str(Move(*now, fighter))
        buttons.append(Button(trc("button", "Move"), move, "secondary" if attacks or urged else "primary"))
    if any(each.abilities and choices.can_use(fight.whole, each) for each in sample):
        buttons.append(Button(tr("Use…"), str(Use(*now, fighter))))
    return buttons


def _repeat_label(fight: Known, group: Sequence[AnyFighter]) -> str:
    attack = group[0].last_attack
    if len(group) > 1 or attack is None:
        return tr("Repeat")
    target = fight.target(group[0], attack.target)
    return label(tr("Repeat on {target}", target=target.name), vocab(fight.system.cost(fight.whole, group[0], attack)))


def _urged_button(fight: Known, record: Record, example: AnyFighter, action: Action, fighter: int | None) -> Button:
    cost = fight.system.cost(fight.whole, example, next(choices.ways_to(fight.whole, example, action)))
    text = label(capitalised(worded(action.label or action.name)), vocab(cost))
    return Button(text, str(Urged(*ids.moment(record), action.name, fighter)), "primary")


def _pursuit(fight: Known, record: Record) -> list[Button]:
    """A chase is made out of turn, so anyone who stands may have one."""
    found = choices.pursuit(fight.whole)
    return [_urged_button(fight, record, *found, None)] if found else []
