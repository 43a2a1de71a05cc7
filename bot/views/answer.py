"""The answer to an action, and the other short messages: refusals, apologies and notices."""

from collections.abc import Sequence

from bot.referee import Outcome
from bot.views import prompt, story
from bot.views.lens import Lens, is_secret
from bot.views.message import Colour, Embed, Message, abridged, cut
from bot.views.story import Card
from bot.views.text import escaped, plain
from rules import events as e
from rules.events import Event

FULL_CARDS = 3  # more attacks than this in one answer are told briefly
_COLOURS = {"hit": Colour.HIT, "waiting": Colour.WAITING, "stopped": Colour.STOPPED, "miss": Colour.MISS}


def refusal(cause: str) -> Message:
    return Message(content=cut(f"🚫 {escaped(cut(cause, 1500))}", 2000))


def notice(title: str, lines: Sequence[str] = (), notes: Sequence[str] = ()) -> Message:
    return Message([Embed(title, abridged([*lines, *noted(notes)]))])


def noted(notes: Sequence[str]) -> list[str]:
    return [f"📝 {escaped(note)}" for note in notes]


def answer(outcome: Outcome, caller: int, notes: Sequence[str] = ()) -> Message:
    """One embed, with pings for those newly waited for. Private if it concerns hidden fighters alone."""
    fight, secret = outcome.fight, is_secret(outcome.entry)
    lens = Lens.of(fight, gm=secret and caller in fight.encounter.gms)
    found = story.parts(lens.seen(outcome.entry))
    if outcome.kind == "undo":
        title, text, colour = "↩️ Undone", _undone(lens, found), Colour.MISS
    elif outcome.kind == "reminder":
        title, text, colour = "⏰ Half the time is gone", _deadline(outcome), Colour.WAITING
    else:
        title, text, colour = _told(lens, found)
        if outcome.kind == "redo":
            title = f"↪️ Redone{f': {title}' if title else ''}"
        elif outcome.kind == "opening":
            title = f"📜 {plain(fight.system.title)}"
    embeds = [Embed(title, text, colour, prompt.waiting_line(fight))]
    if notes:
        embeds.append(Embed(text=abridged(noted(notes), 1700, "the reply to /character import")))
    pings = () if secret else called(outcome, caller)
    return Message(embeds, prompt.rows(fight, outcome.record), _mentions(pings), pings, private=secret)


def called(outcome: Outcome, caller: int) -> tuple[int, ...]:
    """Whoever acted is looking already. Discord lets a message ping 100 people, in 2,000 characters."""
    return tuple(user for user in outcome.called if user != caller)[:80]


def summons(outcome: Outcome, caller: int) -> Message:
    """The public call for those whom a private answer has left waited for."""
    fight, pings = outcome.fight, called(outcome, caller)
    embed = Embed(text=escaped(prompt.waiting_line(fight)))
    return Message([embed], prompt.rows(fight, outcome.record), _mentions(pings), pings, private=False)


def _mentions(users: Sequence[int]) -> str:
    return " ".join(f"<@{user}>" for user in users)


def _deadline(outcome: Outcome) -> str:
    marks = outcome.record.marks
    then = "the bot chooses the defence" if marks.defending else "the turn ends"
    return f"Unless there is an answer, {then} <t:{int(marks.since + marks.timeout)}:R>."


def _told(lens: Lens, found: list[Card | Event]) -> tuple[str, str, Colour]:
    cards = [part for part in found if isinstance(part, Card)]
    opened = next((part for part in found if isinstance(part, e.RoundOpened)), None)
    outcomes = {card.outcome for card in cards}
    colour = next((colour for outcome, colour in _COLOURS.items() if outcome in outcomes), Colour.PLAIN)
    if any(isinstance(part, e.Decided) for part in found):
        colour = Colour.WON
    title = ""
    if len(cards) == 1 and not opened:
        (card,) = cards
        at = found.index(card)
        title = card.headline(strong=False)
        lines = [*story.told(lens, found[:at]), f"*{card.manner}*", story.working_of(lens, card)]
        lines += story.told(lens, found[at + 1 :])
    else:
        if opened:
            title = f"{lens.system.round_name.title()} {opened.number}"
            found = found[1:] if found[0] is opened else found
        elif cards:
            title = f"⚔️ {len(cards)} attacks"
        lines = story.told(lens, found, brief=len(cards) > FULL_CARDS)
    for part in found[:1]:
        if isinstance(part, e.Modified) and part.who:
            title = f"{title} · modifier {part.amount:+} by {plain(part.who.name)}".removeprefix(" · ")
    return title, abridged(lines).strip(), colour


def _undone(lens: Lens, found: list[Card | Event]) -> str:
    """Only what the action was: its figures no longer hold."""
    lines = []
    for part in found:
        if isinstance(part, Card):
            lines.append(part.headline(strong=True))
        elif isinstance(part, e.PoolChanged) and part.who:
            pool = lens.pool(part.pool, part.current - part.change, part.max, part.who.npc)
            lines.append(f"**{plain(part.who.name)}** is back at {pool}")
        elif not isinstance(part, e.Rolled | e.RolledUnder):
            lines += [line.strip().partition("\n")[0] for line in story.told(lens, [part])]
    return abridged(lines, 1000, "the answer that it had")
