"""The caches of what is worked out from sheets. They are emptied together, as their entries hold on to each other's."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

import msgspec

from rules.core.state import Sheet

F = TypeVar("F", bound=Callable[..., Any])

CACHED = 1024  # entries in each cache of odds; a battle of 100 ready-made fighters needs about 900
MOST_SHEETS = 400  # or the odds of fights that are long over would fill every cache, with 20 MB in all

_sheets: dict[tuple[type[Sheet], bytes], Sheet] = {}
_clearers: list[Callable[[], None]] = [_sheets.clear]


def by_sheets(size: int = CACHED) -> Callable[[F], F]:
    """Caches a function whose arguments are sheets, or come from them."""

    def cached(function: F) -> F:
        remembering = lru_cache(maxsize=size)(function)
        _clearers.append(remembering.cache_clear)
        return cast(F, remembering)

    return cached


def decoded(kind: type[Sheet], encoded: bytes) -> Sheet:
    """All such work begins here, so this is where the sheets are counted."""
    sheet = _sheets.get((kind, encoded))
    if sheet is None:
        if len(_sheets) >= MOST_SHEETS:
            for clear in _clearers:
                clear()
        sheet = _sheets[kind, encoded] = msgspec.json.decode(encoded, type=kind)
    return sheet
