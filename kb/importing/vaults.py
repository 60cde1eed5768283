"""What a note takes from the folders around it: its path for links, and its pictures."""

import os
from collections import defaultdict
from collections.abc import Container
from functools import cache
from hashlib import blake2b
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from kb.errors import Problem
from kb.formats.contents import Contents
from kb.formats.limits import PAGE_BYTES
from kb.importing.merge import Import
from kb.library.files import read_bytes
from kb.markup.embeds import DIGEST, picture_name, with_pictures
from kb.markup.media import media_file
from kb.model import key


class Vaults:
    def __init__(self, run: Import, given: Container[str]) -> None:
        self._run, self._given = run, given
        self._files = cache(_files_by_name)
        self._root = cache(self._find_root)

    def root(self, path: Path) -> Path:
        return self._root(path.parent)

    def _find_root(self, folder: Path) -> Path:
        """The folder that Obsidian has marked, the outermost that was imported, or else its own."""
        folder = Path(os.path.realpath(folder))
        around = [folder, *folder.parents]
        marked = (each for each in around if os.path.isdir(each / ".obsidian"))
        given = (each for each in reversed(around) if self._run.place(each) in self._given)
        return next(marked, None) or next(given, folder)

    def placed(self, path: Path, contents: Contents) -> Contents:
        """The contents, with their pictures in media/ and the document's path as an alias."""
        root, folder = self.root(path), Path(os.path.realpath(path.parent))
        media, missing = dict(contents.media), dict[str, None]()

        def address(target: str) -> str:
            if not (file := self._picture(target, folder, root)):
                if not DIGEST.search(PurePosixPath(target).stem):  # a reader has dealt with that
                    missing[target] = None
                return ""
            self._run.depends_on.append(file)
            content = read_bytes(file, limit=PAGE_BYTES)
            digest = blake2b(content, digest_size=6).hexdigest()
            media[name := f"{picture_name(file.name)}-{digest}{file.suffix.lower()}"] = content
            return f"../media/{name}"

        if item := contents.document:
            # A clone of the library may be called anything.
            top = root if root == self._run.draft.library.root else root.parent
            within = (folder.relative_to(top) / item.aliases[0]).as_posix()
            aliases = (*item.aliases, " ".join(within.encode(errors="replace").decode().split()))
            body = with_pictures(item.body, address)
            item = item._replace(aliases=tuple(dict.fromkeys(aliases)), body=body)
        cards = [
            card._replace(
                question=with_pictures(card.question, address),
                answer=with_pictures(card.answer, address),
            )
            for card in contents.cards
        ]
        problems = list(contents.problems)
        if missing:
            self._run.depends_on.append(None)  # it may turn up anywhere
            named = ", ".join(list(missing)[:3]) + " …" * (len(missing) > 3)
            message = f"shows pictures that are not in {os.path.relpath(root)}: {named}"
            problems.append(Problem(str(path), 1, message, serious=False))
        return contents._replace(document=item, cards=cards, media=media, problems=problems)

    def _picture(self, target: str, folder: Path, root: Path) -> Path | None:
        """Beside the note, from the top of the vault, or by its name. Never outside the vault."""
        if found := media_file(target, folder, root) or media_file(target.lstrip("/"), root, root):
            return found
        wanted = key(unquote(target)).lstrip("@./")
        namesakes = self._files(root).get(wanted.rpartition("/")[2], ())
        fitting = (file for file in namesakes if key(file).endswith(f"/{wanted}"))
        nearest = min(fitting, key=lambda file: not file.startswith(f"{folder}/"), default="")
        return media_file(nearest.replace("%", "%25"), root, root) if nearest else None


def _files_by_name(root: Path) -> dict[str, list[str]]:
    found = defaultdict(list)
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in names:
            found[key(name)].append(f"{folder}/{name}")
    return found
