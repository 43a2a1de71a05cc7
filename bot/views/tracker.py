"""The state of a fight: its live tracker, the pages of /encounter status, and one fighter in full."""

from collections.abc import Iterator

from bot.fights.record import Record
from bot.views import ids, prompt
from bot.views.audience import Audience
from bot.views.message import ROOM, Button, Colour, Embed, Message, Row, abridged, cut, paged, size
from bot.views.text import aside, bold, dotted, figure, indented, plain
from rules.core.fight import AnyFight
from rules.core.state import DRAW, AnyFighter
from rules.engine import access, legality
from rules.engine.edits import orders_of

_TRACKER_ROOM = 5400  # over two embeds


def tracker(fight: AnyFight) -> Message:
    """As much detail as fits one message."""
    audience = Audience.of(fight)
    for detail in (2, 1, 0):
        lines = list(roster(fight, audience, detail))
        if sum(size(line) + 1 for line in lines) <= _TRACKER_ROOM:
            break
    first, *more = paged(abridged(lines, _TRACKER_ROOM, "/encounter status").split("\n"), ROOM)
    footer = prompt.waiting_line(fight)
    embeds = [_headed(fight, first, "" if more else footer)]
    embeds += [Embed(text="\n".join(page), colour=embeds[0].colour, footer=footer) for page in more]
    return Message(embeds, private=False)


def status(fight: AnyFight, record: Record, gm: bool, page: int = 0) -> Message:
    pages = paged(roster(fight, Audience.of(fight, gm), 2), ROOM - 200)
    page = min(page, len(pages) - 1)
    embed = _headed(fight, pages[page], prompt.waiting_line(fight, gm))
    return Message([embed], [*pager("status", page, len(pages)), *prompt.rows(fight, record)][:5])


def pager(kind: str, page: int, count: int) -> list[Row]:
    if count == 1:
        return []
    return [
        [
            Button("Previous", ids.make("page", kind, max(page - 1, 0), "back"), disabled=page == 0),
            Button(f"{page + 1} of {count}", ids.make("page", kind, page, "here"), disabled=True),
            Button("Next", ids.make("page", kind, page + 1, "on"), disabled=page == count - 1),
        ]
    ]


def stage(fight: AnyFight) -> str:
    encounter = fight.encounter
    when = f"{fight.system.round_name.title()} {encounter.round}" if encounter.round else "Not begun"
    winner = encounter.winner and ("🏳️ a draw" if encounter.winner == DRAW else f"🏆 {bold(encounter.winner)}")
    if {each.hidden for each in fight.fighters.values() if each.side == encounter.winner} == {True}:
        winner = None  # a side that nobody has seen goes unnamed
    return dotted((plain(fight.system.title), f"**{when}**", winner or "", "ended" if encounter.ended else ""))


def _headed(fight: AnyFight, lines: list[str], footer: str) -> Embed:
    encounter = fight.encounter
    colour = Colour.MISS if encounter.ended else Colour.WON if encounter.winner else Colour.PLAIN
    return Embed(f"📜 {plain(encounter.name)}", "\n".join([stage(fight), *lines]), colour, footer)


def roster(fight: AnyFight, audience: Audience, detail: int) -> Iterator[str]:
    """Detail 2 has bars and notes, 1 has a line for each fighter, and 0 only a short name and the first pool."""
    seen = {fighter.id: fighter for fighter in access.visible(fight, audience.gm)}
    waiting = {fighter.id for fighter in legality.waited_for(fight)}
    spread = len({fighter.position for fighter in seen.values()}) > 1
    order = fight.system.order(fight)
    if order is None:
        sides = {side: [each for each in seen.values() if each.side == side] for side in fight.encounter.sides}
    else:
        sides = {"Order of play": [each for each in order if each.id in seen]}
    for heading, fighters in sides.items():
        if fighters:
            yield f"__{bold(heading[:1].upper() + heading[1:])}__"
        for fighter in fighters:
            sign = "▶️ " if fighter.id in waiting else "" if fight.standing(fighter) else "❌ "
            place = f"at {figure(fighter.position)} {fight.system.unit}" if spread else ""
            yield sign + _entry(fight, audience, fighter, detail, dotted((plain(fighter.side) if order else "", place)))


def _entry(fight: AnyFight, audience: Audience, fighter: AnyFighter, detail: int, place: str) -> str:
    if detail == 0:
        name, pool = next(iter(fighter.pools.items()))
        figures = audience.pool(name, pool.current, pool.max, fighter.owner is None, with_bar=False, label=False)
        return f"{plain(_short(fighter.name))} {figures.strip('*')}"
    head = dotted((bold(fighter.name), place, *_conditions(fighter), "*hidden*" if fighter.hidden else ""))
    if detail == 1 or not fight.standing(fighter):
        return dotted((head, *_pools(audience, fighter, False)))
    notes = dotted((*map(plain, fight.system.notes(fight, fighter)), "autopilot" if fighter.autopilot else ""))
    return head + indented("\n".join(filter(None, (*_pools(audience, fighter, True), aside(notes)))))


def _short(name: str) -> str:
    """Keeps the end, which is where the number is."""
    return name if len(name) <= 24 else f"{name[:17]}…{name[-6:]}"


def _pools(audience: Audience, fighter: AnyFighter, with_bar: bool) -> list[str]:
    npc = fighter.owner is None
    return [
        audience.pool(name, pool.current, pool.max, npc, with_bar) for name, pool in fighter.pools.items() if pool.max
    ]


def _conditions(fighter: AnyFighter) -> list[str]:
    return [f"*{plain(name)}{f' ({left})' if left else ''}*" for name, left in fighter.conditions.items()]


def fighter_card(fight: AnyFight, fighter: AnyFighter, gm: bool) -> Embed:
    owner = f"<@{fighter.owner}>" if fighter.owner else "NPC"
    lines = [
        dotted(
            (
                plain(fighter.side),
                owner,
                f"at {figure(fighter.position)} {fight.system.unit}",
                "hidden" if fighter.hidden else "",
            )
        ),
        *_pools(Audience.of(fight, gm), fighter, True),
        dotted((*_conditions(fighter), *map(plain, fight.system.notes(fight, fighter)))),
        f"**Orders**: {orders_of(fighter)}",
        *(f"{bold(heading)}: {plain(cut(text, 1500))}" for heading, text in fight.system.figures(fighter.sheet)),
    ]
    return Embed(plain(fighter.name), "\n".join(filter(None, lines)))
