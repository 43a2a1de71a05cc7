"""How storage fails."""


class StorageError(Exception):
    """The database can't be used just now. The message completes "The database …", and nothing was changed."""


class Unconfirmed(StorageError):
    """The connection broke during a commit, so the change may or may not have been stored."""


class Conflict(Exception):
    """Another writer got there first, or this interaction is stored already."""


class Unusable(Exception):
    """The bot can't start on this database. The message is a whole sentence for whoever hosts it."""


def cause_of(error: BaseException) -> str:
    text = str(getattr(error, "orig", error)).lower()
    for signs, cause in (
        (("locked", "lock timeout", "deadlock"), "is locked by another program"),
        (("is full", "no space"), "is full"),
        (("readonly", "read-only"), "is read-only"),
        (("not a database", "malformed"), "file is damaged, or is no SQLite database"),
        (("password", "authentication"), "turned down the bot's login"),
    ):
        if any(sign in text for sign in signs):
            return cause
    return "can't be reached"
