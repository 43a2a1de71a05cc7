"""A person's characters."""

from collections.abc import Iterable, Mapping

from bot.views import ids
from bot.views.answer import noted
from bot.views.message import Button, Choice, Embed, Menu, Message, Row, abridged, cut, in_rows, paged
from bot.views.text import bold, dotted, plain
from rules.registry import SYSTEMS
from rules.sheets.character import Character


class Blank(ids.Id, frozen=True, tag="blank"):
    """Opens an empty form."""

    system: str


class Form(ids.Id, frozen=True, tag="form"):
    system: str
    editing: str  # the token of the name that the sheet had, or empty for a new sheet


class Mend(ids.Id, frozen=True, tag="mend"):
    """Opens a form that was turned down, with what was typed."""

    system: str
    editing: str
    draft: str


def sheet(character: Character, heading: str = "") -> Message:
    system, name = character.system, plain(character.sheet.name)
    pools = system.pools_of(character.sheet).items()
    lines = [
        dotted((plain(system.title), *(f"**{pool.current}/{pool.max}** {key}" for key, pool in pools if pool.max))),
        *(f"{bold(label)}: {plain(cut(text, 900))}" for label, text in system.figures(character.sheet)),
    ]
    embeds = [Embed(f"{heading} {name}".strip(), abridged(lines, 2400, "/character export"))]
    files = []
    if character.notes:
        notes = noted(character.notes)
        embeds.append(Embed(text=abridged(notes, 3000, "the attached file")))
        if len(paged(notes, 3000)) > 1:
            files.append(("notes.txt", "\n".join(character.notes).encode()))
    return Message(embeds, files=files)


def listing(names: Mapping[str, str]) -> Message:
    lines = []
    for key in dict.fromkeys(names.values()):
        lines += [f"{bold(SYSTEMS[key].title)}", *(plain(name) for name, system in names.items() if system == key)]
    lines = lines or ["You have none yet. Use /character create, or /character import with a file."]
    first, *more = ("\n".join(page) for page in paged(lines))
    return Message([Embed("Your characters", first), *(Embed(text=text) for text in more)])


def choice_to_join(names: Iterable[str], ready_made: bool, side: str | None) -> Message:
    offered = list(names)
    buttons = [Button(name, str(ids.Seat(str(ids.token(name)), side or "")), "primary") for name in offered]
    rows: list[Row] = in_rows(buttons, 3)
    if len(offered) > 12:
        choices = [Choice(name, str(ids.token(name))) for name in offered]
        rows = [
            Menu("Choose a character", str(ids.Seat(f"menu{n}", side or "")), choices[n : n + 25])
            for n in range(0, len(choices), 25)
        ]
    text = "You have no character for this game. Take a ready-made one, or make your own with /character create."
    return Message([Embed("Who joins the fight?", text if ready_made else "")], rows)


def choice_of_game() -> Message:
    buttons = [Button(system.title, str(Blank(key)), "primary") for key, system in SYSTEMS.items()]
    return Message([Embed("A character for which game?")], in_rows(buttons))
