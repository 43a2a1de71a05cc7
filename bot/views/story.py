"""Events in words. An attack is a card with its working; whatever else happens is a line."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from bot.views.lens import Lens
from bot.views.text import bold, counted, dotted, figure, plain, rolled, signed, summed
from rules import events as e
from rules.events import Event, Outcome, Ref, total
from rules.refusal import listed

_HEADLINES: dict[Outcome, str] = {
    "hit": "💥 {who} hits {whom}",
    "miss": "💨 {who} misses {whom}",
    "stopped": "🛡️ {whom} stops {who}",
    "waiting": "⚔️ {who} attacks {whom}",
}


class Card(Struct):
    attack: e.Attacked
    events: list[Event]
    outcome: Outcome = "waiting"
    recalled: int = 0  # how many of the events were told before, when the attack began to wait

    def headline(self, strong: bool) -> str:
        name = bold if strong else plain
        return _HEADLINES[self.outcome].format(who=name(_name(self.attack.who)), whom=name(self.attack.whom.name))

    @property
    def manner(self) -> str:
        return plain(dotted((self.attack.weapon, *self.attack.manner)))


def parts(events: Sequence[Event]) -> list[Card | Event]:
    found: list[Card | Event] = []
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


def told(lens: Lens, found: Sequence[Card | Event], brief: bool = False) -> list[str]:
    """A line for each event and a block for each card, which is `brief` when there are many."""
    lines: list[str] = []
    for _, group in groupby(found, _likeness):
        first, *alike = group
        if isinstance(first, Card):
            working = _brief_working(lens, first) if brief else working_of(lens, first)
            lines.append(f"\n{first.headline(True)} · {first.manner}\n{working}".rstrip())
        elif line := _line(
            lens,
            first,
            listed(bold(_name(each.who)) for each in (first, *alike) if not isinstance(each, Card)),
            bool(alike),
        ):
            lines.append(line)
    return lines


def _likeness(part: Card | Event) -> object:
    """Neighbours that are alike in all but their fighter share a line."""
    if isinstance(part, e.Joined) and not part.figures:
        return part.side, part.pools, part.secret
    if isinstance(part, e.ConditionChanged):
        return part.condition, part.on, part.rounds
    if isinstance(part, e.Did) and part.deed in _TOGETHER:
        return part.deed, part.thing
    return object()


_TOGETHER = {
    "skipped": "{who} are skipped.",
    "timed-out": "Time is up for {who}.",
    "orders": "{who} have new orders: {thing}.",
    "removed": "{who} are taken out of the fight.",
    "revealed": "{who} come out of hiding!",
    "pass": "{who} are done for now.",
}


def _name(ref: Ref | None) -> str:
    return ref.name if ref else ""


def working_of(lens: Lens, card: Card) -> str:
    lines = []
    for event in card.events:
        match event:
            case e.RolledUnder():
                whose = _whose(card, event)
                lines += [
                    f"{whose}{_target(event.label, event.terms, whole=True)}",
                    f"{rolled(event.roll)} → {_margin(event)}",
                ]
            case e.Rolled() if event.against and event.terms:
                result = f"**{figure(event.roll.total + total(event.terms))}**"
                lines += [
                    _whose(card, event) + _target(event.label, event.terms, whole=True),
                    _target(event.against_label or "Against", event.against, whole=True),
                    f"{rolled(event.roll)} → {result} against **{figure(total(event.against))}**{_verdict(event)}",
                ]
            case e.Rolled():
                lines.append(_whose(card, event) + _roll(event))
            case _:
                lines.append(_line(lens, event, bold(_name(event.who))))
    return "\n".join(filter(None, lines))


def _whose(card: Card, event: Event) -> str:
    """Within a card, only a third party's roll needs a name."""
    known = ("", _name(card.attack.who), card.attack.whom.name)
    return "" if _name(event.who) in known else f"{bold(_name(event.who))}: "


def _brief_working(lens: Lens, card: Card) -> str:
    rolls, rest = [], []
    for event in card.events:
        match event:
            case e.RolledUnder():
                outcome = plain(event.verdict) or f"margin {figure(event.margin)}"
                rolls.append(f"{_target(event.label, event.terms)} {rolled(event.roll)} {outcome}".replace("**", ""))
            case e.Rolled():
                rolls.append(_roll(event, whole=False).replace("**", ""))
            case _:
                rest.append(_line(lens, event, bold(_name(event.who))))
    return "\n".join(filter(None, [dotted(rolls), *rest]))


def _target(label: str, terms: e.Terms, whole: bool = False) -> str:
    text = f"**{plain(label)} {figure(total(terms))}**"
    made_of = summed(terms) if whole else ""
    return f"{text} = {made_of}" if made_of.strip("0123456789− ") else text


def _margin(event: e.RolledUnder) -> str:
    if event.verdict and event.margin < 0:
        return f"{plain(event.verdict)} (margin {figure(event.margin)})"
    return f"margin **{figure(event.margin)}**{_verdict(event)}"


def _verdict(event: e.Rolled | e.RolledUnder) -> str:
    return f", {plain(event.verdict)}" if event.verdict else ""


def _roll(event: e.Rolled, whole: bool = True) -> str:
    text, added = (
        f"{plain(event.label)} {rolled(event.roll)}",
        summed(event.terms if whole else (("", total(event.terms)),)),
    )
    if added:
        text += f" {'' if added.startswith('−') else '+ '}{added} = **{figure(event.roll.total + total(event.terms))}**"
    if event.against:
        text += f" against {plain(event.against_label)} **{figure(total(event.against))}**".replace("  ", " ")
    return text + _verdict(event)


def _damage(event: e.Damaged) -> str:
    text, compound = rolled(event.roll) if event.roll else "", False
    for operation, label, value in event.working:
        if operation == "=":
            text, compound = (
                f"{text}{' → ' if text else ''}{plain(label)} {figure(value)}".replace("  ", " ").strip(),
                False,
            )
        elif operation == "x":
            if value != 1:
                text, compound = f"{f'({text})' if compound else text} × {figure(value)}", False
        elif value or (label and operation == "-"):
            sign = "−" if (value < 0) != (operation == "-") else "+"
            text, compound = f"{text} {sign} {f'{plain(label)} ' if label else ''}{figure(abs(value))}", True
    where = f" ({plain(', '.join(filter(None, (event.kind, event.location))))})" if event.kind or event.location else ""
    return f"**Damage {event.total}**{where} = {text}"


def _line(lens: Lens, event: Event, who: str, several: bool = False) -> str:
    system, npc = lens.system, bool(event.who and event.who.npc)
    match event:
        case e.PoolChanged():
            # With figures hidden, the size of a healing would tell how near the maximum is.
            shown = event.change < 0 or (event.change and not (npc and lens.masked))
            change = f" ({signed(event.change)})" if shown else ""
            return f"{who} {lens.pool(event.pool, event.current, event.max, npc)}{change}"
        case e.Damaged():
            return _damage(event)
        case e.Did():
            phrase = _TOGETHER[event.deed] if several else system.phrases.get(event.deed, "{who} {thing}")
            return phrase.format(
                who=who, whom=bold(_name(event.whom)), thing=plain(event.thing), amount=figure(event.amount)
            )
        case e.RolledUnder():
            return f"{who}: {_target(event.label, event.terms, whole=True)} {rolled(event.roll)} → {_margin(event)}"
        case e.Rolled():
            return f"{who}: {_roll(event)}" if event.who else _roll(event)
        case e.ConditionChanged():
            lasting = f", for {counted(event.rounds, system.round_name)}" if event.rounds else ""
            sign = "💀" if event.condition in system.out else "🔸"
            return (
                f"{sign} {who}: {bold(event.condition)}{lasting}"
                if event.on
                else f"{who}: no longer {plain(event.condition)}"
            )
        case e.Moved():
            gap = f", {event.gap} {system.unit} from {bold(event.whom.name)}" if event.whom else ""
            return f"👣 {who} {f'moves {event.distance} {system.unit}' if event.distance else 'stays put'}{gap}."
        case e.Modified():
            return f"⚠️ **Modifier {signed(event.amount)}**, entered by {who}"
        case e.Joined():
            return "\n".join(_joined(lens, event, who, several))
        case e.FieldSet():
            if event.field == "owner" and event.value.isdecimal():
                return f"{who} now answers to <@{event.value}>."
            masked = npc and lens.masked and event.field not in ("name", "side", "position", "owner")
            return f"{who}: {plain(event.field)} is {'changed' if masked else f'now {bold(event.value)}'}."
        case e.Unable():
            return f"✋ {who} can't: {plain(event.reason)}"
        case e.RoundOpened():
            return f"\n**{system.round_name.title()} {event.number}**"
        case e.Decided():
            return (
                f"\n🏆 **Winner: {plain(event.who.name)}**" if event.who else "\n🏳️ **A draw:** nobody is left standing."
            )
    return ""


def _joined(lens: Lens, event: e.Joined, who: str, several: bool) -> Iterator[str]:
    hidden = " (hidden)" if event.secret else ""
    yield f"{who} join{'' if several else 's'} {plain(event.side)}{hidden}."
    npc = bool(event.who and event.who.npc)
    yield dotted(lens.pool(name, current, most, npc, with_bar=False) for name, current, most in event.pools if most)
    for heading, text in event.figures:
        yield f"{bold(heading)}: {plain(text)}"
