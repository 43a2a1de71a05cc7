"""Events at a glance: a line for each blow, one line for like deeds, and the order of play for its rolls."""

from collections.abc import Hashable, Sequence
from enum import IntEnum

from msgspec.structs import replace

from bot.views.kit import screen
from bot.views.kit.audience import Audience, pool_name
from bot.views.kit.text import bold, figure, headed, names, numbered, plain, runs, shown, signed
from bot.views.narration import story, working
from bot.views.narration.cards import Card, Initiative, Part, loose, name_of
from rules.core import events as e
from rules.core.events import Event, total
from rules.core.words import tr, trn, vocab, worded

SIGNS = {"hit": "💥", "harmless": "🛡️", "miss": "💨", "stopped": "🛡️", "waiting": "⚔️"}
MOST_REASONS = 3  # that are given for those of a group who can't
MOST_WITH_FIGURES = 4  # in an order of play; a longer one has names alone


class Brevity(IntEnum):
    BRIEF = 1
    SHORT = 2  # a blow takes one line of a phone, with its fall but without margins; moves have no lengths
    TIGHT = 3  # and without lesser conditions or other rolls; blows that did nothing share a line
    TALLY = 4  # for more blows than fit: they are counted for each kind of attacker


def told(audience: Audience, found: Sequence[Part], brevity: Brevity, order: Sequence[str] = ()) -> list[str]:
    """`order` has the names in order of play, if more than the rolls decides it."""
    lines, reasons, unable = [], 0, []
    for group in _Gathering(audience, brevity).groups(found):
        first, events = group[0], loose(group)
        if isinstance(first, Card):
            cards = [part for part in group if isinstance(part, Card)]
            lines.append(_blows(audience, cards, brevity))
        elif isinstance(first, e.RoundOpened):
            lines.append(story.line(audience, events).strip())
        elif isinstance(first, Initiative):
            lines.append(_order(first, order) if first.opens_round else _newcomers(first, found))
        elif not isinstance(first, e.Unable):
            lines.append(_line(audience, events, brevity))
        elif reasons < MOST_REASONS:
            reasons += 1
            lines.append(story.line(audience, events))
        else:
            unable += story.subjects(events)
    if unable:
        lines.append(tr("✋ {who} can't, for other reasons.", who=bold(names(unable, most=3))))
    return [line for line in lines if line]


def leaves_out(audience: Audience, found: Sequence[Part]) -> bool:
    """Whether the full working has more to tell."""
    for part in found:
        if isinstance(part, Card | Initiative | story.Sum | e.Moved | e.Unable) or _is_minor(audience, part):
            return True
        if isinstance(part, e.PoolChanged) and part.pool != audience.system.pools[0]:
            return True
    return False


def _is_minor(audience: Audience, part: Part) -> bool:
    """A deed that the game calls so, or a roll of the bot's whose verdict changes nothing."""
    if isinstance(part, e.Rolled):
        return bool(part.roll.faces) and part.verdict in audience.system.minor
    return isinstance(part, e.Did) and part.deed in audience.system.minor


def _is_amount(part: Part) -> bool:
    """Whether it may be the bot's roll for how much a pool changes, which the change itself tells."""
    return isinstance(part, e.Rolled) and bool(part.roll.faces) and not (part.against or part.verdict)


class _Gathering:
    """Sorts events into groups that share a line. Each fighter's own deeds stay in their order."""

    def __init__(self, audience: Audience, brevity: Brevity) -> None:
        self._audience, self._brevity = audience, brevity
        self._groups: list[list[Part]] = []
        self._open: dict[Hashable, int] = {}  # the groups that may still grow, by likeness
        self._states: list[Hashable] = []  # those of them that the next blow closes
        self._latest: dict[str, int] = {}  # each fighter's last group

    def groups(self, found: Sequence[Part]) -> list[list[Part]]:
        for part in _moves_joined(self._unpacked(story.falls_joined(self._audience, found))):
            if isinstance(part, e.RoundOpened):
                self._open.clear()
            self._add(part)
        return self._groups

    def _unpacked(self, found: Sequence[Part]) -> list[Part]:
        """What a blow's own line doesn't tell comes before or after it."""
        result: list[Part] = []
        for part in found:
            if isinstance(part, e.PoolChanged | e.Damaged) and len(result) > 1 and _is_amount(result[-1]):
                result.pop()
            if isinstance(part, Card):
                result += [event for event in part.events[part.recalled :] if isinstance(event, e.Moved)]
                result += self._with_sequels(part)
            elif self._is_told(part):
                result.append(part)
        return result

    def _with_sequels(self, card: Card) -> list[Part]:
        """A fall leaves the blow's line if anything comes between them, as a weapon's venom does."""
        events = card.events[card.recalled :]
        sequels = [event for event in events if self._follows(card, event)]
        falls = [event for event in events if story.is_fall(self._audience, event) and _on_target(card, event)]
        if not (sequels and falls and events.index(sequels[0]) < events.index(falls[-1])):
            return [card, *sequels]
        if self._brevity is Brevity.TALLY:
            return [card, *sequels]
        # Lesser conditions go untold beside a fall.
        rest = [
            event for event in card.events if not (isinstance(event, e.ConditionChanged) and _on_target(card, event))
        ]
        in_order = [event for event in events if event in sequels or event in falls]
        return [replace(card, events=rest), *story.falls_joined(self._audience, in_order)]

    def _is_told(self, part: Part) -> bool:
        if isinstance(part, e.Rolled | e.RolledUnder):
            # What comes of a roll is told all the same.
            return self._brevity is not Brevity.TIGHT and not _is_minor(self._audience, part)
        return not (isinstance(part, e.Damaged) or _is_minor(self._audience, part))

    def _follows(self, card: Card, event: Event) -> bool:
        if isinstance(event, e.ConditionChanged):
            tallied_fall = self._brevity is Brevity.TALLY and story.is_fall(self._audience, event)
            return tallied_fall or not event.on or not _on_target(card, event)
        if isinstance(event, e.PoolChanged):
            return name_of(event.who) != card.target
        return isinstance(event, e.Did) and not _is_minor(self._audience, event)

    def _add(self, part: Part) -> None:
        if isinstance(part, Initiative):
            self._groups.append([part])
            return
        name = part.attacker if isinstance(part, Card) else name_of(part.who)
        key = self._likeness(part)
        at = self._open.get(key)
        in_order = at is not None and at > self._latest.get(name, -1)
        any_order = self._brevity is Brevity.TALLY or (self._brevity is Brevity.TIGHT and key in ("moved", "in vain"))
        if at is None or not (in_order or any_order):
            at = self._open[key] = len(self._groups)
            self._groups.append([])
            if isinstance(part, e.ConditionChanged | e.PoolChanged | e.Rolled | e.RolledUnder):
                self._states.append(key)
        self._groups[at].append(part)
        self._latest[name] = at
        if isinstance(part, Card) and self._brevity is not Brevity.TALLY:
            # A fall belongs under the blow that caused it.
            while self._states:
                self._open.pop(self._states.pop(), None)

    def _likeness(self, part: Part) -> Hashable:
        match part:
            case Card() if self._brevity is Brevity.TALLY and part.outcome != "waiting":
                return "blows", numbered(part.attacker)[0]
            case e.Rolled() | e.RolledUnder() if self._brevity is Brevity.TALLY and part.verdict:
                return "roll", part.label, part.verdict
            case Card(outcome="miss" | "stopped" | "harmless") if self._brevity is Brevity.TIGHT:
                return "in vain"
            case e.Moved() if self._brevity > Brevity.BRIEF:
                return "moved"
            case e.Moved():
                return "moved", part.distance, part.gap, numbered(name_of(part.whom))[0]
            case e.Did(whom=e.Ref() as whom):
                return "did", part.deed, part.thing, part.amount, numbered(whom.name)[0]
            case e.PoolChanged() if part.pool != self._audience.system.pools[0] and part.change < 0:
                return "spent", part.pool, part.change
        return story.likeness(part)


def _moves_joined(found: Sequence[Part]) -> list[Part]:
    """A fighter's moves, one straight after another, are one move."""
    result: list[Part] = []
    for part in found:
        last = result[-1] if result else None
        if isinstance(part, e.Moved) and isinstance(last, e.Moved) and last.who == part.who:
            result[-1] = replace(part, distance=last.distance + part.distance)
        else:
            result.append(part)
    return result


def _line(audience: Audience, alike: Sequence[Event], brevity: Brevity) -> str:
    event, group = alike[0], story.subjects(alike)
    who, several = bold(names(group)) if group else "", len(group) > 1
    match event:
        case e.Rolled(who=None, verdict=""):
            return story.line(audience, alike)
        case e.Rolled() | e.RolledUnder():
            return _roll(event, who, several)
        case e.Moved() if brevity > Brevity.BRIEF and several:
            return tr("🏃 {who} move.", who=who)
        case e.Moved(distance=distance) if brevity > Brevity.BRIEF and distance:
            return story.movement(audience, replace(event, whom=None), who, several)
        case e.Moved():
            return story.movement(audience, event, who, several, _objects(alike))
        case e.Did():
            return story.deed(audience, event, who, several, _objects(alike))
        case e.PoolChanged() if len(set(map(story.likeness, alike))) > 1:
            return headed(who, f"{signed(event.change)} {pool_name(event.pool)}")
        case e.PoolChanged():
            return story.pool_change(audience, event, who, with_bar=False)
    return story.line(audience, alike)


def _objects(alike: Sequence[Event]) -> str:
    return names(dict.fromkeys(each.whom.name for each in alike if isinstance(each, e.Moved | e.Did) and each.whom))


def _roll(event: e.Rolled | e.RolledUnder, who: str, several: bool) -> str:
    head = headed(who, shown(event.label)) if who else shown(event.label)
    verdict = working.verdict(event)
    if several:
        return f"{head} → {verdict}"
    if isinstance(event, e.RolledUnder):
        figures = working.versus(str(event.roll.total), figure(total(event.terms)))
        verdict = verdict or tr("margin {margin}", margin=figure(event.margin))
    else:
        figures = figure(working.result(event))
        if event.against:
            figures = working.versus(figures, figure(total(event.against)))
    if not event.roll.faces:
        figures += " " + tr("(entered)")
    return f"{head} {figures} → {verdict}" if verdict else f"{head} {figures}"


def _results(initiative: Initiative) -> dict[str, list[int]]:
    """Each one's total, and then whatever they rolled to break a tie."""
    results: dict[str, list[int]] = {}
    for roll in initiative.rolls:
        results.setdefault(name_of(roll.who), []).append(working.result(roll))
    return results


def _order(initiative: Initiative, order: Sequence[str]) -> str:
    results = _results(initiative)
    ranked = sorted(results, key=results.__getitem__, reverse=True)
    if results.keys() <= set(order):
        ranked = [name for name in order if name in results]
    text = plain(runs(ranked)) if len(ranked) > MOST_WITH_FIGURES else _with_figures(ranked, results)
    return tr("🎲 **Order:** {order}", order=text) + _entered(initiative)


def _newcomers(initiative: Initiative, found: Sequence[Part]) -> str:
    """Those who were there before roll only to break a tie, and are left out."""
    results = _results(initiative)
    newcomers = [name_of(part.who) for part in found if isinstance(part, e.Joined)]
    text = _with_figures([name for name in newcomers if name in results], results)
    return tr("🎲 **{roll}:** {results}", roll=shown(initiative.rolls[0].label), results=text) + _entered(initiative)


def _with_figures(group: Sequence[str], results: dict[str, list[int]]) -> str:
    return ", ".join(f"{plain(name)} ({figure(results[name][0])})" for name in group)


def _entered(initiative: Initiative) -> str:
    if all(roll.roll.faces for roll in initiative.rolls):
        return ""
    entered = tr("(entered)")
    return f" *{entered}*"


# Blows


def _on_target(card: Card, event: Event) -> bool:
    return name_of(event.who) == card.target


def _blows(audience: Audience, cards: Sequence[Card], brevity: Brevity) -> str:
    if len(cards) == 1:
        return _sentence(audience, cards[0]) if brevity is Brevity.BRIEF else _one_line(audience, cards[0], brevity)
    if brevity is Brevity.TALLY:
        return _tally(cards)
    return tr("💨 No harm from {attackers}", attackers=bold(names(dict.fromkeys(card.attacker for card in cards))))


def _sentence(audience: Audience, card: Card) -> str:
    """As in "💥 Kay hits Wolf 2 by 7: −5 → 6/11"."""
    text = _with_margins(card)
    if card.outcome == "hit" and _losses(card):
        text = headed(text, _harm(audience, card))
    text += _notes(audience, card, Brevity.BRIEF)
    falls = _gained(audience, card, falls=True)
    return f"{text}\n{story.fall(card.target, falls)}" if falls else text


def _one_line(audience: Audience, card: Card, brevity: Brevity) -> str:
    """As in "💥 Kay › Wolf 2 −5 → 6/11". The pool's maximum gives way to long names."""
    headline = card.headline(strong=True)
    pair = f"{SIGNS[card.outcome]} {bold(card.attacker)} › {bold(card.target)}"
    falls = _gained(audience, card, falls=True) if brevity is not Brevity.TALLY else []
    if card.outcome != "hit" or not _losses(card):
        ways = [headline, pair]
    elif falls:
        ways = [f"{pair} {signed(_loss(card).change)}", pair]
    else:
        ways = [f"{pair} {_harm(audience, card)}", f"{pair} {_harm(audience, card, most=False)}"]
    gravest = [each for each in falls if each in audience.system.gone] or falls
    fall = f" ❌\u00a0__{bold(worded(gravest[0]))}__" if falls else ""
    text = next((way for way in ways if screen.lines(way + fall) == 1), ways[-1])
    return text + fall + _notes(audience, card, brevity)


def _gained(audience: Audience, card: Card, falls: bool) -> list[str]:
    """The conditions that a blow gave its target: those that put them out of the fight, or the others."""
    changes = [event for event in card.events if isinstance(event, e.ConditionChanged) and _on_target(card, event)]
    return [event.condition for event in changes if event.on and story.is_fall(audience, event) == falls]


def _notes(audience: Audience, card: Card, brevity: Brevity) -> str:
    notes: list[str] = []
    if card.outcome == "waiting" and brevity is Brevity.BRIEF:
        notes += map(worded, (card.attack.weapon, *card.attack.manner))
    elif brevity is Brevity.BRIEF and card.outcome == "hit":
        notes += map(worded, card.attack.manner)
    # A blow that takes no points off, such as a trip, has only its condition to tell.
    wounds = any(loss.change for loss in _losses(card))
    if (brevity < Brevity.TIGHT or not wounds) and not _gained(audience, card, falls=True):
        notes += [tr("now {condition}", condition=vocab(name)) for name in _gained(audience, card, falls=False)]
    rolls = [event.roll for event in card.events if isinstance(event, story.Sum) and event.roll]
    entered = [str(roll.total) for roll in rolls if not roll.faces]
    if entered:
        notes.append(tr("entered {rolls}", rolls=" ".join(entered)))
    return f" · *{plain(', '.join(notes))}*" if notes else ""


def _rolls(card: Card, defender: bool) -> list[e.RolledUnder | e.Rolled]:
    """One side's rolls that had something to reach. Those after the damage are about the wound."""
    rolls = []
    for event in card.events:
        if isinstance(event, e.Damaged | e.PoolChanged):
            break
        if not isinstance(event, e.RolledUnder | e.Rolled) or working.margin(event) is None:
            continue
        if _on_target(card, event) == defender:
            rolls.append(event)
    return rolls


def attack_margin(card: Card) -> int | None:
    """None if nothing has been rolled. A second roll, as for a critical, adds to the first if it succeeds."""
    margins = [working.margin(event) or 0 for event in _rolls(card, defender=False)]
    if not margins:
        return None
    return margins[0] + sum(max(0, further) for further in margins[1:])


def _with_margins(card: Card) -> str:
    """The headline, with the attack's margin and the defence's."""
    headline, margin, defence = card.headline(strong=True), attack_margin(card), _rolls(card, defender=True)
    if margin is None:
        return headline
    if defence:
        answer = figure(working.margin(defence[0]) or 0)
        if card.outcome == "stopped":
            kind = plain(worded(defence[0].label).lower())
            if (working.margin(defence[0]) or 0) < margin:  # it had only to succeed
                return tr("{headline} ({defence} succeeds)", headline=headline, defence=kind)
            return f"{headline} ({working.versus(f'{kind} {answer}', figure(margin))})"
        return f"{headline} ({working.versus(figure(margin), answer)})"
    if card.outcome == "miss" or (card.outcome == "hit" and margin > 0):
        return tr("{hits_or_misses} by {margin}", hits_or_misses=headline, margin=abs(margin))
    return tr("{headline} (margin\u00a0{margin})", headline=headline, margin=figure(margin))


def _losses(card: Card) -> list[e.PoolChanged]:
    return [event for event in card.events if isinstance(event, e.PoolChanged) and _on_target(card, event)]


def _loss(card: Card) -> e.PoolChanged:
    """All that the first pool to be hurt has lost: a follow-up takes from it a second time."""
    losses = _losses(card)
    same = [loss for loss in losses if loss.pool == losses[0].pool]
    return replace(same[-1], change=sum(loss.change for loss in same))


def _harm(audience: Audience, card: Card, most: bool = True) -> str:
    """The damage, and what is left of the first pool that it comes off."""
    loss = _loss(card)
    if not loss.change:
        return tr("no damage")
    label = loss.pool != audience.system.pools[0]
    left = audience.pool(loss.pool, loss.current, loss.max, card.attack.whom.npc, with_bar=False, label=label)
    if not (most or label or audience.masks(card.attack.whom.npc)):
        left = f"**{figure(loss.current)}**"
    return f"{signed(loss.change)}\u00a0→\u00a0{left}"  # a line that wraps keeps these together


def _tally(cards: Sequence[Card]) -> str:
    attackers = names(dict.fromkeys(card.attacker for card in cards), most=3)
    targets = names(dict.fromkeys(card.target for card in cards), most=3)
    hits = [card for card in cards if card.outcome == "hit"]
    damage = -sum(_loss(card).change for card in hits if _losses(card))
    return tr(
        "{sign} {attackers} against {targets}: {blows}, {hits}, {damage:,} damage",
        sign="💥" if hits else "💨",
        attackers=bold(attackers),
        targets=bold(targets),
        blows=trn("{count:,} blow", "{count:,} blows", len(cards)),
        hits=trn("{count:,} hit", "{count:,} hits", len(hits)),
        damage=damage,
    )
