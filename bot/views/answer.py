"""The answer to an action, and the other short messages: refusals, apologies and notices."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.fights.record import Outcome
from bot.views import prompt, story
from bot.views.audience import GROUP_MARK, Audience, is_secret
from bot.views.message import ROOM, Colour, Embed, Message, abridged, cut, size
from bot.views.story import Card, Part
from bot.views.text import dotted, escaped, plain, signed
from rules.core import events as e
from rules.core.fight import AnyFight
from rules.engine import access

FULL_CARDS = 3  # more attacks than this in one answer are told briefly
STANDINGS = 8  # fighters; a round's opening lists no more
MOST_PINGS = 80  # as many mentions as a message's 2,000 characters hold
_COLOURS = {"hit": Colour.HIT, "waiting": Colour.WAITING, "stopped": Colour.STOPPED, "miss": Colour.MISS}


def refusal(cause: str) -> Message:
    return Message(content=cut(f"🚫 {escaped(cut(cause, 1500))}", 2000))


def notice(title: str, lines: Sequence[str] = (), notes: Sequence[str] = ()) -> Message:
    return Message([Embed(title, abridged([*lines, *noted(notes)]))])


def noted(notes: Sequence[str]) -> list[str]:
    return [f"📝 {escaped(note)}" for note in notes]


def answer(outcome: Outcome, caller: int, notes: Sequence[str] = ()) -> Message:
    """With pings for those newly waited for. Private if it concerns hidden fighters alone."""
    fight, secret = outcome.fight, is_secret(outcome.entry)
    audience = Audience.of(fight, gm=secret and caller in fight.encounter.gms)
    found = story.parts(audience.seen(outcome.entry))
    if outcome.kind == "undo":
        embeds = [Embed("↩️ Undone", _undone(audience, found), Colour.MISS)]
    elif outcome.kind == "reminder":
        embeds = [Embed("⏰ Half the time is gone", _deadline(outcome), Colour.WAITING)]
    else:
        embeds = _embeds(audience, found, by_group=GROUP_MARK in outcome.entry)
        if outcome.kind != "action":
            heading = "↪️ Redone" if outcome.kind == "redo" else f"📜 {plain(fight.system.title)}"
            embeds[0] = replace(embeds[0], title=dotted((heading, embeds[0].title)))
        if any(isinstance(part, e.RoundOpened) for part in found) and not any(isinstance(p, Card) for p in found):
            embeds[-1] = replace(embeds[-1], text="\n".join([embeds[-1].text, *_standings(fight, audience)]).strip())
    embeds[-1] = replace(embeds[-1], footer=prompt.waiting_line(fight))
    if notes:
        embeds.append(Embed(text=abridged(noted(notes), 1700, "the reply to /character import")))
    pings = () if secret else outcome.called[:MOST_PINGS]
    return Message(embeds, prompt.rows(fight, outcome.record), _mentions(pings), pings, private=secret)


def summons(outcome: Outcome) -> Message:
    """The public call for those whom a private answer has left waited for."""
    fight, pings = outcome.fight, outcome.called[:MOST_PINGS]
    embed = Embed(text=escaped(prompt.waiting_line(fight)))
    return Message([embed], prompt.rows(fight, outcome.record), _mentions(pings), pings, private=False)


def _mentions(users: Sequence[int]) -> str:
    return " ".join(f"<@{user}>" for user in users)


def _deadline(outcome: Outcome) -> str:
    marks = outcome.record.marks
    then = "the bot chooses the defence" if marks.defending else "the turn ends"
    return f"Unless there is an answer, {then} <t:{int(marks.since + marks.timeout)}:R>."


def _embeds(audience: Audience, found: list[Part], by_group: bool) -> list[Embed]:
    """Each attack in its own colour, if there are few. A group's action, or a long one, is a single embed."""
    cards = sum(isinstance(part, Card) for part in found)
    if cards <= FULL_CARDS and not by_group:
        embeds = [_embed(audience, scene) for scene in _scenes(found)]
        if len(embeds) < 9 and sum(size(each.title + each.text) for each in embeds) <= ROOM:
            return embeds
    return [_embed(audience, found, brief=cards > FULL_CARDS)]


def _scenes(found: list[Part]) -> list[list[Part]]:
    """A round's opening begins a scene, and so does each attack but the first, with what leads up to it."""
    scenes: list[list[Part]] = [[]]
    for part in found:
        scene = scenes[-1]
        if isinstance(part, e.RoundOpened) and scene:
            scenes.append([])
        elif isinstance(part, Card) and any(isinstance(each, Card | e.RoundOpened) for each in scene):
            lead: list[Part] = []
            while isinstance(last := scene[-1], e.Moved | e.Did) and last.who == part.attack.who:
                lead.insert(0, scene.pop())
            scenes.append(lead)
        scenes[-1].append(part)
    return scenes


def _embed(audience: Audience, scene: list[Part], brief: bool = False) -> Embed:
    modifiers = [part for part in scene if isinstance(part, e.Modified)]
    scene = [part for part in scene if part not in modifiers]
    cards = [part for part in scene if isinstance(part, Card)]
    outcomes = {card.outcome for card in cards}
    colour = next((colour for outcome, colour in _COLOURS.items() if outcome in outcomes), Colour.PLAIN)
    if scene and isinstance(scene[0], e.RoundOpened):
        title, lines = story.round_title(audience, scene[0]), story.told(audience, scene[1:], brief)
    elif len(cards) == 1:
        card, at = cards[0], scene.index(cards[0])
        title = card.headline(strong=False)
        lines = [*story.told(audience, scene[:at]), card.manner, story.card_text(audience, card)]
        lines += story.told(audience, scene[at + 1 :])
    else:
        title, lines = f"⚔️ {len(cards)} attacks" if cards else "", story.told(audience, scene, brief)
    title = dotted((title, *(f"modifier {signed(m.amount)} by {plain(m.who.name)}" for m in modifiers if m.who)))
    if any(isinstance(part, e.Decided) for part in scene):
        colour = Colour.WON
    return Embed(title, abridged(lines).strip(), colour)


def _standings(fight: AnyFight, audience: Audience) -> list[str]:
    """A small fight at a glance, since on a phone the tracker is soon out of sight."""
    standing = [fighter for fighter in access.visible(fight, audience.gm) if fight.standing(fighter)]
    name = fight.system.pools[0]
    return [
        f"{audience.pool(name, pool.current, pool.max, each.owner is None, label=False)} {plain(each.name)}"
        for each in (standing if len(standing) <= STANDINGS else ())
        if (pool := each.pools[name])
    ]


def _undone(audience: Audience, found: list[Part]) -> str:
    """Only what the action was: its figures no longer hold."""
    lines = []
    for part in found:
        if isinstance(part, Card):
            lines.append(part.headline(strong=True))
        elif isinstance(part, e.PoolChanged) and part.who:
            pool = audience.pool(part.pool, part.current - part.change, part.max, part.who.npc)
            lines.append(f"**{plain(part.who.name)}** is back at\n{pool}")
        elif not isinstance(part, e.Rolled | e.RolledUnder | e.Unable):
            lines += [line.strip().partition("\n")[0] for line in story.told(audience, [part])]
    return abridged(lines, 1000, "the answer that it had")
