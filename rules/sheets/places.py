"""Finding the line of a sheet on which a fault lies."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from operator import itemgetter

from rules.core.system import Document
from rules.sheets.shape import MOST_ITEMS, Path, SheetFault, key_of
from rules.sheets.text import meaningful_lines

# No real sheet comes near these, and a hostile one must not be searched for long.
_MOST_WORDS = 2000
_DEEPEST = 4
_WORD = re.compile(
    r"""#|(?:["“”](?P<quoted>(?:[^"“”\\]|\\.){0,200})["“”]|['‘](?P<single>[^'’]{0,200})['’]|(?P<bare>[\w-]+))"""
    r"(?P<key>\s*[=:.])?"
)


def line_of(fault: SheetFault, content: str | Document, text: str) -> str:
    """The parsers keep no positions, so a key is found by counting its namesakes in the document and the text."""
    words = list(islice(_words(text), _MOST_WORDS))
    found: list[int] = []
    if isinstance(content, dict) and fault.path:
        paths = list(islice(_paths(content), _MOST_WORDS))
        if (path := _nearest_path(fault.path, paths)) is not None:
            rank = sum(other[-1] == path[-1] for other in paths[: paths.index(path)])
            found = [number for number, word, is_key in words if is_key and word == path[-1]][rank:]
    if fault.word and not found:
        wanted = _squeezed(fault.word)
        if isinstance(content, dict):
            found = [number for number, word, _ in sorted(words, key=itemgetter(2)) if _squeezed(word) == wanted]
        pattern = re.compile(rf"(?<!\w){re.escape(key_of(fault.word))}(?!\w)")
        lines = islice(meaningful_lines(text).items(), _MOST_WORDS)
        found = found or [number for number, line in lines if pattern.search(key_of(line))]
    return f"Line {found[0]}: " if found else ""


def _squeezed(word: str | int) -> str:
    return key_of(word).replace(" ", "")


def _words(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each key and each quoted value: its line, its text, and whether it is a key."""
    toml = not text.lstrip().startswith("{")
    for number, line in islice(meaningful_lines(text).items(), _MOST_WORDS):
        heading = toml and line.startswith("[")
        for word in _WORD.finditer(line[:_MOST_WORDS]):
            if word[0] == "#":
                break
            typed = word["quoted"] or word["single"] or word["bare"] or ""
            if "\\" in typed:
                with suppress(ValueError):
                    typed = json.loads(f'"{typed}"')
            yield number, typed, heading or bool(word["key"])


def _paths(document: Document) -> Iterator[Path]:
    """The path of every key, in the order of the text."""
    stack: list[tuple[Path, object]] = [((), document)]
    while stack:
        path, value = stack.pop()
        if path and isinstance(path[-1], str):
            yield path
        if len(path) < _DEEPEST and isinstance(value, dict | list) and len(value) <= MOST_ITEMS:
            entries = list(value.items() if isinstance(value, dict) else enumerate(value))
            stack += [((*path, step), inner) for step, inner in reversed(entries)]


def _nearest_path(wanted: Path, paths: list[Path]) -> Path | None:
    """The first key at or under that place, as it was typed; failing that, under the place above."""
    if wanted in paths:
        return wanted
    squeezed = {tuple(map(_squeezed, path)): path for path in reversed(paths)}
    for depth in range(len(wanted), 0, -1):
        start = tuple(map(_squeezed, wanted[:depth]))
        if under := [path for key, path in squeezed.items() if key[:depth] == start]:
            return min(under, key=paths.index)
    return None
