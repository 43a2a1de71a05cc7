"""Why some of a group could not do what the rest did. Those who have one reason share a line."""

from msgspec.structs import replace

from bot.views.kit.text import headed, plain
from bot.views.narration.cards import name_of
from rules.core.events import Unable
from rules.core.words import Argument, Listing, Template, tr, vocab


def shared_reason(event: Unable) -> Argument:
    """Equal for reasons that differ only in whom they are about."""
    return _without(vocab(event.reason), name_of(event.who))


def line(event: Unable, who: str, several: bool) -> str:
    reason = vocab(event.reason)
    names_nobody = shared_reason(event) == reason
    if names_nobody:
        return f"✋ {headed(who, plain(reason))}"
    if several:
        return tr("✋ {who} can't, all for one reason: {reason}", who=who, reason=plain(reason))
    return f"✋ {plain(reason)}"


def _without(words: Argument, name: str) -> Argument:
    if isinstance(words, Template):
        return replace(words, arguments=tuple((key, _without(value, name)) for key, value in words.arguments))
    if isinstance(words, Listing):
        return replace(words, items=tuple(_without(item, name) for item in words.items))
    return "" if words == name else words
