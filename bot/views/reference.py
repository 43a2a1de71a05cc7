"""/roll, /rules and /help."""

from collections.abc import Sequence

from bot.fights.record import Record
from bot.views import prompt
from bot.views.message import ROOM, Colour, Embed, Message, size
from bot.views.text import bold, escaped, figure, plain
from rules.analysis import choices
from rules.core.book import Topic
from rules.core.expression import Expression, Target, Thrown
from rules.core.fight import AnyFight
from rules.core.refusal import listed
from rules.core.state import Intent
from rules.core.system import AnySystem
from rules.engine import access
from rules.engine.commands import Caller
from rules.registry import SYSTEMS

_MARKS = {"[R]": "our ruling", "[P]": "published elsewhere", "[H]": "house figure"}


def roll(expression: Expression, thrown: Sequence[Thrown], secret: bool, rolls_over: bool = False) -> Message:
    """`rolls_over` says what a target given with "vs" means."""
    total = sum(each.value for each in thrown)
    title = f"🎲 {expression.written} = {figure(total)}" if len(expression.written) < 200 else f"🎲 {figure(total)}"
    head, colour = [], Colour.PLAIN
    if expression.label:
        head.append(bold(expression.label))
    if expression.target:
        target = expression.target.in_game(rolls_over)
        head.append(_verdict(target, total))
        colour = Colour.WON if target.met_by(total) else Colour.MISS
    if expression.divisor:
        head.append(f"Armour divisor ({expression.divisor})")
    lines = [f"{each.term.dice}: {_faces(each, '~~{}~~')}" for each in thrown if each.faces]
    files = []
    if size("\n".join([*head, *lines])) > ROOM:
        lines = ["Every face is in the attached file; those in brackets were dropped."]
        faces = "\n".join(f"{each.term.dice}: {_faces(each, '({})')}" for each in thrown if each.faces)
        files.append(("faces.txt", faces.encode()))
    return Message([Embed(title, "\n".join([*head, *lines]), colour)], files=files, private=secret)


def _verdict(target: Target, total: int) -> str:
    verdict = "succeeds" if target.met_by(total) else "fails"
    margin = abs(total - target.number)
    by = f" by {margin}" if margin else ""
    return f"Needs {target.comparison} {figure(target.number)}: **{verdict}**{by}"


def _faces(thrown: Thrown, dropped: str) -> str:
    return " ".join(str(face) if counts else dropped.format(face) for face, counts in thrown.faces)


def rules(found: Sequence[tuple[AnySystem | None, Topic]], related: Sequence[str] = ()) -> Message:
    embeds = []
    for system, topic in found:
        text = escaped(topic.text)
        for mark, meaning in _MARKS.items():
            text = text.replace(escaped(mark), f"*({meaning})*")
        footer = f"{system.title if system else 'Every system'} · {topic.kind}"
        embeds.append(Embed(f"📖 {plain(topic.name[:1].upper() + topic.name[1:])}", text, footer=footer))
    # Topics that would not fit whole are only named.
    left_out = []
    while len(embeds) > 1 and sum(size(each.title + each.text + each.footer) for each in embeds) > ROOM:
        embeds.pop()
        left_out.append(found[len(embeds)][1].name)
    others = list(dict.fromkeys([*reversed(left_out), *related]))
    if others:
        embeds.append(Embed(text=f"See also: {plain(listed(others))}."))
    return Message(embeds)


_GETTING_STARTED = """**With nothing prepared**
Type /encounter start, and the rest is taps: a game, enemies, Join, Begin.

**A prepared evening** is one command:
`/encounter start scene:Ford party:Knights`
/scene save keeps a fight's NPCs for that, and /npc create makes your own. The party keeps its wounds, \
and /party rest heals them.

**At any time**
/character create or /character import makes your hero, and /check rolls their skills. /roll takes any dice, \
/rules looks anything up, and /forget erases your data."""
_FOR_GMS = """**As a GM**
/next skips whoever is waited for, or closes the {round_name}. /undo takes back anything.
`/orders autopilot:true` lets NPCs fight by themselves, and `fighter:Bandit*` commands a group.
/fighter damage, /fighter heal and /fighter condition change anyone. /encounter set has the options."""
_MOST_ASKED, _MOST_LISTED = 12, 3  # fighters, so that help stays quick and short in a battle


def help_(fight: AnyFight | None, record: Record, caller: Caller) -> Message:
    games = listed(system.title for system in SYSTEMS.values())
    footer = f"Passado knows {games}, and is unofficial. {fight.system.credit if fight else ''}".strip()
    about = Embed("Passado, a combat referee", _GETTING_STARTED, footer=footer)
    if fight is None:
        return Message([about])
    gm = access.is_gm(fight, caller)
    lines = [escaped(prompt.waiting_line(fight, gm)), *_what_can_be_done(fight, caller)]
    lines.append("/encounter status and /log show where things stand, and /odds what an attack is worth.")
    if gm:
        lines.append("\n" + _FOR_GMS.format(round_name=fight.system.round_name))
    return Message([Embed("Right now", "\n".join(lines)), about], prompt.rows(fight, record))


def _what_can_be_done(fight: AnyFight, caller: Caller) -> list[str]:
    mine = access.owned(fight, caller)
    if not mine:
        return ["You have no fighter here. /join brings one in."]
    by_hand = [fighter for fighter in mine if fight.standing(fighter) and not fighter.autopilot]
    lines = []
    for fighter in by_hand[:_MOST_ASKED]:
        verbs = [f"/{verb}" for verb in fight.system.verbs if choices.completed(fight, fighter, Intent(verb))]
        if verbs:
            lines.append(f"{bold(fighter.name)} can use {listed(verbs, 'or')}.")
    return lines[:_MOST_LISTED]
