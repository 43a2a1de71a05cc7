"""What has happened: the pages of /log, and the summary and transcript at the end."""

from collections.abc import Iterator, Sequence

from bot.views import story, tracker
from bot.views.lens import Lens
from bot.views.message import Colour, Embed, Message, abridged, paged
from bot.views.text import counted, plain, unmarked
from rules import events as e
from rules.events import Entry
from rules.fight import AnyFight

PAGE = 1800  # about two screens of a phone
MOST_BYTES = 8 << 20  # for a file that Discord takes


def _lines(lens: Lens, log: Sequence[Entry], brief: bool) -> Iterator[str]:
    for entry in log:
        found = story.parts(lens.seen(entry))
        for card in found:
            if isinstance(card, story.Card):
                del card.events[: card.recalled]
        yield from story.told(lens, found, brief)


def page(fight: AnyFight, log: Sequence[Entry], gm: bool, number: int | None) -> Message:
    """The newest page unless another is asked for. Pages are filled from the newest line back."""
    lines = list(_lines(Lens.of(fight, gm), log, brief=True))
    pages = [each[::-1] for each in reversed(paged(reversed(lines), PAGE))]
    number = len(pages) - 1 if number is None else max(0, min(number, len(pages) - 1))
    embed = Embed(f"📖 {plain(fight.encounter.name)}", "\n".join(pages[number]).strip())
    return Message([embed], tracker.pager("log", number, len(pages)))


def summary(fight: AnyFight, log: Sequence[Entry] | None) -> Message:
    """Without the log, which may be out of reach, there is no transcript."""
    lens, name = Lens.of(fight), fight.encounter.name
    state = list(tracker.roster(fight, lens, 1))
    lines, files = [tracker.stage(fight)], []
    if log is not None:
        outcomes = [event.outcome for entry in log for event in entry if isinstance(event, e.Resolved)]
        lines.append(
            f"{counted(len(outcomes) - outcomes.count('waiting'), 'attack')}, {counted(outcomes.count('hit'), 'hit')}"
        )
        told = [f"{plain(name)}\n{lines[0]}\n", *_lines(lens, log, brief=False), "\nAt the end:", *state]
        text = unmarked("\n".join(told)) + "\n"
        files.append(("transcript.txt", text.encode()[-MOST_BYTES:]))
    text = abridged([*lines, *state], where="the transcript")
    return Message([Embed(f"🏁 {plain(name)} is over", text, Colour.WON)], files=files, private=False)
