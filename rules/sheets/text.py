"""Files as people save them: any usual encoding and line ends, and JSON or TOML that a word processor has touched."""

import codecs
import json
import re
import tomllib
from collections.abc import Callable
from typing import Any

from rules import limits
from rules.refusal import Refusal, quoted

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
_MOST_TOML = 100_000  # characters outside comments; tomllib is slow, and quadratic in a dotted key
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
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise Refusal("That is not a text file. Save it as plain text and try again.")
    text = text.lstrip("\ufeff\u200b").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    # A sheet copied out of a chat comes in a code fence.
    text = re.sub(r"\A\s{0,99}```\w{0,9}", "", text).rstrip().removesuffix("```")
    if not text.strip():
        raise Refusal("The file is empty.")
    return text


def parse_json(text: str) -> Any:
    try:
        return _parsed(lambda source: json.loads(source, object_pairs_hook=_table, parse_constant=str), text)
    except json.JSONDecodeError as error:
        raise _unreadable("JSON", text, error.lineno, error.msg) from None


def parse_toml(text: str) -> dict[str, Any]:
    lines = [line for line in text.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    if sum(map(len, lines)) > _MOST_TOML:
        raise Refusal(f"A TOML sheet has at most {_MOST_TOML:,} characters outside its comments.")
    if any(line.count(".") > 200 for line in lines):
        raise Refusal(_TOO_DEEP)
    try:
        table: dict[str, Any] = _parsed(tomllib.loads, text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        if cause == "Invalid value":
            cause += '; text needs quotes, as in name = "Gawain"'
        raise _unreadable("TOML", text, int(line[1]) if line else text.count("\n") + 1, cause) from None
    return table


def _parsed(parse: Callable[[str], Any], text: str) -> Any:
    try:
        try:
            return parse(text)
        except (json.JSONDecodeError, tomllib.TOMLDecodeError):
            # Only now, since curly quotes in a file that parses are part of somebody's name.
            return parse(_straightened(text))
    except RecursionError:
        raise Refusal(_TOO_DEEP) from None
    except (json.JSONDecodeError, tomllib.TOMLDecodeError):
        raise
    except ValueError:
        raise Refusal("The file holds a number that is far too long.") from None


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
                raise Refusal(f"{quoted(key)} is given twice. Keep one.")
            seen.add(key)
    return table


def _unreadable(form: str, text: str, number: int, cause: str) -> Refusal:
    line = text.split("\n", number)[:number][-1]
    return Refusal(f"Line {number}, {quoted(line)}, is not valid {form}: {cause[:1].lower()}{cause[1:200]}.")
