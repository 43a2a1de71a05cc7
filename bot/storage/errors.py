"""How storage fails."""


class StorageError(Exception):
    """The database can't be used just now. The message completes "The database …", and nothing was changed."""


class Unconfirmed(StorageError):
    """The connection broke during a commit, so the change may or may not have been stored."""


class Conflict(Exception):
    """Another writer got there first, or this interaction is stored already."""


class Unusable(Exception):
    """Trying again would not help. The message is a whole sentence for whoever hosts the bot."""


def is_outage(error: Exception) -> bool:
    """Whether the fault is the database's, and not a bug of ours such as a value that fits no column."""
    if str(getattr(getattr(error, "orig", None), "sqlstate", "")).startswith("22"):
        return False
    return isinstance(error, OSError) or type(error).__module__.startswith(("sqlalchemy", "sqlite3", "asyncpg"))


def cause_of(error: BaseException) -> str:
    text = str(getattr(error, "orig", error)).lower()
    for signs, cause in (
        (("locked", "lock timeout", "deadlock"), "is locked by another program"),
        (("is full", "no space"), "is full"),
        (("disk i/o",), "can't write to its disk, which may be full"),
        (("readonly", "read-only"), "is read-only"),
        (("not a database", "malformed"), "file is damaged, or is no SQLite database"),
        (("certificate verify failed",), "has a certificate that can't be verified: check the host and sslrootcert"),
        (("rejected ssl", "does not support ssl"), "offers no TLS, which sslmode asks for"),
        (("[ssl", "[x509", "certificate"), "can't be reached over TLS: check the certificates that its URL names"),
        (("no encryption", "ssl required", "ssl is required"), "takes only TLS: add ?sslmode=require to its URL"),
        (("startup parameter",), "is behind a pooler that turns down the `options` in its URL"),
        (("too many clients", "too many connections", "no more connections"), "has no connection to spare"),
        (("password", "authentication", 'role "'), "turned down the bot's login"),
        (("permission denied for",), "does not let the bot use its tables"),
        (('" does not exist', "no such database"), "does not exist, or has lost its tables"),
    ):
        if any(sign in text for sign in signs):
            return cause
    return "can't be reached"
