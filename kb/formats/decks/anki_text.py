"""Anki's "Notes in Plain Text": `#key:value` lines, then one note to a row."""

import html
import re
from collections.abc import Iterable, Iterator

from kb.errors import FileError, KbError, Problem
from kb.formats.anki_fields.guids import from_guid, note_id
from kb.formats.anki_fields.media import Media
from kb.formats.anki_fields.round_trip import with_edits
from kb.formats.contents import Contents, DeckCard
from kb.formats.decks.rows import likely_delimiter, rows
from kb.markup.cloze import numbers
from kb.model import Item

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "pipe": "|", "colon": ":"}
SPECIAL = ("notetype", "deck", "tags", "guid")
HTML = r"</\w|<br|<img"
TOP = re.compile(r"(?:#.*\n|[ \t\r]*\n){0,100}")
DIRECTIVE = re.compile(r"(?m)^#([A-Za-z ]+):([^\r\n]*)")
TELLING = {"separator", "html", "columns", "notetype", "deck", *(f"{n} column" for n in SPECIAL)}


def recognises(text: str) -> bool:
    return bool(TELLING & set(_directives(text[:10_000].replace("\r", "\n"))[0]))


def read(text: str, path: str) -> Contents:
    text = re.sub(r"\r\n?", "\n", text)
    header, top = _directives(text)
    body, media = text[len(top) :], Media()
    delimiter = _delimiter(header, path) or likely_delimiter(body)
    places = _places(header, path)
    is_html = header.get("html", "").strip().lower() or str(bool(re.search(HTML, body)))
    cards: list[DeckCard] = []
    problems: list[Problem] = []
    starts = text.split("\n")
    for line, cells in rows(body, delimiter, path, problems, top.count("\n") + 1):
        if starts[line - 1].startswith("#"):  # a comment; Anki quotes a field that starts so
            continue
        own = {name: "".join(cells[at : at + 1]) for name, at in places.items()}
        fields = [cell for at, cell in enumerate(cells) if at not in places.values()]
        if is_html.lower() != "true":
            fields = [html.escape(field).replace("\n", "<br>") for field in fields]
        try:
            cards += _cards(line, fields, own, header, media)
        except (KbError, RecursionError) as error:
            problems.append(Problem(path, line, f"not imported: {error}"))
    if media.missing:
        remark = f"holds no media, such as {min(media.missing)}. A package (.apkg) does."
        problems.append(Problem(path, 1, remark, serious=False))
    return Contents(cards=cards, problems=problems, media=media.used)


def tag_names(names: Iterable[str]) -> tuple[str, ...]:
    cleaned = (" ".join(name.replace("::", "/").lstrip("# ").split()) for name in names)
    return tuple(dict.fromkeys(name for name in cleaned if name and name != "Default"))


def _directives(text: str) -> tuple[dict[str, str], str]:
    top = found[0] if (found := TOP.match(text)) else ""
    pairs = DIRECTIVE.findall(top)
    # A spreadsheet pads each line with its delimiter, and "# Deck: …" is a Markdown heading.
    return {k.lower(): v[:1] + v[1:].rstrip("\t,;") for k, v in pairs if k[0] != " "}, top


def _delimiter(header: dict[str, str], path: str) -> str:
    given = header.get("separator", "")
    delimiter = SEPARATORS.get(given.strip().lower(), given.strip(" ") or given)
    if delimiter and delimiter not in SEPARATORS.values():
        raise FileError(path, 1, f"#separator must be one of {', '.join(SEPARATORS)}.")
    return delimiter


def _places(header: dict[str, str], path: str) -> dict[str, int]:
    given = {n: header[f"{n} column"].strip() for n in SPECIAL if f"{n} column" in header}
    for name, number in given.items():
        if not re.fullmatch("[1-9][0-9]{0,3}", number):
            raise FileError(path, 1, f"#{name} column must be a number, from 1 up.")
    return {name: int(number) - 1 for name, number in given.items()}


def _cards(
    line: int, fields: list[str], own: dict[str, str], header: dict[str, str], media: Media
) -> Iterator[DeckCard]:
    from kb.formats.anki_fields.from_html import to_markdown

    kind, deck = (own.get(name) or header.get(name, "") for name in ("notetype", "deck"))
    front, *rest = [to_markdown(field, media) for field in fields or [""]]
    both = "reversed" in kind.lower()
    if both and "optional" in kind.lower():
        both, rest = any(rest[1:2]), rest[:1]
    back = "\n\n".join(filter(None, rest))
    if not (front and (back or numbers(front))):
        raise KbError("a question or answer is missing. Is the #separator right?")
    guid = own.get("guid", "")
    name = guid and note_id(guid)
    tags = tag_names([deck, *header.get("tags", "").split(), *own.get("tags", "").split()])
    item = Item(name, tags=tags, groups=(name or str(line),) if both else ())
    if origin := from_guid(guid):
        origin = with_edits(origin, fields, lambda field: to_markdown(field, media))
    typed = [html.unescape(re.sub(r"<[^<>]*>", "", field)) for field in fields]
    yield DeckCard(line, item, front, back, origin=origin, lines=typed)
    if both:
        yield DeckCard(line, item._replace(id=name and f"{name}-2"), back, front, lines=typed)
