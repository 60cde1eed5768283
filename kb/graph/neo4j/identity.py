"""The id that keeps one library's nodes apart from another's."""

import uuid

from kb.edit.draft import editing
from kb.errors import KbError
from kb.index import Index
from kb.library.folder import Library
from kb.library.locate import STARTER
from kb.library.settings import read_settings


def check_not_starter(library: Library) -> None:
    """An id in the starter would reach everyone who clones it, and their syncs would collide."""
    if library.root == STARTER.resolve():
        raise KbError(
            f"{library.root} is the starter library, which is never synced. Make your own with"
            " `kb init DIR --starter`, then add `--library DIR`."
        )


def library_id(library: Library) -> str:
    """The id in kb.yaml, which is written first if there is none."""
    with library.lock():
        if not read_settings(library).id:
            with editing(Index(library)) as draft:
                draft.set_settings({"id": str(uuid.uuid4())})
        return read_settings(library).id
