"""Events in words. An attack is a card with its working; whatever else happens is a line."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from bot.views import working
from bot.views.audience import Audience
from bot.views.text import aside, bold, counted, dotted, figure, indented, plain, signed
from rules.core import events as e
from rules.core.events import AttackResult, Event, Ref
from rules.core.refusal import listed
from rules.engine.edits import OWN_FIELDS

_HEADLINES: dict[AttackResult, str] = {
    "hit": "💥 {who} hits {whom}",
    "miss": "💨 {who} misses {whom}",
    "stopped": "🛡️ {whom} fends off {who}",
    "waiting": "⚔️ {who} attacks {whom}",
}
_PLURALS = {
    "skipped": "{who} are skipped.",
    "timed-out": "Time is up for {who}.",
    "orders": "{who} have new orders: {thing}.",
    "removed": "{who} are taken out of the fight.",
    "revealed": "{who} come out of hiding!",
    "pass": "{who} are done for now.",
}


class Card(Struct):
    attack: e.Attacked
    events: list[Event]
    outcome: AttackResult = "waiting"
    recalled: int = 0  # how many of the events were told before, when the attack began to wait

    def headline(self, strong: bool) -> str:
        name = bold if strong else plain
        return _HEADLINES[self.outcome].format(who=name(_name(self.attack.who)), whom=name(self.attack.whom.name))

    @property
    def manner(self) -> str:
        return f"*{plain(dotted((self.attack.weapon, *self.attack.manner)))}*"


Part = Card | Event


def parts(events: Sequence[Event]) -> list[Part]:
    found: list[Part] = []
    card = None
    for event in events:
        if isinstance(event, e.Recalled) and event.events and isinstance(first := event.events[0], e.Attacked):
            found.append(card := Card(first, list(event.events[1:]), recalled=len(event.events) - 1))
        elif isinstance(event, e.Attacked):
            found.append(card := Card(event, []))
        elif isinstance(event, e.Resolved):
            if card:
                card.outcome, card = event.outcome, None
        else:
            (card.events if card else found).append(event)
    return found


def told(audience: Audience, found: Sequence[Part], brief: bool = False) -> list[str]:
    """A line for each event and a block for each card. A `brief` card leaves out what its figures are made of."""
    lines = []
    for _, group in groupby(found, _likeness):
        first, *alike = group
        if isinstance(first, Card):
            body = indented(card_text(audience, first, brief))
            lines.append(f"{first.headline(strong=True)} · {first.manner}{body}")
        else:
            names = [bold(_name(each.who)) for each in (first, *alike) if not isinstance(each, Card)]
            lines.append(_line(audience, first, listed(names), several=bool(alike)))
    return [line for line in lines if line]


def _likeness(part: Part) -> object:
    """Neighbours that are alike in all but their fighter share a line."""
    if isinstance(part, e.Joined) and not part.figures:
        return part.side, part.pools, part.secret
    if isinstance(part, e.ConditionChanged):
        return part.condition, part.on, part.rounds
    if isinstance(part, e.Did) and part.deed in _PLURALS:
        return part.deed, part.thing
    return object()


def _name(ref: Ref | None) -> str:
    return ref.name if ref else ""


def card_text(audience: Audience, card: Card, brief: bool = False) -> str:
    """The headline has named both fighters, so their rolls and the target's pools go unnamed."""
    attacker, target = _name(card.attack.who), card.attack.whom.name
    lines = []
    for event in card.events:
        name = _name(event.who)
        if isinstance(event, e.RolledUnder | e.Rolled | e.Damaged):
            lines.append(_sum(event, "" if name in ("", attacker, target) else bold(name), below=not brief))
        else:
            lines.append(
                _line(audience, event, "" if isinstance(event, e.PoolChanged) and name == target else bold(name))
            )
    return "\n".join(filter(None, lines))


def _sum(event: e.RolledUnder | e.Rolled | e.Damaged, who: str, below: bool) -> str:
    """The sum's parts go on a line below it, or else beside it where they are worth the room."""
    line, parts = working.of(event)
    if who:
        line = f"{who}: {line.replace('**', '', 2)}"
    if parts and below:
        return f"{line}\n{aside(parts)}"
    # The parts of damage hold its faces and location.
    return f"{line} *({dotted(parts.splitlines())})*" if parts and (who or isinstance(event, e.Damaged)) else line


def _line(audience: Audience, event: Event, who: str, several: bool = False) -> str:
    system, npc = audience.system, bool(event.who and event.who.npc)
    match event:
        case e.RolledUnder() | e.Rolled() | e.Damaged():
            return _sum(event, who if event.who else "", below=False)
        case e.PoolChanged():
            with_bar = not who or event.pool == system.pools[0]
            pool = audience.pool(event.pool, event.current, event.max, npc, with_bar)
            # With figures hidden, the size of a healing would tell how near the maximum is.
            shown = who and (event.change < 0 or (event.change > 0 and not (npc and audience.masked)))
            head = f"{who} ({signed(event.change)})" if shown else who
            return ("\n" if with_bar else " ").join(filter(None, (head, pool)))
        case e.Did():
            phrase = _PLURALS[event.deed] if several else system.phrases.get(event.deed, "{who} {thing}")
            whom, thing = bold(_name(event.whom)), plain(event.thing)
            return phrase.format(who=who, whom=whom, thing=thing, amount=figure(event.amount))
        case e.ConditionChanged(on=True):
            lasting = f", for {counted(event.rounds, system.round_name)}" if event.rounds else ""
            return f"{'❌' if event.condition in system.out else '🔸'} {who}: {plain(event.condition)}{lasting}"
        case e.ConditionChanged():
            return f"{who}: no longer {plain(event.condition)}"
        case e.Moved():
            gap = f" and is {event.gap} {system.unit} from {bold(event.whom.name)}" if event.whom else ""
            return f"👣 {who} {f'moves {event.distance} {system.unit}' if event.distance else 'stays put'}{gap}."
        case e.Modified():
            return f"⚠️ **Modifier {signed(event.amount)}**, entered by {who}"
        case e.Joined():
            return "\n".join(_joined(audience, event, who, several))
        case e.FieldSet(field="owner") if event.value.isdecimal():
            return f"{who} now answers to <@{event.value}>."
        case e.FieldSet():
            masked = npc and audience.masked and event.field not in OWN_FIELDS
            return f"{who}: {plain(event.field)} is {'changed' if masked else f'now {bold(event.value)}'}."
        case e.Unable():
            named = event.reason.startswith(_name(event.who))
            return f"✋ {'' if named else f'{who}: '}{plain(event.reason)}"
        case e.RoundOpened():
            return f"\n__**{round_title(audience, event)}**__"
        case e.Decided(who=None):
            return "🏳️ **A draw:** nobody is left standing."
        case e.Decided():
            return f"🏆 **Winner: {plain(_name(event.who))}**"
    return ""


def round_title(audience: Audience, event: e.RoundOpened) -> str:
    return f"{audience.system.round_name.title()} {event.number}"


def _joined(audience: Audience, event: e.Joined, who: str, several: bool) -> Iterator[str]:
    yield f"{who} join{'' if several else 's'} the fight ({plain(event.side)}{', hidden' if event.secret else ''})."
    npc = bool(event.who and event.who.npc)
    yield dotted(audience.pool(name, current, most, npc, with_bar=False) for name, current, most in event.pools if most)
    for heading, text in event.figures:
        yield f"{bold(heading)}: {plain(text)}"
