"""A note's guid names its card. That of a note that kb exported lets its library know it again."""

import re
from hashlib import blake2b

from kb.formats.contents import Origin


def note_id(guid: str) -> str:
    return f"anki-{blake2b(guid.encode(), digest_size=6).hexdigest()}"


def to_guid(origin: Origin) -> str:
    """A uid from format 1 may end in a count, which has a place of its own in the guid."""
    counted = re.fullmatch(r"(.+)~([0-9]{1,9})", origin.uid)
    return f"kb {origin.library} " + (
        f"{counted[2]} {counted[1]}" if counted else f"0 {origin.uid}"
    )


def from_guid(guid: str) -> Origin | None:
    parts = re.fullmatch(r"kb (\S+) ([0-9]{1,9}) (.+)", guid)
    return parts and Origin(parts[1], f"{parts[3]}~{parts[2]}".removesuffix("~0"))
