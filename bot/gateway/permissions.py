"""What the bot may do in the channel of an interaction. Discord counts each forbidden request towards a ban."""

import discord

from bot.gateway.connection import Connection
from rules.core.words import N_, Text, joined, listed, msg, vocab

_ENOUGH = discord.Permissions(view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True)


def is_absent(interaction: discord.Interaction) -> bool:
    """Whether the command came through a person's own install, in a server or a chat that the bot is not in."""
    if interaction.guild_id is None:
        return interaction.context.private_channel
    return interaction.is_user_integration() and not interaction.is_guild_integration()


def missing(interaction: discord.Interaction) -> list[str]:
    """The permissions for posting that the bot lacks, as Discord's settings name them."""
    if interaction.guild_id is None:
        return []
    allowed = interaction.app_permissions
    if allowed.is_superset(_ENOUGH):
        return []
    needed = {N_("View Channel"): allowed.view_channel}
    if isinstance(interaction.channel, discord.Thread):
        needed[N_("Send Messages in Threads")] = allowed.send_messages_in_threads
    else:
        needed[N_("Send Messages")] = allowed.send_messages
    needed[N_("Embed Links")] = allowed.embed_links
    return [name for name, granted in needed.items() if not granted]


def is_locked_out(interaction: discord.Interaction) -> bool:
    thread = interaction.channel
    return isinstance(thread, discord.Thread) and thread.locked and not interaction.app_permissions.manage_threads


def may_post(interaction: discord.Interaction[Connection]) -> bool:
    channel = interaction.channel_id
    if channel is None or is_absent(interaction) or missing(interaction) or is_locked_out(interaction):
        return False
    return not interaction.client.barriers.bars_posts(channel)


def may_read(interaction: discord.Interaction[Connection]) -> bool:
    return may_post(interaction) and (interaction.guild_id is None or interaction.app_permissions.read_message_history)


def may_attach(interaction: discord.Interaction) -> bool:
    return interaction.guild_id is None or interaction.app_permissions.attach_files


def warning(interaction: discord.Interaction) -> Text:
    """For a channel in which the bot may not post: what is lacking, and what follows from that."""
    consequence = msg("So the fight runs on answers alone: there is no tracker, and no timeout runs.")
    return joined([_cause(interaction), consequence], " ")


def _cause(interaction: discord.Interaction) -> Text:
    if is_absent(interaction) and interaction.guild_id is None:
        return msg("Passado is installed for you, but it can't be a member of this chat.")
    if is_absent(interaction):
        return msg("Passado is installed for you, but not on this server; whoever manages the server can add it.")
    if lacking := missing(interaction):
        return msg(
            "Passado lacks {permissions} here, which whoever manages the channel can grant.",
            permissions=listed(map(vocab, lacking)),
        )
    if is_locked_out(interaction):
        return msg("This thread is locked; whoever manages threads can unlock it.")
    if isinstance(interaction.channel, discord.Thread) and interaction.channel.is_private():
        return msg("Passado is not in this private thread; @mention it here, which adds it.")
    return msg("Discord refuses Passado's posts here; whoever manages the server can look at its role.")


UNSEEN = msg(
    "Only you can see this: Discord keeps Passado's answers to you private here, so the others can't follow the fight. "
    "Whoever manages the server can add Passado to it, or grant you Use External Apps."
)
