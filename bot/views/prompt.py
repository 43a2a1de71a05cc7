"""What the fight waits for: a line to say so, and the buttons that answer it."""

from collections.abc import Sequence
from typing import Any

from bot.fights.record import Record
from bot.views import ids
from bot.views.message import ROW, ROWS, Button, Row, in_rows
from bot.views.text import percent
from rules.analysis import choices
from rules.core.fight import AnyFight
from rules.core.refusal import listed
from rules.core.state import AnyFighter, Intent, Pending
from rules.core.system import Step
from rules.engine import access, legality

_SAMPLED = 4  # fighters asked about, of all who are waited for: it keeps a battle as quick as a duel
_ATTACK = Intent("attack")


def waiting_line(fight: AnyFight, gm: bool = False) -> str:
    encounter, system = fight.encounter, fight.system
    if encounter.ended:
        return ""
    if not encounter.in_round:
        if encounter.winner:
            return "The GM can add fighters and go on, or close with /encounter end."
        first = "" if encounter.round else "Bring fighters in with /join and /npc add. "
        return f"{first}The GM's /next opens {system.round_name} {encounter.round + 1}."
    waiting = legality.waited_for(fight)
    if not waiting:
        return f"Everyone has had their turn. /next closes the {system.round_name}."
    names = listed((fighter.name for fighter in waiting if gm or not fighter.hidden), most=4)
    if not names:
        return "⏳ Waiting for the GM."
    return f"⏳ Waiting for {names} {'to defend' if encounter.pending else legality.step(fight).task}."


def wording(fight: AnyFight, intent: Intent) -> str:
    """An intent as a button or a menu words it."""
    target = fight.fighters.get(intent.target or 0)
    if intent.verb == "move":
        distance = intent.distance or 0
        return f"{'Close in' if distance > 0 else 'Back away'} {abs(distance)} {fight.system.unit}"
    if intent.verb == "attack":
        shots = f"{intent.shots} shots" if intent.shots and intent.shots > 1 else None
        words = [
            (intent.maneuver or "").replace("-", " "),
            intent.weapon,
            intent.location and f"at the {intent.location}",
            shots,
        ]
        text = ", ".join(filter(None, words)) or "attack"
    else:
        deed = intent.choice or fight.system.verb_names.get(intent.verb, intent.verb)
        text = " ".join(filter(None, (deed.replace("-", " "), intent.weapon, f"→ {target.name}" if target else "")))
    return text[:1].upper() + text[1:]


def rows(fight: AnyFight, record: Record) -> list[Row]:
    encounter, tickets = fight.encounter, record.marks.tickets
    if encounter.ended:
        return []
    # An action's own attacks and requests come by themselves, and any other message repeats those that wait.
    fresh = {key for key, version in tickets.items() if version == record.version} or tickets.keys()
    found: list[Row] = [
        [
            Button(f"Admit {each.sheet.name}", str(ids.Admit(tickets[each.id], each.id, True)), "success"),
            Button("Turn away", str(ids.Admit(tickets[each.id], each.id, False))),
        ]
        for each in encounter.applicants[:2] + encounter.applicants[2:][-1:]
        if each.id in fresh
    ]
    if encounter.pending:
        attacks = [pending for pending in encounter.pending if pending.id in fresh] or list(encounter.pending)
        return [*_defence_rows(fight, record, attacks[: ROWS - 1 - len(found)]), *found]
    return [*found[-2:], *_turn_rows(fight, record)]


def _defence_rows(fight: AnyFight, record: Record, attacks: Sequence[Pending[Any]]) -> list[Row]:
    found: list[Row] = []
    for pending in attacks:
        whose = f" ({fight.fighters[pending.target].name} v {fight.fighters[pending.attacker].name})"
        if len(fight.encounter.pending) == 1:
            whose = ""
        buttons = [
            Button(
                defence.label + ("" if defence.chance is None else f" · {percent(defence.chance)}") + whose,
                str(ids.Defend(record.marks.tickets[pending.id], pending.id, ids.token(defence.intent))),
                "secondary" if defence.intent.verb == "take" else "primary",
            )
            for defence in fight.system.defences(fight, pending)
        ]
        found.append(buttons if len(buttons) <= ROW else [*buttons[:2], *buttons[2 - ROW :]])
    oldest = fight.encounter.pending[0].id
    return [*found, [Button("Resolve all", str(ids.ResolveAll(record.marks.tickets[oldest], oldest)))]]


def _turn_rows(fight: AnyFight, record: Record) -> list[Row]:
    def button(label: str, kind: type[ids.InTurn], *parts: int, main: bool = False) -> Button:
        return Button(label, str(kind(*ids.moment(record), *parts)), "primary" if main else "secondary")

    encounter, step = fight.encounter, legality.step(fight)
    status = Button("Status", str(ids.Status()))
    if not encounter.in_round:
        if encounter.round == 0:
            row = [Button("Join", str(ids.Join()), "success")]
            if len({fighter.side for fighter in access.visible(fight, gm=False)}) > 1:
                row.append(button("Begin the fight", ids.Skip, main=True))
            return [row]
        return [[status] if encounter.winner else [button("Go on", ids.Skip, main=True), status]]
    if not step.waiting:
        return [[button("Close round", ids.Next, main=True), status]]

    seen = [fighter for fighter in step.waiting if not fighter.hidden]
    if step.choices:
        picks = [button(wording(fight, each), ids.Pick, ids.token(each), main=True) for each in step.choices]
        own, last = in_rows(picks, 4), [status]
    else:
        sample = sorted(seen, key=lambda fighter: fighter.owner is None)[:_SAMPLED]
        offered = [button(label, kind, main=kind is ids.Attack) for label, kind in _offers(fight, sample)]
        own, last = [[*offered, button("More…", ids.More)]], [button("End turn", ids.EndTurn), status]
    for_gm = [button(_skip_label(step, seen), ids.Skip)]
    players = [fighter for fighter in seen if fighter.owner]
    if step.whole_round and len(players) == 1 and len(seen) > 1:
        for_gm.insert(0, button(f"Skip {players[0].name}", ids.Pass, players[0].id))
    return [*own[:2], [*last, *for_gm]]


def _offers(fight: AnyFight, sample: list[AnyFighter]) -> list[tuple[str, type[ids.InTurn]]]:
    offers: list[tuple[str, type[ids.InTurn]]] = []
    if any(choices.completed(fight, fighter, _ATTACK) for fighter in sample):
        offers.append(("Attack", ids.Attack))
        if any(choices.repeat(fight, fighter) for fighter in sample):
            offers.append(("Repeat", ids.Repeat))
    if any(next(choices.others(fight, fighter, moves=True), None) for fighter in sample):
        offers.append(("Move", ids.Move))
    return offers


def _skip_label(step: Step, seen: list[AnyFighter]) -> str:
    if any(fighter.autopilot for fighter in seen):
        return "Play autopilot"
    if step.whole_round:
        return "Close round"
    if step.choices:
        return "Skip declarations"
    if not seen:
        return "Skip turn"
    return f"Skip {seen[0].name if len(seen) == 1 else seen[0].side}"
