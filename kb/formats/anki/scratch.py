"""A collection that lasts for one import or export."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from anki.collection import Collection
from anki.config import Config


@contextmanager
def scratch_collection() -> Iterator[Collection]:
    with (
        TemporaryDirectory(prefix="kb-anki-") as folder,
        closing(Collection(str(Path(folder, "scratch.anki2")))) as collection,
    ):
        assert collection.db
        collection.db.execute("PRAGMA synchronous = OFF")  # or each row waits for the disk
        collection.set_config_bool(Config.Bool.RENDER_LATEX, False)  # a deck runs no program
        yield collection
