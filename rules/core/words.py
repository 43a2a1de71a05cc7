"""All that a user reads: a template with its arguments, put into words in the reader's language.

The rules know no reader, so they make a `Text` with `msg`, which may be stored. Views have one, and call `tr`.
A template is a gettext message in English. Its arguments are `{name}`, or `{name:,}` for a number with its thousands.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO
from itertools import accumulate
from typing import Literal, NamedTuple

from babel import Locale
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal
from msgspec import Struct

ENGLISH = "en"
_CATALOGUES = files("rules").joinpath("locale")
_ARGUMENT = re.compile(r"\{(\w+(?::,)?)\}")
LONGEST = 6000  # characters of one Text, or an edited export could nest templates into gigabytes
_LONGEST_NAME = 60

_language = ContextVar("language", default=ENGLISH)

Escape = Callable[[str], str]


class speaking:
    """Whatever is put into words inside the `with` is in that language."""

    def __init__(self, language: str) -> None:
        self._language = language

    def __enter__(self) -> None:
        self._token = _language.set(self._language)

    def __exit__(self, *_: object) -> None:
        _language.reset(self._token)


def language() -> str:
    return _language.get()


@cache
def languages() -> tuple[str, ...]:
    """English, and each that has a catalogue."""
    files_there = _CATALOGUES.iterdir() if _CATALOGUES.is_dir() else ()
    return (ENGLISH, *sorted(file.name.removesuffix(".po") for file in files_there if file.name.endswith(".po")))


@cache
def language_for(locale: str) -> str:
    """The language for a reader whose locale is such as fr or pt-BR."""
    tag = locale.replace("-", "_")
    return next((each for each in (tag, tag.partition("_")[0]) if each in languages()), ENGLISH)


class _Catalogue(NamedTuple):
    messages: NullTranslations
    names: dict[tuple[str, str], str]  # by context and key, the translations that are short and have no arguments


@cache
def _read(language: str) -> _Catalogue:
    if language == ENGLISH:
        return _Catalogue(NullTranslations(), {})
    with _CATALOGUES.joinpath(f"{language}.po").open("rb") as source:
        entries = read_po(source)
    names = {}
    for entry in entries:
        key, text = entry.id, entry.string
        if text and not isinstance(text, str):
            # French has a form for millions beside its plural, and one translation serves for both.
            entry.string = tuple(accumulate(text, lambda earlier, form: form or earlier))
        if isinstance(key, str) and isinstance(text, str) and text and 0 < len(key) <= _LONGEST_NAME and "{" not in key:
            names[entry.context or "", key] = text
    compiled = BytesIO()
    write_mo(compiled, entries)
    compiled.seek(0)
    return _Catalogue(GNUTranslations(compiled), names)


def _catalogue(language: str) -> NullTranslations:
    return _read(language).messages


def names_in(language: str) -> Mapping[tuple[str, str], str]:
    """What might be a name in that language, by its context and its key."""
    return _read(language).names


@cache
def _locale(language: str) -> Locale:
    return Locale.parse("en_GB" if language == ENGLISH else language)


class _Text(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="is"):
    def worded(self, escape: Escape = str) -> str:
        """In the current language. `escape` is applied to each name in it, and not to the template's own words."""
        raise NotImplementedError

    def __str__(self) -> str:
        return self.worded()


class Template(_Text, frozen=True, tag="template"):
    key: str
    arguments: "tuple[tuple[str, Argument], ...]" = ()
    plural: str = ""  # the key for when the argument `count` is not 1
    context: str = ""

    def worded(self, escape: Escape = str) -> str:
        values = dict(self.arguments)
        count = values.get("count")
        if self.plural and isinstance(count, int):
            template = _catalogue(language()).ngettext(self.key, self.plural, count)
        else:
            template = _translated(self.key, self.context)
        return _filled(template, values, escape, LONGEST)


class Vocab(_Text, frozen=True, tag="vocab"):
    """The name of a weapon, a skill, a condition or the like: translated if it is ours, else shown as it is."""

    key: str
    context: str = ""

    def worded(self, escape: Escape = str) -> str:
        return escape(_translated(self.key, self.context))


class Listing(_Text, frozen=True, tag="listing"):
    items: "tuple[Argument, ...]"
    last: Literal["and", "or"] | None = None  # with none, `separator` stands between all
    separator: Literal[", ", " ", " · ", " + ", "\n"] = ", "
    capital: bool = False

    def worded(self, escape: Escape = str) -> str:
        items, room = [], LONGEST
        for item in self.items:
            items.append(_argument(item, escape))
            room -= len(items[-1])
            if room < 0:
                break
        if self.last is None:
            text = self.separator.join(items)
        else:
            text = format_list(items, "or" if self.last == "or" else "standard", _locale(language()))
        return text[:1].upper() + text[1:] if self.capital else text

    def __bool__(self) -> bool:
        return bool(self.items)


Text = Template | Vocab | Listing
Argument = str | int | float | Template | Vocab | Listing
"""A string among a template's arguments is a user's own text, and is never translated."""

Words = str | Template | Vocab | Listing
"""A label in an event, or whatever else the rules hand to a view. A string is a key for `vocab`."""


def _translated(key: str, context: str = "") -> str:
    spoken = _language.get()
    if spoken == ENGLISH or not key:  # gettext keeps a catalogue's headers under the empty one
        return key
    catalogue = _catalogue(spoken)
    if context:
        in_context = catalogue.pgettext(context, key)
        if in_context != key:
            return in_context
    return catalogue.gettext(key)


def _argument(value: Argument, escape: Escape) -> str:
    if isinstance(value, str):
        return escape(value)
    if isinstance(value, _Text):
        return value.worded(escape)[:LONGEST]
    if isinstance(value, float):
        return decimal(value)
    return str(value)


def _filled(template: str, values: dict[str, Argument], escape: Escape = str, room: float = math.inf) -> str:
    """Not str.format, which would let the template in an edited export read its arguments' attributes."""
    shown = {}
    for name, value in values.items():
        shown[name] = escape(value) if isinstance(value, str) else _argument(value, escape)
    pieces = _ARGUMENT.split(template)
    for at in range(1, len(pieces), 2):
        gap = pieces[at]
        text = shown.get(gap)
        if text is None:
            text = _in_thousands(gap, values, shown)
        pieces[at] = text
        room -= len(text)
        if room < 0:
            return "".join(pieces[: at + 2])
    return "".join(pieces)


def _in_thousands(gap: str, values: dict[str, Argument], shown: dict[str, str]) -> str:
    """A gap that has no argument is left as it is."""
    name = gap.removesuffix(":,")
    value = values.get(name)
    if isinstance(value, int):
        return format_decimal(value, locale=_locale(language()))
    return shown.get(name, f"{{{gap}}}")


def decimal(value: float, places: int = 6) -> str:
    """With the language's decimal mark, and no zeros at its end."""
    return format_decimal(round(value, places), "0.######", _locale(language()))


# For a reader who is not known yet


def msg(template: str, /, **arguments: Argument) -> Template:
    return Template(template, tuple(arguments.items()))


def msgn(one: str, many: str, count: int, /, **arguments: Argument) -> Template:
    """Chosen by `count`, which is also an argument."""
    return Template(one, (("count", count), *arguments.items()), many)


def msgc(context: str, template: str, /, **arguments: Argument) -> Template:
    """`context` tells apart two meanings of one English word."""
    return Template(template, tuple(arguments.items()), context=context)


def vocab(words: Words, context: str = "") -> Text:
    return Vocab(words, context) if isinstance(words, str) else words


def verbatim(text: str) -> Text:
    """A user's own text, or what they would type, in a place where a bare string would be taken for a key."""
    return Listing((text,))


def capitalised(words: Words) -> Text:
    return Listing((vocab(words),), capital=True)


def slash(command: str) -> Template:
    """One of our commands as an argument. As a string it would be taken for a name, which can't be tapped."""
    return Template("/{name}", (("name", command.removeprefix("/")),))


def listed(items: Iterable[Argument], last: Literal["and", "or"] = "and", most: int = 12) -> Text:
    """Items as a sentence lists them, cut short after `most`."""
    found = tuple(items)
    if len(found) > most:
        return msg("{items} and {count} more", items=Listing(found[:most]), count=len(found) - most)
    return Listing(found, last)


def joined(items: Iterable[Argument], separator: Literal[", ", " ", " · ", " + ", "\n"] = ", ") -> Listing:
    """Whole sentences or labels, one after another. Empty ones are left out."""
    return Listing(tuple(item for item in items if item or item == 0), separator=separator)


def N_(key: str) -> str:
    """Marks a key for the catalogue. It stays a string, and is translated where it is shown."""
    return key


def NC_(context: str, key: str) -> str:
    return key


# For the reader of now


def tr(template: str, /, **arguments: Argument) -> str:
    text = _translated(template)
    return _filled(text, arguments) if arguments else text


def trn(one: str, many: str, count: int, /, **arguments: Argument) -> str:
    return _filled(_catalogue(language()).ngettext(one, many, count), {"count": count, **arguments})


def trc(context: str, template: str, /, **arguments: Argument) -> str:
    return _filled(_translated(template, context), arguments)


def worded(words: Words, context: str = "") -> str:
    """What the rules have handed over, in the reader's language."""
    return _translated(words, context) if isinstance(words, str) else words.worded()
