"""The answer to an action, and the other short messages: refusals, apologies and notices."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.fights.record import Outcome
from bot.views.kit import screen
from bot.views.kit.audience import Audience
from bot.views.kit.message import Colour, Embed, Message, Row, abridged, cut
from bot.views.kit.text import dotted, sentence, shown
from bot.views.narration import layout, log, reversal
from bot.views.narration.cards import Card, parts
from bot.views.narration.layout import Telling
from bot.views.pictures import battle
from bot.views.play import prompt, tracker
from rules.core import events as e
from rules.core.events import GROUP_MARK
from rules.core.words import Text, tr
from rules.engine.secrets import Known, for_the_gm, is_secret

MOST_PINGS = 80  # as many mentions as a message's 2,000 characters hold


def refusal(cause: str | Text) -> Message:
    return Message(content=cut(f"🚫 {sentence(cause)}", 1600))


def notice(title: str | Text, lines: Sequence[str | Text] = (), notes: Sequence[str | Text] = ()) -> Message:
    """A title or a line that is a string is Markdown already. A Text is escaped here, as every note is."""
    heading, *body = (line if isinstance(line, str) else sentence(line) for line in (title, *lines))
    return Message([Embed(heading, abridged([*body, *noted(notes)]))])


def noted(notes: Sequence[str | Text]) -> list[str]:
    return [f"📝 {sentence(note)}" for note in notes]


def answer(outcome: Outcome, caller: int, notes: Sequence[str | Text] = ()) -> Message:
    """With pings for those newly waited for. Private if it concerns hidden fighters alone."""
    fight, secret = Known(outcome.fight), is_secret(outcome.entry)
    by_gm = caller in fight.encounter.gms
    if secret and by_gm:
        fight = Known(outcome.fight, gm=True)
    audience, found = Audience.of(fight), parts(fight.events(outcome.entry))
    pings = () if secret else outcome.called[:MOST_PINGS]
    opens_round = outcome.kind != "undo" and any(isinstance(part, e.RoundOpened) for part in found)
    picture = battle.picture(fight) if opens_round else None
    standings = []
    if opens_round and picture is None and not any(isinstance(part, Card) for part in found):
        standings = tracker.standings(fight, audience)
    prompts: dict[bool, tuple[Text, list[Row]]] = {}

    def whole(telling: Telling) -> Message:
        """The telling with all that goes around it, and the question last."""
        embeds = list(telling.embeds)
        if heading := _heading(outcome, fight):
            embeds[0] = replace(embeds[0], title=dotted((heading, embeds[0].title)))
        if telling.pictured and standings:
            embeds[-1] = _extended(embeds[-1], *standings)
        if notes:
            embeds.append(Embed(text=abridged(noted(notes), 1700, tr("the reply to /character import"))))
        working = telling.abbreviated and outcome.kind != "opening"
        if working not in prompts:
            prompts[working] = prompt.asked(fight, outcome.record, [log.working_button(outcome)] if working else [])
        question, rows = prompts[working]
        embeds[-1] = tracker.with_prompt(embeds[-1], question)
        shown_picture = picture if telling.pictured else None
        return Message(embeds, rows, _mentions(pings), pings, private=secret, picture=shown_picture)

    tried: tuple[Telling, Message] | None = None

    def fits(telling: Telling) -> bool:
        nonlocal tried
        tried = telling, whole(telling)
        return screen.height(tried[1]) <= layout.most_height(fight)

    if outcome.kind == "undo":
        telling = Telling([Embed(tr("↩️ Undone"), reversal.text(fight, audience, found), Colour.MISS)], False)
    elif outcome.kind == "reminder":
        telling = Telling([Embed(tr("⏰ Half the time is gone"), _deadline(outcome), Colour.WAITING)], False)
    else:
        telling = layout.told(fight, audience, found, GROUP_MARK in outcome.entry, fits)
    message = tried[1] if tried and tried[0] is telling else whole(telling)
    return replace(message, aside=_to_the_gm(outcome)) if by_gm and not secret else message


def _heading(outcome: Outcome, fight: Known) -> str:
    if outcome.kind == "redo":
        return tr("↪️ Redone")
    return f"📜 {shown(fight.system.title)}" if outcome.kind == "opening" else ""


def _extended(embed: Embed, *lines: str) -> Embed:
    return replace(embed, text="\n".join([embed.text, *lines]).strip())


def _to_the_gm(outcome: Outcome) -> Message | None:
    withheld = for_the_gm(outcome.entry)
    if not withheld or outcome.kind == "opening":
        return None
    fight = Known(outcome.fight, gm=True)
    audience, found = Audience.of(fight), parts(withheld)
    text = reversal.text(fight, audience, found) if outcome.kind == "undo" else layout.text(audience, found)
    return Message([Embed(tr("🙈 And among the hidden, for your eyes only"), text, Colour.MISS)])


def summons(outcome: Outcome) -> Message:
    """The public call for those whom a private answer has left waited for."""
    fight, pings = Known(outcome.fight), outcome.called[:MOST_PINGS]
    question, rows = prompt.asked(fight, outcome.record)
    embed = Embed(text=sentence(question if str(question) else prompt.waiting_line(fight)))
    return Message([embed], rows, _mentions(pings), pings, private=False)


def _mentions(users: Sequence[int]) -> str:
    return " ".join(f"<@{user}>" for user in users)


def _deadline(outcome: Outcome) -> str:
    state = outcome.record.turn_state
    when = f"<t:{int(state.since + state.timeout)}:R>"
    if state.defending:
        return tr("Unless there is an answer, the bot chooses the defence {when}.", when=when)
    return tr("Unless there is an answer, the turn ends {when}.", when=when)
