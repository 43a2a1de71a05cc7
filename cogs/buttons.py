"""A fight's buttons and menus. A press becomes the same command that could have been typed."""

from collections.abc import Iterable
from functools import partial

from bot.app.client import Passado
from bot.fights.record import Record
from bot.fights.referee import require_live
from bot.gateway.dispatcher import Request
from bot.gateway.reply import delivered
from bot.storage.shelf import CHARACTERS
from bot.views import ids, menus
from bot.views.message import Message
from cogs.support import pages, sheets
from cogs.support.base import Cog, Interaction, picked
from cogs.support.routing import Handler, route
from rules.analysis import choices
from rules.core.fight import AnyFight
from rules.core.refusal import Refusal
from rules.core.state import PASS, AnyFighter, Intent
from rules.engine import access, acting, legality
from rules.engine.commands import Admit, Caller, Next, Play, ResolveAll

_GONE = "That is no longer possible. Use the newest message, or /encounter status."


def _find(token: int | str, intents: Iterable[Intent]) -> Intent:
    for intent in intents:
        if ids.token(intent) == int(token):
            return intent
    raise Refusal(_GONE)


async def _live(request: Request) -> tuple[AnyFight, Record]:
    fight, record = await request.fight()
    require_live(record, request.call)
    return fight, record


# Answers to a waiting attack or latecomer


async def _defend(request: Request, button: ids.Defend) -> None:
    fight, _ = await _live(request)
    pending = fight.pending(button.ticket)
    defences = fight.system.defences(fight, pending) if pending else []
    await _settle(request, Play(_find(button.defence, (defence.intent for defence in defences))))


async def _admit(request: Request, button: ids.Admit) -> None:
    await request.act(Admit(button.ticket, button.welcome))


async def _settle(request: Request, command: Play | ResolveAll) -> None:
    """Act, then take the buttons off the attack's message unless something on it still waits."""
    tickets = (await request.act(command)).record.marks.tickets
    message = request.interaction.message
    if message is None or message.flags.ephemeral:
        return
    buttons = [
        str(getattr(each, "custom_id", "")) for row in message.components for each in getattr(row, "children", ())
    ]
    waiting = {f"{kind}:{version}:{key}:" for key, version in tickets.items() for kind in ("defend", "admit")}
    if not any(button.startswith(tuple(waiting)) for button in buttons):
        channel = request.interaction.client.get_partial_messageable(request.channel)
        await delivered(channel.get_partial_message(message.id).edit(view=None), "the removal of spent buttons")


# A turn


def _offered(kind: ids.Offer, fight: AnyFight, fighter: AnyFighter) -> list[Intent]:
    """What lies behind one of a turn's buttons for this fighter. With nothing, raises the reason."""
    if kind == "attack":
        found = choices.attacks(fight, fighter)
    elif kind == "repeat":
        found = list(filter(None, [choices.repeat(fight, fighter)]))
    else:
        found = list(choices.others(fight, fighter, moves=kind == "move"))
    if found:
        return found
    enemy = fight.nearest_enemy(fighter)
    plainest = {"move": Intent("move", distance=1), "more": PASS, "repeat": fighter.last_attack}
    legality.plan(fight, fighter, plainest.get(kind) or Intent("attack", enemy.id if enemy else None))
    lacks = {"move": "nowhere to move", "repeat": "no attack to repeat", "attack": "nobody to attack"}
    raise Refusal(f"{fighter.name} has {lacks.get(kind, 'nothing else to do')} just now.")


def _odds_shown(fight: AnyFight, request: Request) -> bool:
    return access.sees_figures(fight, access.is_gm(fight, request.caller))


def _meant(fight: AnyFight, caller: Caller) -> list[AnyFighter]:
    """The caller's own who are waited for. With none, a GM is standing in for a player."""
    waited = {fighter.id for fighter in legality.step(fight).waiting}
    for group in (access.owned(fight, caller), access.commanded(fight, caller)):
        due = [fighter for fighter in group if fighter.id in waited]
        if due:
            return due[: choices.MOST]
    return access.require_fighters(fight, caller)[: choices.MOST]


async def _open(kind: ids.Offer, request: Request, chosen: bool = False) -> None:
    fight, record = await _live(request)
    if chosen:
        group = access.find_commanded(fight, request.caller, int(picked(request)))
    else:
        meant = _meant(fight, request.caller)
        group = acting.in_person(acting.able(fight, meant, partial(_offered, kind, fight)))
    show = request.reply.replace if chosen else request.reply.send
    if len(group) > 1:
        await show(menus.who(fight, record, kind, group))
        return
    (fighter,) = group
    offered = _offered(kind, fight, fighter)
    if kind == "repeat":
        await request.act(Play(offered[0], fighter.id))
    elif kind == "attack":
        await show(menus.targets(fight, record, fighter, offered, _odds_shown(fight, request)))
    else:
        await show(menus.deeds(fight, record, fighter, offered, moves=kind == "move"))


async def _actor(request: Request, fighter: int) -> tuple[AnyFight, Record, AnyFighter]:
    fight, record = await _live(request)
    return fight, record, access.find_commanded(fight, request.caller, fighter)[0]


async def _strike(request: Request, menu: ids.Strike) -> None:
    fight, _, fighter = await _actor(request, menu.fighter)
    plain = Intent("attack", int(picked(request)))
    await request.act(Play(choices.completed(fight, fighter, plain) or plain, fighter.id))


async def _ways(request: Request, menu: ids.Ways) -> None:
    fight, record, fighter = await _actor(request, menu.fighter)
    ways = choices.attacks_on(fight, fighter, access.find(fight, request.caller, int(picked(request))))
    if not ways:
        raise Refusal(_GONE)
    await request.reply.replace(menus.ways(fight, record, fighter, ways, _odds_shown(fight, request)))


async def _way(request: Request, menu: ids.Way) -> None:
    fight, _, fighter = await _actor(request, menu.fighter)
    ways = choices.attacks_on(fight, fighter, access.find(fight, request.caller, menu.target))
    await request.act(Play(_find(picked(request), ways), fighter.id))


async def _do(request: Request, pressed: ids.Do) -> None:
    fight, _, fighter = await _actor(request, pressed.fighter)
    offered = choices.others(fight, fighter, moves=pressed.move is not None)
    token = picked(request) if pressed.move is None else pressed.move
    await request.act(Play(_find(token, offered), fighter.id))


async def _pick(request: Request, button: ids.Pick) -> None:
    fight, _ = await _live(request)
    await request.act(Play(_find(button.choice, legality.step(fight).choices), together=True))


async def _page(request: Request, button: ids.Page) -> None:
    reading = pages.status if button.reading == "status" else pages.history
    await request.reply.replace(await reading(request, button.number))


class Buttons(Cog):
    def __init__(self, bot: Passado) -> None:
        super().__init__(bot)
        self._handlers: dict[type[ids.Id], Handler] = {
            ids.Attack: lambda request, _: _open("attack", request),
            ids.Repeat: lambda request, _: _open("repeat", request),
            ids.Move: lambda request, _: _open("move", request),
            ids.More: lambda request, _: _open("more", request),
            ids.Who: lambda request, menu: _open(menu.offer, request, chosen=True),
            ids.Strike: _strike,
            ids.Ways: _ways,
            ids.Way: _way,
            ids.Do: _do,
            ids.Pick: _pick,
            ids.EndTurn: lambda request, _: request.act(Play(PASS, together=True)),
            ids.Pass: lambda request, button: request.act(Play(PASS, button.fighter)),
            ids.Next: lambda request, _: request.act(Next()),
            ids.Skip: lambda request, _: request.act(Next(as_gm=True)),
            ids.Defend: _defend,
            ids.ResolveAll: lambda request, _: _settle(request, ResolveAll()),
            ids.Admit: _admit,
            ids.Status: lambda request, _: pages.status(request),
            ids.Page: _page,
            ids.Join: lambda request, _: sheets.join(bot.shelves, request, None, None),
            ids.Seat: self._seat,
        }

    @Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        await route(interaction, self._handlers)

    async def _seat(self, request: Request, seat: ids.Seat) -> Message | None:
        fight, _ = await request.fight()
        token = seat.character if seat.character.isdecimal() else picked(request)
        if any(fighter.owner == request.caller.id for fighter in access.visible(fight, gm=False)):
            raise Refusal("You have a fighter in this fight already. /fighter show has their sheet.")
        if any(applicant.owner == request.caller.id for applicant in fight.encounter.applicants):
            raise Refusal("You have asked to join, and wait for the GM. /join with a character asks anew.")
        for name in await sheets.on_offer(self.bot.shelves, request.caller.id, CHARACTERS, fight.system):
            if str(ids.token(name)) == token:
                return await sheets.join(self.bot.shelves, request, name, seat.side or None)
        raise Refusal("That character is no longer on offer. Use /join again.")


async def setup(bot: Passado) -> None:
    await bot.add_cog(Buttons(bot))
