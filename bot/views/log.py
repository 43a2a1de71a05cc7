"""What has happened: the pages of /log, and the summary and transcript at the end."""

from collections.abc import Iterator, Sequence

from bot.views import story, tracker
from bot.views.audience import Audience
from bot.views.message import Colour, Embed, Message, abridged, paged
from bot.views.text import counted, plain, unmarked
from rules.core import events as e
from rules.core.events import Entry
from rules.core.fight import AnyFight

PAGE = 1800  # about two screens of a phone
MOST_BYTES = 8 << 20  # for a file that Discord takes


def _lines(audience: Audience, log: Sequence[Entry], brief: bool) -> Iterator[str]:
    for entry in log:
        found = story.parts(audience.seen(entry))
        for card in found:
            if isinstance(card, story.Card):
                del card.events[: card.recalled]
        yield from story.told(audience, found, brief)


def page(fight: AnyFight, log: Sequence[Entry], gm: bool, number: int | None) -> Message:
    """The newest page unless another is asked for. Pages are filled from the newest line back."""
    lines = list(_lines(Audience.of(fight, gm), log, brief=True))
    pages = [each[::-1] for each in reversed(paged(reversed(lines), PAGE))]
    number = len(pages) - 1 if number is None else max(0, min(number, len(pages) - 1))
    embed = Embed(f"📖 {plain(fight.encounter.name)}", "\n".join(pages[number]).strip())
    return Message([embed], tracker.pager("log", number, len(pages)))


def summary(fight: AnyFight, log: Sequence[Entry] | None) -> Message:
    """Without the log, which may be out of reach, there is no transcript."""
    audience, name = Audience.of(fight), fight.encounter.name
    state = list(tracker.roster(fight, audience, 1))
    lines, files = [tracker.stage(fight)], []
    if log is not None:
        outcomes = [event.outcome for entry in log for event in entry if isinstance(event, e.Resolved)]
        lines.append(
            f"{counted(len(outcomes) - outcomes.count('waiting'), 'attack')}, {counted(outcomes.count('hit'), 'hit')}"
        )
        told = [f"{plain(name)}\n{lines[0]}\n", *_lines(audience, log, brief=False), "\nAt the end:", *state]
        text = unmarked("\n".join(told)) + "\n"
        files.append(("transcript.txt", text.encode()[-MOST_BYTES:]))
    text = abridged([*lines, *state], where="the transcript")
    return Message([Embed(f"🏁 {plain(name)} is over", text, Colour.WON)], files=files, private=False)
