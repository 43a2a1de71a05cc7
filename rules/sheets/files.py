"""Sheet files in and out, and the line on which a fault lies."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from operator import itemgetter

import tomli_w

from rules import limits
from rules.refusal import Refusal, listed
from rules.registry import SYSTEMS
from rules.sheets.character import Character, from_document, to_document
from rules.sheets.shape import MOST_ITEMS, Path, SheetFault, key_of, known_word, require_few
from rules.sheets.text import decoded, meaningful_lines, parse_json, parse_toml, require_size
from rules.system import AnySystem, Document

_TOML_KEY = re.compile(r"""(?im)^[^\w\n]{0,40}system["'“”‘’]?[^\S\n]{0,40}=""")
_JSON_KEY = re.compile(r'(?i)"system" {0,9}:')
# No real sheet comes near these, and a hostile one must not be searched for long.
_MOST_WORDS = 2000
_DEEPEST = 4
_WORD = re.compile(
    r"""#|(?:["“”](?P<quoted>(?:[^"“”\\]|\\.){0,200})["“”]|['‘](?P<single>[^'’]{0,200})['’]|(?P<bare>[\w-]+))"""
    r"(?P<key>\s*[=:.])?"
)


def read_file(data: bytes, filename: str) -> Character:
    require_size(len(data), limits.SHEET_BYTES, "A sheet")
    return read_text(decoded(data), filename)


def read_text(text: str, filename: str = "") -> Character:
    """The content decides the format, whatever the file is called."""
    content: str | Document = text
    if _TOML_KEY.search(text) or (filename.lower().endswith(".toml") and not text.lstrip().startswith("{")):
        content = parse_toml(text)
    elif text.lstrip().startswith(("{", "[")) or _JSON_KEY.search(text):
        content = parse_json(text)
        if not isinstance(content, dict):
            raise Refusal("A JSON sheet is one object, in curly brackets, for one character.")
    try:
        return _read(content, filename)
    except SheetFault as fault:
        raise Refusal(_line_of(fault, content, text) + str(fault)) from None


def write_file(character: Character) -> bytes:
    return tomli_w.dumps(to_document(character.system, character.sheet)).encode()


def _read(content: str | Document, filename: str) -> Character:
    if isinstance(content, dict):
        require_few(content)
        keys = [key_of(key) for key in content]
        if "fighters" in keys and "format" in keys:
            raise Refusal("That is a whole fight, not a sheet. Open it with /encounter import.")
        if "system" in keys:
            return from_document(_system_of(content), content)
    for system in SYSTEMS.values():
        if foreign := system.read_foreign(content, filename):
            return from_document(system, *foreign)
    raise Refusal(
        "That is not a sheet that Passado knows. A TOML or JSON sheet has the keys name and system, "
        f"which is {listed(SYSTEMS, 'or')}. /character export gives an example."
    )


def _system_of(document: Document) -> AnySystem:
    key, *again = (key for key in document if key_of(key) == "system")
    if again:
        raise SheetFault("“system” is given twice in the sheet. Keep one.", path=(again[0],))
    if not isinstance(document[key], str):
        raise SheetFault(f"system: it must be {listed(SYSTEMS, 'or')}, in quotes.", path=(key,))
    return SYSTEMS[known_word(document[key], list(SYSTEMS), "system")]


def _line_of(fault: SheetFault, content: str | Document, text: str) -> str:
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
