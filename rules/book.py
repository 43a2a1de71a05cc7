"""A system's words: its phrases, settings, conditions and /rules topics, read from its data files."""

import tomllib
from importlib.resources import files
from typing import TypeVar

import msgspec
from msgspec import Struct

X = TypeVar("X")


class Topic(Struct, frozen=True, forbid_unknown_fields=True):
    """In `text`, [R] follows a ruling of ours, [P] a rule published elsewhere, and [H] a house figure."""

    name: str
    text: str
    kind: str = "rule"


class Setting(Struct, frozen=True, forbid_unknown_fields=True):
    """Takes one of `choices`. With none it takes a whole number, or a length of time if it is a `duration`."""

    name: str
    default: str
    text: str
    choices: tuple[str, ...] = ()
    duration: bool = False


class Condition(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    text: str
    out: bool = False  # takes a fighter out of the fight
    gone: bool = False  # and out of reach of any attack
    fleeting: bool = False  # is not carried into the next fight
    aliases: tuple[str, ...] = ()


class Book(Struct, frozen=True, forbid_unknown_fields=True):
    """A phrase words a Did event, and may hold {who}, {whom}, {thing} and {amount}."""

    phrases: dict[str, str] = {}
    settings: tuple[Setting, ...] = ()
    conditions: tuple[Condition, ...] = ()
    topics: tuple[Topic, ...] = ()


def data_file(package: str, name: str, shape: type[X]) -> X:
    """A TOML table that ships with the package."""
    return msgspec.convert(tomllib.loads(files(package).joinpath(name).read_text("utf-8")), shape)


COMMON = data_file("rules", "book.toml", Book)
