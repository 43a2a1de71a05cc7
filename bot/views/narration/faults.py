"""What is said when a command fails through no fault of its sender's. A `cause` is as in "The database is full"."""

from msgspec.structs import replace

from bot.views.kit.message import ALL_EMBEDS, ROOM, Embed, Message, cut, size
from bot.views.kit.text import plain
from bot.views.narration.answer import refusal
from rules.core.words import Text, listed, msg, tr, trn

_CONTENT = 1600  # characters of a message's own, beside a warning


def _warning(sentence: str) -> Message:
    return Message(content=f"⚠️ {sentence}")


def repeated() -> Message:
    return Message(content=tr("That has been done already, and counts once."))


def outage(cause: Text) -> Message:
    return refusal(msg("{cause}, so nothing was changed. Try again in a moment.", cause=cause))


def unconfirmed(cause: Text) -> Message:
    return _warning(tr("{cause}, so the action may have counted. Look at /log before you repeat it.", cause=cause))


def cut_short() -> Message:
    return _warning(
        tr("Passado had to stop before it could answer. An action may have counted: look at /log before you repeat it.")
    )


def partly_erased(cause: Text) -> Message:
    return _warning(tr("{cause}, so not all may be erased. Use /forget again.", cause=cause))


def bug(reference: str, committed: bool) -> Message:
    if committed:
        return _warning(
            tr("Sorry: that was done, but a bug kept Passado from showing it. Reference {code}.", code=reference)
        )
    return refusal(
        msg("Sorry, that ran into a bug in Passado, and nothing was changed. Reference {code}.", code=reference)
    )


def _warned(message: Message, sentence: str) -> Message:
    return replace(message, content=f"{cut(message.content, _CONTENT)}\n⚠️ {sentence}".strip())


def perhaps_unseen(message: Message) -> Message:
    """A public answer that Discord may or may not have shown, for its caller."""
    warning = tr("Discord faltered, and the others may not have seen this. It counts all the same.")
    return replace(_warned(message, warning), private=True, pings=())


def perhaps_seen(message: Message) -> Message:
    """A private answer that Discord may have shown already."""
    return _warned(message, tr("Discord faltered, so you may see this answer twice. Nothing was done twice."))


def without_files(message: Message) -> Message:
    """A private file may be the only copy of what was just deleted or typed, so it is spelled out if it fits."""
    warning = trn(
        "Discord refused the upload, so {files} is not attached. This server may have limited uploads.",
        "Discord refused the upload, so {files} are not attached. This server may have limited uploads.",
        len(message.files),
        files=listed([plain(cut(name, 60)) for name, _ in message.files], most=3),
    )
    embeds = [replace(embed, image="") for embed in message.embeds]
    if message.private:
        for name, content in message.files:
            text = content.decode(errors="replace")
            room = ALL_EMBEDS - sum(size(embed.title + embed.text + embed.footer) for embed in embeds)
            if size(name + text) + 20 < min(room, ROOM) and "\ufffd" not in text and "```" not in text:
                embeds.append(Embed(plain(name), f"```\n{text}\n```"))
    return replace(_warned(message, warning), embeds=embeds, files=(), picture=None)
