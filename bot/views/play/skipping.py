"""The buttons that move a fight on: each names those who would lose a turn by it."""

from typing import ClassVar

from bot.fights.record import Record
from bot.views.kit import ids
from bot.views.kit.labels import LABEL, label, squeezed
from bot.views.kit.message import Button, Embed, Message, size
from bot.views.kit.text import names, plain, runs
from rules.analysis import tapping
from rules.core.words import Text, tr, trn, vocab
from rules.engine.secrets import Known

_NAMED = 16  # fighters; no label could name more


class Pass(ids.InTurn, frozen=True, tag="pass"):
    """Ends one fighter's turn."""

    says_for_whom: ClassVar[bool] = True

    fighter: int


class Next(ids.InTurn, frozen=True, tag="next"):
    """Closes a round that waits for nobody."""

    says_for_whom: ClassVar[bool] = True


class Skip(ids.InTurn, frozen=True, tag="skip"):
    """Moves the fight on past those whom it waits for."""

    says_for_whom: ClassVar[bool] = True

    named: int | None = None  # a token of those whom its label names; if others would be skipped, it asks first


def buttons(fight: Known, record: Record) -> list[Button]:
    now, step = ids.moment(record), fight.step
    seen = step.waiting
    if not (seen or fight.waits_for_gm):
        holding = [fighter.name for fighter in step.holding]
        skips = tr("skips {fighters}", fighters=names(holding)) if holding else ""
        text = label(tr("Close {round}", round=vocab(fight.system.round_name)), name=skips)
        return [Button(text, str(Next(*now)), "secondary" if holding else "primary")]
    found, onward = [], tapping.onward(fight.whole, step)
    players = [fighter for fighter in seen if fighter.owner and fighter.owner not in fight.encounter.gms]
    if step.whole_round and len(players) == 1 and len(seen) > 1 and not onward.unopposed:
        text = label(tr("Skip {fighters}", fighters=players[0].name))
        found.append(Button(text, str(Pass(*now, players[0].id))))
    text, named = _label(fight, onward)
    skip = Skip(*now, token(onward) if named else 0)
    obvious = onward.unopposed or (bool(seen) and all(fighter.autopilot for fighter in seen))
    return [*found, Button(text, str(skip), "primary" if obvious else "secondary")]


def token(onward: tapping.Onward) -> int:
    """Changes when a button that moves the fight on would no longer do what its label says."""
    return ids.token(onward.kind) ^ ids.token([fighter.id for fighter in onward.skipped])


def _label(fight: Known, onward: tapping.Onward) -> tuple[str, bool]:
    """The label, and whether the button can act at once. One that can't name all whom it skips asks first."""
    if onward.kind == "autopilot":
        return tr("Play autopilot"), True
    skipped, word = onward.skipped, vocab(fight.system.round_name)
    if not skipped:
        return _naming_nobody(onward, word), True
    if len(skipped) == 1:
        room = LABEL - len(_naming(onward, word, ""))
        return _naming(onward, word, squeezed(skipped[0].name, room)), True
    if len(skipped) <= _NAMED:
        text = _naming(onward, word, runs([fighter.name for fighter in skipped]).replace(" › ", ", "))
        if size(text) <= LABEL:
            return text, True
    counted = _naming(onward, word, trn("{count} fighter", "{count} fighters", len(skipped)))
    # With no enemy left, little is lost, and the footer has the names.
    return (counted, True) if onward.unopposed else (f"{counted}…", False)


def _naming(onward: tapping.Onward, word: Text, fighters: str) -> str:
    if onward.unopposed:
        return tr("Close {round} · skips {fighters}", round=word, fighters=fighters)
    if onward.kind == "close":
        return tr("Skip {fighters}; close {round}", round=word, fighters=fighters)
    return tr("Skip {fighters}", fighters=fighters)


def _naming_nobody(onward: tapping.Onward, word: Text) -> str:
    if onward.unopposed:
        return tr("Close {round} · skips turn", round=word)
    if onward.kind == "close":
        return tr("Skip turn; close {round}", round=word)
    return tr("Skip turn")


def confirm(fight: Known, record: Record, onward: tapping.Onward) -> Message:
    """Names everyone whom the GM is about to skip, where a button's label could not."""
    skip = str(Skip(*ids.moment(record), token(onward)))
    if onward.kind == "autopilot":
        text = tr("Fighters on autopilot are waited for now, and play before anyone is skipped.")
        return Message([Embed(text=text)], [[Button(tr("Play autopilot"), skip, "primary")]])
    who = plain(names((fighter.name for fighter in onward.skipped), most=len(onward.skipped)))
    word = vocab(fight.system.round_name)
    if onward.kind != "close":
        question = tr("Skip {fighters}?", fighters=who) if who else tr("Skip the turn?")
        return Message([Embed(text=question)], [[Button(tr("Skip them"), skip, "danger")]])
    if who:
        question = tr("Skip {fighters} and close the {round}?", fighters=who, round=word)
    else:
        question = tr("Skip the turn and close the {round}?", round=word)
    button = Button(tr("Skip them and close the {round}", round=word), skip, "danger")
    return Message([Embed(text=question)], [[button]])
