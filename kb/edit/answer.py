"""From a title to a card: writing its answer, as text or as a picture."""

import re
from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kb.edit.draft import Draft
from kb.edit.ids import slug
from kb.errors import FileError, KbError, UsageError
from kb.library.document import Document
from kb.library.files import read_bytes
from kb.markup.media import PICTURES, SOUNDS
from kb.markup.sections import contained, has_answer, with_section

LARGEST_MEDIA = 100_000_000
HINT = re.compile(r"\s*<!-- kb: .*?-->[\r\n]*", re.DOTALL)

Picture = str | PathLike[str] | tuple[str, bytes] | None  # a file, or a name with its content


def add_media(draft: Draft, name: str, content: bytes) -> str:
    """Put a picture or a sound into media/, under a name that no other has, and return its path."""
    stem, suffix = PurePosixPath(name).stem, PurePosixPath(name).suffix.lower()
    if suffix not in PICTURES + SOUNDS or not 0 < len(content) <= LARGEST_MEDIA:
        raise KbError(
            f"{name} is no picture or sound that kb can show. Save it as JPEG or PNG, "
            f"of at most {LARGEST_MEDIA // 10**6} MB."
        )
    path = (
        f"media/{slug(stem).replace('+', '')}-{blake2b(content, digest_size=6).hexdigest()}{suffix}"
    )
    if not draft.library.resolve(path).exists():
        draft.change.write(path, content)
    return path


def with_picture(draft: Draft, text: str, picture: Picture, card_path: str = "cards/") -> str:
    if picture is None:
        return text
    if not isinstance(picture, tuple):
        picture = Path(picture).name, read_bytes(Path(picture).expanduser(), limit=LARGEST_MEDIA)
    return f"{text}\n\n![]({'../' * card_path.count('/')}{add_media(draft, *picture)})".lstrip("\n")


def write_answer(draft: Draft, card_id: str, text: str, picture: Picture = None) -> None:
    """Add to a card's answer. An idea becomes a card by it."""
    card = draft.require(card_id)
    if not card.is_card:
        raise KbError(f"{card.id} is a {card.type}, not a card.")
    if not (text := with_picture(draft, contained(text), picture, draft.path(card.id))):
        raise UsageError("Give the answer, as text or as a picture.")
    draft.update(card._replace(body=with_section(card.body, "answer", text), idea=False))


class Form(NamedTuple):
    """A card's file while it has a Question and an Answer to fill in."""

    path: str
    before: str
    text: str


def open_form(draft: Draft, path: str, passages: Iterable[tuple[str, str]]) -> Form:
    """Each passage comes with its source, and is shown in a comment."""
    document = Document(before := draft.change.read(path), path)
    quoted = "".join(
        f"\n{source}:\n" + "".join(f"> {line}\n" for line in text.strip().split("\n"))
        for source, text in passages
    ).replace("-->", "- ->")
    advice = (
        "Write the answer above. With no question, the title is asked.\nThis comment is not kept."
    )
    body = with_section(with_section(document.item.body, "answer", "<!-- kb: -->"), "question", "")
    body = body.replace("## Question\n\n##", "## Question\n\n\n\n##")
    body = body.replace("<!-- kb: -->", f"\n\n<!-- kb: {advice}\n{quoted}-->", 1)
    draft.change.write(path, text := document.saying(document.item._replace(body=body)))
    return Form(path, before, text)


def close_form(draft: Draft, form: Form) -> None:
    """Take out kb's comment. If nothing was filled in, the file is as it was before."""
    if (text := draft.change.read(form.path)) == form.text:
        return draft.change.write(form.path, form.before)
    end = "\r\n" if "\r\n" in text else "\n"
    text = re.sub(r"(?m)^## Question\s+^(?=## Answer)", "", HINT.sub(end * 2, text)).rstrip() + end
    with suppress(FileError):  # the caller says that the edit broke it
        document = Document(text, form.path)
        if document.item.idea and has_answer(document.item):
            text = document.saying(document.item._replace(idea=False))
    return draft.change.write(form.path, text)
