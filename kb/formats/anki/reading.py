"""An .apkg or .colpkg of any age: Anki imports it into a scratch collection, and renders it."""

import re
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from anki.collection import Collection, ImportAnkiPackageOptions, ImportAnkiPackageRequest

# isort: split
from anki.cards import Card
from anki.consts import MODEL_CLOZE, QUEUE_TYPE_SUSPENDED
from anki.errors import BackendError
from anki.notes import Note
from anki.sound import SoundOrVideoTag

from kb.errors import FileError, Problem
from kb.formats import limits
from kb.formats.anki.scratch import scratch_collection
from kb.formats.anki_fields.from_html import to_markdown
from kb.formats.anki_fields.guids import from_guid, note_id
from kb.formats.anki_fields.media import Media
from kb.formats.contents import Contents, DeckCard, Review
from kb.markup.cloze import numbers
from kb.model import GRADES, Item

# Types 4 and 5 are manual and rescheduled; type 3 with no factor is cramming that moved nothing.
# The ids are times, which must fall between 1971 and 2999.
REAL_REVIEWS = """SELECT id, ease FROM revlog WHERE cid = ? AND ease BETWEEN 1 AND 4 AND type < 4
    AND NOT (type = 3 AND factor = 0) AND id BETWEEN 4e10 AND 3.2e13 ORDER BY id"""
ANSWER_RULE = re.compile(r"""<hr id=["']?answer["']?\s*/?>""")


def read_package(path: Path) -> Contents:
    with scratch_collection() as collection:
        _unpack(collection, path)
        media = Media(Path(collection.media.dir()))
        cards: list[DeckCard] = []
        problems = []
        for line, number in enumerate(sorted(collection.find_notes("")), 1):
            try:
                cards += _cards(collection.get_note(number), line, media)
            except (BackendError, RecursionError):
                message = f"not imported: note {number} cannot be rendered. Mend it in Anki."
                problems.append(Problem(str(path), line, message))
    remarks = []
    if media.missing:
        remarks.append(f"lacks {len(media.missing)} of its media, such as {min(media.missing)}.")
    if any("::image-occlusion:" in card.question for card in cards):
        remarks.append("has image occlusions. They arrive, but kb does not draw their masks.")
    problems += [Problem(str(path), 1, remark, serious=False) for remark in remarks]
    return Contents(cards=cards, problems=problems, media=media.used)


def _unpack(collection: Collection, path: Path) -> None:
    options = ImportAnkiPackageOptions(with_scheduling=True)
    try:
        with ZipFile(path) as package:
            if sum(member.file_size for member in package.infolist()) > limits.PACKAGE_BYTES:
                size = f"{limits.PACKAGE_BYTES // 10**9} GB"
                raise FileError(path, 1, f"is over the limit of {size}. Export one deck at a time.")
        request = ImportAnkiPackageRequest(package_path=str(path.resolve()), options=options)
        collection.import_anki_package(request)
    except OSError as error:
        raise FileError(path, 1, f"cannot be read: {error.strerror}.") from None
    except (BadZipFile, BackendError) as error:
        raise FileError(path, 1, f"is no whole Anki package ({error}). Export it again.") from None


def _cards(note: Note, line: int, media: Media) -> Iterator[DeckCard]:
    name = note_id(note.guid)
    cards = note.cards()
    if cards and cards[0].note_type()["type"] == MODEL_CLOZE:
        files = [(name, _cloze_sides(note, cards[0]), {card.ord + 1: card for card in cards})]
    else:
        files = [(f"{name}-{c.ord + 1}" if c.ord else name, _sides(c), {0: c}) for c in cards]
    for card_id, sides, parts in files:
        decks = [note.col.decks.name(card.current_deck_id()) for card in parts.values()]
        names = [*(deck for deck in decks if deck != "Default"), *note.tags]
        tags = tuple(dict.fromkeys(" ".join(tag.replace("::", "/").split()) for tag in names))
        question, answer = (to_markdown(side, media.link) for side in sides)
        yield DeckCard(
            line,
            Item(card_id, tags=tags, groups=(name,) if len(files) > 1 else ()),
            question,
            answer,
            [review for cloze, card in parts.items() for review in _reviews(card, cloze)],
            {cloze: card.queue == QUEUE_TYPE_SUSPENDED for cloze, card in parts.items()},
            from_guid(note.guid),
        )


def _reviews(card: Card, cloze: int) -> list[Review]:
    assert card.col.db
    rows = card.col.db.all(REAL_REVIEWS, card.id)
    return [Review(time, GRADES[ease - 1], cloze) for time, ease in rows]


def _sides(card: Card) -> tuple[str, str]:
    output, fields = card.render_output(), dict(card.note().items())

    def sound(match: re.Match[str]) -> str:
        tags = output.question_av_tags if match[1] == "q" else output.answer_av_tags
        tag = next(iter(tags[int(match[2]) :]), None)
        return f"[sound:{tag.filename}]" if isinstance(tag, SoundOrVideoTag) else ""

    front, back = output.question_text, output.answer_text
    back = (
        ANSWER_RULE.split(back, maxsplit=1)[-1]
        if ANSWER_RULE.search(back)
        else (back.removeprefix(front))
    )
    typed = r"\[\[type:(?:\w+:)?(.+?)\]\]"
    front, back = re.sub(typed, "", front), re.sub(typed, lambda m: fields.get(m[1], ""), back)
    played = r"\[anki:play:([qa]):([0-9]{1,4})\]"
    return re.sub(played, sound, front), re.sub(played, sound, back)


def _cloze_sides(note: Note, card: Card) -> tuple[str, str]:
    """The fields themselves, since rendering would fill the deletions in."""

    def shown(side: str) -> list[str]:
        named = re.findall(r"\{\{(?:[^{}]*:)?\s*([^{}:]+?)\s*\}\}", str(card.template()[side]))
        return [name for name, text in note.items() if name in named and text.strip()]

    front = shown("qfmt") or [name for name, text in note.items() if numbers(text)]
    back = [name for name in shown("afmt") if name not in front]
    question, answer = ("".join(f"<div>{note[n]}</div>" for n in side) for side in (front, back))
    return question, answer
