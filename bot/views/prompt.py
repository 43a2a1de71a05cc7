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
            Button(f"Admit {each.sheet.name}", ids.make("admit", tickets[each.id], each.id, 1), "success"),
            Button("Turn away", ids.make("admit", tickets[each.id], each.id, 0)),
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
        named = len(fight.encounter.pending) > 1
        buttons = [
            Button(
                defence.label + ("" if defence.chance is None else f" · {percent(defence.chance)}") + whose * named,
                ids.make("defend", record.marks.tickets[pending.id], pending.id, ids.token(defence.intent)),
                "secondary" if defence.intent.verb == "take" else "primary",
            )
            for defence in fight.system.defences(fight, pending)
        ]
        found.append(buttons if len(buttons) <= ROW else [*buttons[:2], *buttons[2 - ROW :]])
    oldest = fight.encounter.pending[0].id
    return [*found, [Button("Resolve all", ids.make("resolve", record.marks.tickets[oldest], oldest))]]


def _turn_rows(fight: AnyFight, record: Record) -> list[Row]:
    def button(label: str, kind: str, *parts: int, main: bool = False) -> Button:
        return Button(label, ids.in_turn(record, kind, *parts), "primary" if main else "secondary")

    encounter, step = fight.encounter, legality.step(fight)
    status = Button("Status", ids.make("status"))
    if not encounter.in_round:
        if encounter.round == 0:
            ready = len({fighter.side for fighter in access.visible(fight, gm=False)}) > 1
            return [
                [Button("Join", ids.make("join"), "success"), *[button("Begin the fight", "skip", main=True)] * ready]
            ]
        return [[status] if encounter.winner else [button("Go on", "skip", main=True), status]]
    if not step.waiting:
        return [[button("Close round", "next", main=True), status]]

    seen = [fighter for fighter in step.waiting if not fighter.hidden]
    if step.choices:
        picks = [button(wording(fight, each), "pick", ids.token(each), main=True) for each in step.choices]
        own, last = in_rows(picks, 4), [status]
    else:
        sample = sorted(seen, key=lambda fighter: fighter.owner is None)[:_SAMPLED]
        offered = [button(label, kind, main=kind == "attack") for label, kind in _offers(fight, sample)]
        own, last = [[*offered, button("More…", "more")]], [button("End turn", "end"), status]
    for_gm = [button(_skip_label(step, seen), "skip")]
    if step.whole_round and len(players := [fighter for fighter in seen if fighter.owner]) == 1 < len(seen):
        for_gm.insert(0, button(f"Skip {players[0].name}", "pass", players[0].id))
    return [*own[:2], [*last, *for_gm]]


def _offers(fight: AnyFight, sample: list[AnyFighter]) -> list[tuple[str, str]]:
    offers = []
    if any(choices.completed(fight, fighter, _ATTACK) for fighter in sample):
        offers.append(("Attack", "attack"))
        if any(choices.repeat(fight, fighter) for fighter in sample):
            offers.append(("Repeat", "repeat"))
    if any(next(choices.others(fight, fighter, moves=True), None) for fighter in sample):
        offers.append(("Move", "move"))
    return offers


def _skip_label(step: Step, seen: list[AnyFighter]) -> str:
    if any(fighter.autopilot for fighter in seen):
        return "Play autopilot"
    if step.whole_round:
        return "Close round"
    if step.choices:
        return "Skip declarations"
    return f"Skip {seen[0].name if len(seen) == 1 else seen[0].side if seen else 'turn'}"
