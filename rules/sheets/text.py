"""Files as people save them: any usual encoding and line ends, and JSON or TOML that a word processor has touched."""

import codecs
import json
import re
import sys
import tomllib
from collections.abc import Callable
from typing import Any

from rules.core import limits
from rules.core.refusal import Refusal, quoted

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_PLAIN = str.maketrans(
    dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u200b\u2060\ufeff", "")
)
_HALF_CHARACTER = re.compile(r"(?i)\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2}))")
_MOST_TOML = 100_000  # characters outside comments; tomllib is slow, and quadratic in a dotted key
_SYNTAX = (json.JSONDecodeError, tomllib.TOMLDecodeError)
# The parsers' commonest complaints, as what to do about them.
_TRAILING_COMMA = "no comma may follow the last entry"
_CAUSES = {
    "Invalid value": 'a value is a number, or text in quotes, as in name = "Gawain"',
    "Expected '=' after a key in a key/value pair": 'write key = value, and quote a key with spaces: "big shield" = 12',
    "Cannot overwrite a value": "this key is given twice",
    "Illegal character '\\n'": "a closing quote is missing",
    "Unclosed array": "a comma or the closing ] of a list is missing, here or just before",
    "Expected newline or end of document after a statement": "more follows the value; put text in quotes",
    "Expecting value": "a value is a number, or text in double quotes",
    "Expecting property name enclosed in double quotes": "a key goes in double quotes",
    "Invalid control character at": "a closing quote is missing, or the text holds a tab",
    "Extra data": "more follows the closing bracket",
}
_TOO_DEEP = "The file is nested far more deeply than Passado reads."


def require_size(size: int, most: int, what: str) -> None:
    if size > most:
        raise Refusal(f"{what} has at most {most // limits.MEGABYTE} MB, and this file is larger.")


def decoded(data: bytes) -> str:
    """The text, with Unix line ends."""
    encoding = next((name for bom, name in _BOMS if data.startswith(bom)), "utf-8")
    if encoding == "utf-8" and data[:2].count(0) == 1:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8" or data.startswith(codecs.BOM_UTF8):
            raise Refusal("The file is damaged, or is not text. Save it again as plain UTF-8 text.") from None
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise Refusal("That is not a text file. Save it as plain text and try again.")
    text = text.lstrip("\ufeff\u200b").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    # A sheet copied out of a chat comes in a code fence.
    text = re.sub(r"\A\s{0,99}```\w{0,9}", "", text).rstrip().removesuffix("```")
    if not text.strip():
        raise Refusal("The file is empty.")
    return text


class _Twice(Exception):
    """A JSON object repeats a key, of which Python would quietly keep the last."""


def parse_json(text: str) -> Any:
    # Python would read these, and then fail to store or send them.
    for escape in _HALF_CHARACTER.finditer(text):
        if escape[1]:
            number = text.count("\n", 0, escape.start()) + 1
            raise _unreadable("JSON", text, number, f"{escape[0]} is only half of a character")
    try:
        return _parsed(lambda source: json.loads(source, object_pairs_hook=_table, parse_constant=str), text)
    except _Twice as twice:
        key = str(twice)
        pieces = text.split(f'"{key}":', 3)
        # With a third namesake somewhere, the line can't be told.
        line = text.count("\n", 0, len(text) - len(pieces[-1])) + 1
        raise Refusal(f"Line {line}: " * (len(pieces) == 3) + f"{quoted(key)} is given twice. Keep one.") from None
    except json.JSONDecodeError as error:
        before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 1]
        number, cause = error.lineno, _CAUSES.get(error.msg, error.msg.removesuffix(" at"))
        # A parser meets these on the line after the one to mend, but for a trailing comma from Python 3.13 on.
        if "trailing comma" in error.msg:
            cause = _TRAILING_COMMA
        elif before.endswith(",") and after in ("}", "]"):
            number, cause = before.count("\n") + 1, _TRAILING_COMMA
        elif error.msg == "Expecting ',' delimiter":
            number, cause = before.count("\n") + 1, "a comma or a closing bracket is missing"
        elif after in ("/", "#"):
            cause = "it can't hold comments"
        raise _unreadable("JSON", text, number, cause) from None


def parse_toml(text: str) -> dict[str, Any]:
    lines = meaningful_lines(text)
    if sum(map(len, lines.values())) > _MOST_TOML:
        raise Refusal(f"A TOML sheet has at most {_MOST_TOML:,} characters outside its comments.")
    if any(line.count(".") > 200 for line in lines.values()):
        raise Refusal(_TOO_DEEP)
    try:
        table: dict[str, Any] = _parsed(tomllib.loads, "\n".join(lines.values()) + "\n")
    except tomllib.TOMLDecodeError as error:
        cause, numbers = str(error).rpartition(" (at ")[0], list(lines)
        cause = "this table is given twice" if cause.startswith("Cannot declare") else cause
        number = numbers[min(_progress(error)[0], len(numbers)) - 1]
        raise _unreadable("TOML", text, number, _CAUSES.get(cause, cause)) from None
    return table


def meaningful_lines(text: str) -> dict[int, str]:
    """By number, those that are neither blank nor a comment."""
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return {number: line for number, line in lines if line and line[0] != "#"}


def _parsed(parse: Callable[[str], Any], text: str) -> Any:
    try:
        try:
            return parse(text)
        except _SYNTAX as first:
            # Only now, since curly quotes in a file that parses are part of somebody's name.
            try:
                return parse(_straightened(text))
            except _SYNTAX as second:
                raise max(second, first, key=_progress) from None
    except RecursionError:
        raise Refusal(_TOO_DEEP) from None
    except _SYNTAX:
        raise
    except ValueError:
        raise Refusal("The file holds a number that is far too long.") from None


def _progress(error: Exception) -> tuple[int, int]:
    """The line and column that a parser had reached."""
    if isinstance(error, json.JSONDecodeError):
        return error.lineno, error.colno
    place = re.search(r"\(at line (\d+), column (\d+)\)$", str(error))
    return (int(place[1]), int(place[2])) if place else (sys.maxsize, 0)


def _straightened(text: str) -> str:
    text = re.sub(r"‘([^\n‘]{0,200}?)’(?!\w)", r'"\1"', text.translate(_PLAIN))
    text = re.sub(r"(?<=[\s=:\[,])[−–](?=\d)", "-", text)
    return re.sub(r"(?i)(?<=[=:]) {0,9}(?:true|false)\b", lambda word: word[0].lower(), text)


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise _Twice(key)
            seen.add(key)
    return table


def _unreadable(form: str, text: str, number: int, cause: str) -> Refusal:
    line = text.split("\n", number)[:number][-1]
    return Refusal(f"Line {number}, {quoted(line)}, is not valid {form}: {cause[:1].lower()}{cause[1:200]}.")
