"""Parties and scenes."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from bot.fights.record import Outcome
from bot.views import story
from bot.views.audience import Audience
from bot.views.cards import parts
from bot.views.message import Colour, Embed, Message, abridged
from bot.views.text import aside, bold, dotted, indented, names, plain, unmarked
from rules.core import counters
from rules.core.fight import AnyFight
from rules.core.refusal import listed
from rules.core.state import AnyEncounter, AnyFighter
from rules.engine import orders
from rules.engine.downtime import Change
from rules.engine.party import Party, characters
from rules.engine.scenes import Scene
from rules.registry import read_only


def _whole(title: str, lines: Sequence[str], colour: Colour = Colour.PLAIN) -> Message:
    """Lines that don't fit one embed come as a file too, since there is no log to point to."""
    text, everything = abridged(lines, where="the attached file"), "\n".join(lines)
    files = [] if text == everything else [("in-full.txt", unmarked(everything).encode())]
    return Message([Embed(title, text.strip(), colour)], files=files)


def _conditions(bearer: AnyFighter | AnyEncounter) -> list[str]:
    found = []
    for name, rounds in bearer.conditions.items():
        details = ", ".join(filter(None, (str(bearer.effects.get(name, "")), f"{rounds} left" if rounds else "")))
        found.append(f"*{plain(f'{name} ({details})' if details else name)}*")
    return found


def _pools(fight: AnyFight, fighter: AnyFighter, with_bar: bool) -> list[str]:
    audience = Audience.of(fight, gm=True)
    pools = fighter.pools.items()
    return [audience.pool(name, pool.current, pool.max, False, with_bar) for name, pool in pools if pool.max]


def _extras(fight: AnyFight, fighter: AnyFighter, usual_defence: str) -> str:
    """Counters, and the orders that are not the usual ones."""
    extras = [f"{counter.name} {counter.left}/{counter.most}" for counter in counters.left(fighter)]
    if fighter.defence != usual_defence:
        extras.append(f"defence {fighter.defence}")
    if fighter.autopilot:
        extras.append("autopilot")
    return aside(dotted(map(plain, [*extras, *orders.unusual(fighter.orders, fight.system.round_name)])))


def _members(shown: Party) -> Iterator[str]:
    fight = read_only(shown.roster)
    channels = {member: channel for channel, members in shown.fights.items() for member in members}
    for member in shown.members.values():
        where = f"in an open fight in <#{channels[member.id]}>, and shown as before it" if member.id in channels else ""
        head = dotted((bold(member.name), f"<@{member.owner}>", *_conditions(member), where))
        lines = (*_pools(fight, member, True), _extras(fight, member, "ask"))
        yield head + indented("\n".join(filter(None, lines)))
    if not shown.members:
        yield "It has no members. The player characters of its fights become members at /encounter end."


def party(shown: Party) -> Message:
    gms = listed(f"<@{gm}>" for gm in shown.roster.gms)
    heading = dotted((plain(read_only(shown.roster).system.title), f"run by {gms}"))
    return _whole(f"🏕️ {plain(shown.name)}", [heading, *_members(shown)])


def with_party_note(outcome: Outcome, summary: Message) -> Message:
    """Adds to the summary of a party's fight that the party has been written back."""
    encounter = outcome.fight.encounter
    if encounter.party is None or not characters(encounter):
        return summary
    note = Embed(text="🏕️ The party keeps these wounds. /party show has them, and /party rest heals them.")
    return replace(summary, embeds=[*summary.embeds, note])


def changed(change: Change) -> Message:
    roster = change.party.roster
    lines = story.told(Audience.of(read_only(roster), gm=True), parts(change.entry))
    lines = lines or ["Nothing has changed."]
    if change.left_out:
        lines.append(f"✋ Left out, being in an open fight: {plain(listed(change.left_out, most=30))}.")
    message = replace(_whole(f"🏕️ {plain(roster.name)} · {plain(change.title)}", lines), private=False)
    if change.calls_gm:
        return replace(message, content=f"<@{roster.gms[0]}>", pings=roster.gms[:1])
    return message


def undone(change: Change) -> Message:
    lines = [f"Taken back: {plain(change.title)}. The party now stands so:", *_members(change.party)]
    return replace(_whole(f"↩️ {plain(change.party.name)}", lines, Colour.MISS), private=False)


def deleted(gone: Party) -> Message:
    way_back = "/party undo brings it back, until you delete another on this server or use its name again."
    return _whole(f"Deleted {plain(gone.name)}", [way_back])


def scene(shown: Scene, heading: str = "") -> Message:
    encounter, fight = shown.encounter, read_only(shown.encounter)
    system = fight.system
    unusual = [
        f"{key} {fight.setting(key)}" for key, each in system.settings.items() if fight.setting(key) != each.default
    ]
    lines = [
        dotted(
            (
                plain(system.title),
                f"distance {encounter.distance} {system.unit}",
                *map(plain, unusual),
                *_conditions(encounter),
            )
        )
    ]
    for side in encounter.sides:
        lines.append(f"__{bold(side)}__")
        npcs = [npc for npc in encounter.fighters.values() if npc.side == side]
        for state, alike in groupby(npcs, lambda npc: _state(fight, npc)):
            lines.append(dotted((bold(names((npc.name for npc in alike), most=100)), state)))
    lines.append("\nThe scene option of /encounter start opens it, and /scene bring adds it to a fight.")
    return _whole(dotted((f"🎬 {plain(shown.name)}", heading)), lines)


def _state(fight: AnyFight, npc: AnyFighter) -> str:
    hidden = "*hidden*" if npc.hidden else ""
    return dotted((*_pools(fight, npc, False), *_conditions(npc), hidden, _extras(fight, npc, "auto")))
