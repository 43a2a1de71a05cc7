"""Reading a character saved by GCS, from the figures that it has worked out under each `calc`.

Real files hold all manner of oddities, so nothing here trusts a type: whatever can't be used goes into the notes.
"""

from rules.heroic_combat.gcs.reader import TOO_OLD, is_gcs, is_old_xml, read

__all__ = ["TOO_OLD", "is_gcs", "is_old_xml", "read"]
