"""The screens of /character build. Each id holds the whole half-made character, so nothing is stored."""

from collections.abc import Sequence
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from bot.views.fighters import characters
from bot.views.kit import ids
from bot.views.kit.message import OPTIONS, Button, Choice, Embed, Menu, Message, Row, cut, in_rows
from bot.views.kit.text import dotted, sentence, shown
from rules.core.building import Option, Pick, Share
from rules.core.state import Post
from rules.core.system import AnySystem
from rules.core.words import Text, capitalised, joined, msg, tr, vocab, worded
from rules.registry import SYSTEMS
from rules.sheets.draft import Answer, Draft

Move = Literal["new", "pick", "next", "up", "down", "back", "page", "roll", "name"]

_RECAP = 120  # characters
LONGEST_DOOR = 46  # characters, which is what an id has left beside a draft

_POSTS = (None, *get_args(Post))


class Door(Struct, frozen=True):
    """What the character joins once it is named: a party, or else the channel's fight."""

    party: int | None = None
    companion: bool = False
    side: str | None = None
    post: Post | None = None
    dice: tuple[int, ...] = ()

    def __str__(self) -> str:
        # One digit holds two options, since an id has no room to spare.
        options = 2 * _POSTS.index(self.post) + self.companion
        dice = "".join(f",{roll}" for roll in self.dice)
        return f"{options}{self.party or ''}{dice}/{self.side or ''}"

    @classmethod
    def read(cls, wire: str) -> "Door":
        numbers, _, side = wire[1:].partition("/")
        party, *dice = numbers.split(",")
        post, companion = divmod(int(wire[0]), 2)
        return cls(int(party) if party else None, bool(companion), side or None, _POSTS[post], tuple(map(int, dice)))


class Enter(ids.Id, frozen=True, tag="door"):
    """Joins with one character, as `characters.Seat` does, and with all the options of a door."""

    character: str
    door: str


class Build(ids.Id, frozen=True, tag="build"):
    game: int  # its place among the games, since a key would leave no room for a side's name
    draft: str = ""
    move: Move = "new"
    page: int = 0
    door: str = ""  # a Door, or empty if the character is only saved


class Named(ids.Id, frozen=True, tag="named"):
    """The form that asks for the name."""

    game: int
    draft: str
    door: str = ""


class NamedToJoin(Named, frozen=True, tag="named-join"):
    """The same, on the way through a door."""


def start(system: AnySystem, door: str = "") -> Build:
    return Build(list(SYSTEMS).index(system.key), door=door)


def offer(system: AnySystem, door: Door) -> Button:
    return Button(tr("Build your own"), str(start(system, str(door))), "success")


def choice_of_game() -> Message:
    buttons = [Button(worded(system.title), str(start(system)), "primary") for system in SYSTEMS.values()]
    return Message([Embed(tr("A character for which game?"))], in_rows(buttons))


def screen(draft: Draft, door: str = "", page: int = 0) -> Message:
    here = replace(start(draft.system, door), draft=draft.packed(), page=page)
    if draft.now is None:
        return _review(draft, here)
    step = draft.now.step
    pages = _pages(draft.now)
    offered = pages[page % len(pages)]
    lines = [sentence(vocab(step.text))]
    buttons = [_button(tr("Back"), here, "back")] if draft.done else []
    if len(pages) > 1:
        label = tr("List {page}/{pages}", page=page % len(pages) + 1, pages=len(pages))
        buttons.append(_button(label, replace(here, page=(page + 1) % len(pages)), "page"))
    if isinstance(step, Pick):
        rows: list[Row] = [_pick_menu(step, offered, here)]
        if step.none:
            buttons.append(_button(worded(step.none), here, "next"))
    else:
        lines += [dotted(_chosen(draft.now)), _points_left(draft.now, step)]
        rows = _share_menus(draft.now, offered, here)
        buttons.append(_button(tr("Spread the rest") if offered else tr("Next"), here, "next"))
    buttons.append(_button(tr("🎲 Roll the rest"), here, "roll"))
    title = tr("Step {number}: {step}", number=len(draft.done) + 1, step=vocab(step.title))
    return Message([Embed(title, "\n".join(filter(None, lines)), footer=_recap(draft))], [*rows, buttons])


def _review(draft: Draft, here: Build) -> Message:
    lines = characters.summary(draft.character(tr("Nameless")))
    label = tr("Name and join") if here.door else tr("Name and save")
    buttons = [
        Button(label, str(replace(here, move="name")), "success"),
        _button(tr("Back"), here, "back"),
        Button(tr("Start again"), str(start(draft.system, here.door))),
    ]
    return Message([Embed(tr("Only the name is missing"), "\n".join(lines))], [buttons])


def finished(name: str) -> Message:
    """Takes the place of the last screen, once the character has gone through its door."""
    return Message([Embed(text=sentence(msg("{name} is saved. /character edit changes the sheet.", name=name)))])


def _button(label: str, here: Build, move: Move) -> Button:
    return Button(label, str(replace(here, move=move)))


def _pages(answer: Answer) -> list[Sequence[Option]]:
    options = answer.raisable()
    return [options[first : first + OPTIONS] for first in range(0, len(options), OPTIONS)] or [[]]


def _name(option: Option) -> Text:
    return capitalised(option.label or option.key)


def _chosen(answer: Answer) -> list[Text]:
    chosen = [option for option in answer.step.options if answer.levels[option.key]]
    if isinstance(answer.step, Pick):
        return [_name(option) for option in chosen]
    return [joined((_name(option), option.figure(answer.levels[option.key])), " ") for option in chosen]


def _recap(draft: Draft) -> str:
    """What the last tap came to, since that tap also left its step."""
    if not draft.done:
        return worded(draft.system.title)
    last = draft.done[-1]
    chosen = joined(_chosen(last))
    if isinstance(last.step, Pick) and _chosen(last):
        chosen = joined((vocab(last.step.title), chosen), " · ")
    return cut(worded(chosen), _RECAP)


def _points_left(answer: Answer, step: Share) -> str:
    counts = [f"{shown(budget) if budget else ''} {answer.left(budget)}".strip() for budget in step.budgets]
    return tr("**Points left: {points}**", points=", ".join(counts))


def _value(option: Option, level: int) -> str:
    """It changes with the level, or the practice table's page would keep the option ticked on the next screen."""
    return f"{level}:{option.key}"


def keys_of(values: Sequence[str]) -> list[str]:
    return [value.partition(":")[2] for value in values]


def _pick_menu(step: Pick, offered: Sequence[Option], here: Build) -> Menu:
    choices = [Choice(worded(_name(option)), _value(option, 0), worded(option.note)) for option in offered]
    return Menu(tr("Choose…"), str(replace(here, move="pick")), choices, step.most)


def _share_menus(answer: Answer, offered: Sequence[Option], here: Build) -> list[Row]:
    def choices(options: Sequence[Option], by: int) -> list[Choice]:
        found = []
        for option in options:
            level = answer.levels[option.key]
            label = f"{worded(_name(option))} {option.figure(level)}"
            if by:
                label += f" → {option.figure(level + by)}"
            found.append(Choice(label, _value(option, level), worded(option.note)))
        return found

    menus: list[Row] = []
    if offered:
        favour, up = (str(replace(here, move=move)) for move in ("pick", "up"))
        menus.append(Menu(tr("Put the points left into…"), favour, choices(offered, 0), OPTIONS))
        menus.append(Menu(tr("Raise by one…"), up, choices(offered, 1), answer.at_once()))
    if lowerable := answer.lowerable():
        menus.append(Menu(tr("Lower by one…"), str(replace(here, move="down")), choices(lowerable, -1), OPTIONS))
    return menus
