"""The buttons that answer a waiting attack, or a latecomer."""

from bot.app.client import Passado
from bot.views import defence_prompt, ids, paging
from bot.views.message import Choice, Embed, Message
from cogs.support.routing import RoutingCog
from cogs.support.taps import GONE, Response, Tap, find, tapped
from rules.core.refusal import Refusal
from rules.engine import access
from rules.engine.commands import Admit, Play, ResolveAll
from rules.engine.defending import AnswerAll


def _blows(tap: Tap, attack: int) -> defence_prompt.Blows:
    """All that wait on this attack's target, if the presser may answer them."""
    pending = tap.fight.pending(attack)
    if pending is None:
        raise Refusal(GONE)
    access.find_commanded(tap.fight, tap.caller, pending.target)
    return [each for each in tap.fight.encounter.pending if each.target == pending.target]


def _defend(tap: Tap, button: ids.Defend) -> Response:
    pending = tap.fight.pending(button.ticket)
    defences = tap.fight.system.defences(tap.fight, pending) if pending else []
    return Play(find(button.defence, [defence.intent for defence in defences]))


def _defender(tap: Tap, button: ids.Defender) -> Response:
    return defence_prompt.in_private(tap.fight, tap.record, _blows(tap, button.ticket))


def _defenders(tap: Tap, pressed: ids.Defenders) -> Response:
    fight = tap.fight
    if tap.values:
        return defence_prompt.in_private(fight, tap.record, _blows(tap, int(tap.value)))
    commanded = {fighter.id for fighter in access.commanded(fight, tap.caller)}
    theirs = [blows for blows in defence_prompt.by_defender(fight) if blows[0].target in commanded]
    if not theirs:
        raise Refusal("No attack waits on a fighter of yours.")
    if len(theirs) == 1:
        return defence_prompt.in_private(fight, tap.record, theirs[0])

    def describe(blows: defence_prompt.Blows) -> Choice:
        against = f"against {defence_prompt.blows_line(fight, blows)}"
        return Choice(fight.fighters[blows[0].target].name, str(blows[0].id), against)

    return Message([Embed("Who defends?")], [paging.menu("Choose a fighter", pressed, theirs, describe, tap.page or 0)])


def _always(tap: Tap, button: ids.Always) -> Response:
    return defence_prompt.standing_orders(tap.fight, tap.record, _blows(tap, button.ticket)[0])


def _answer_all(tap: Tap, button: ids.AnswerAll) -> Response:
    return AnswerAll(_blows(tap, button.ticket)[0].target, button.order, button.always)


class Defences(RoutingCog):
    handlers = {
        ids.Defend: tapped(_defend),
        ids.Defender: tapped(_defender),
        ids.Defenders: tapped(_defenders),
        ids.Always: tapped(_always),
        ids.AnswerAll: tapped(_answer_all),
        ids.ResolveAll: tapped(lambda tap, button: ResolveAll()),
        ids.Admit: tapped(lambda tap, button: Admit(button.ticket, button.welcome)),
    }


async def setup(bot: Passado) -> None:
    await bot.add_cog(Defences(bot))
