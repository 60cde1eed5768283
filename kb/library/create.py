"""A new library, empty or with the starter's items."""

import uuid
from typing import NamedTuple

from kb.library.files import read_text, write_atomic
from kb.library.folder import ITEM_FOLDERS, Library
from kb.library.settings import read_settings
from kb.library.starter import STARTER, add_starter
from kb.markup.header import Header


class Created(NamedTuple):
    """What `create_library` did."""

    new: bool
    added: list[str]


def create_library(library: Library, starter: bool = False) -> Created:
    """Make a folder a library. What it holds already is never overwritten."""
    with library.lock():
        settings = library.root / "kb.yaml"
        new = not settings.exists()
        if not new:
            read_settings(library.root)  # a library in a later format is refused
        for folder in ITEM_FOLDERS:
            (library.root / folder).mkdir(parents=True, exist_ok=True)
        added = add_starter(library) if starter else []
        attributes = library.root / ".gitattributes"
        if new and not attributes.exists():  # two branches of one clone share a history file
            write_atomic(attributes, "reviews/*.jsonl merge=union\n")
        if new:  # last, so that a first run that was killed is finished by the next
            template = Header(read_text(STARTER / "kb.yaml"), "kb.yaml")
            write_atomic(settings, template.changed({"id": str(uuid.uuid4())}))
    return Created(new, added)
