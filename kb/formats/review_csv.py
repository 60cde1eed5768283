"""A review history as CSV: `card_id,review_rating,review_time`, and any other columns."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime

from kb.errors import FileError, KbError, Problem
from kb.formats.contents import EPOCH, MILLISECOND, Contents, Review, ReviewRow, milliseconds
from kb.model import GRADES, Event, split_cloze
from kb.model.text import to_csv
from kb.schedule import check_schedule

COLUMNS = ("card_id", "review_rating", "review_time")
# With these, a history gives the same schedule in any library and time zone.
OPTIONAL = ("study_day", "position", "former_id", "event", "due_day", "stability", "difficulty")
UID = "card_uid"  # since an id may go to another card
RATINGS = {name: grade for n, grade in enumerate(GRADES, 1) for name in (str(n), f"{n}.0", grade)}
HEADER_WITHIN = 10  # rows, since a spreadsheet may have a title above it


def read_reviews(text: str, path: str) -> Contents:
    delimiter, header_line, places = _header(text, path)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows, problems, end = list[ReviewRow](), [], 0
    try:
        for cells in reader:
            line, end = end + 1, reader.line_num
            if line <= header_line or not "".join(cells).strip():
                continue
            try:
                if len(cells) <= max(places[column] for column in COLUMNS):
                    raise KbError("this row lacks a column, or has a quote that is not closed.")
                said = {name: cells[at].strip() for name, at in places.items() if at < len(cells)}
                card, uid = said["card_id"], said.get(UID, "").removeprefix("'")
                rows += (ReviewRow(line, card, review, uid) for review in _reviews(said))
            except KbError as error:
                problems.append(Problem(path, line, f"not imported: {error}"))
    except csv.Error as error:
        problems.append(Problem(path, end + 1, f"not imported from here on: {error}."))
    return Contents(reviews=rows, problems=problems)


def _header(text: str, path: str) -> tuple[str, int, dict[str, int]]:
    """The delimiter, the header's line and the place of each column."""
    for number, line in enumerate(text[:10_000].splitlines()[:HEADER_WITHIN], 1):
        for delimiter in ",;\t":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            names = [cell.strip().lower().replace(" ", "_") for cell in cells]
            if set(COLUMNS) <= set(names):
                # Another program may mean something else by `position` or `stability`.
                known = (*COLUMNS, *OPTIONAL, UID) if "study_day" in names else COLUMNS
                return delimiter, number, {c: names.index(c) for c in known if c in names}
    raise FileError(path, 1, f"a review history starts with the header {','.join(COLUMNS)}.")


def _reviews(said: Mapping[str, str]) -> list[Review]:
    """A row's event, and after a grade the due day that another program gave it."""
    day, position, label, kind, due, stability, difficulty = (said.get(c, "") for c in OPTIONAL)
    time, kind = _time(said["review_time"]), kind.lower()
    # UTC is how many programs write any time, so it does not say where the review was done.
    zone = time.tzinfo if day or time.utcoffset() else None
    try:
        studied = date.fromisoformat(day) if day else None
        if studied and not 1970 <= studied.year < 3000:
            raise ValueError(day)
        memory = [float(cell.replace(",", ".") or 0) for cell in (stability, difficulty)]
        if due or kind == "schedule":
            check_schedule(due, *memory)
        review = Review(milliseconds(time), position=int(position or 0), zone=zone, day=studied)
    except ValueError:
        raise KbError("a day or a number is not valid. Write days as 2026-03-01.") from None
    review = review._replace(label=label.removeprefix("'"))
    schedule = review._replace(kind="schedule", due=due, stability=memory[0], difficulty=memory[1])
    if kind in ("reset", "schedule"):
        return [schedule if kind == "schedule" else review._replace(kind=kind)]
    return [review._replace(grade=_grade(said["review_rating"])), *[schedule] * bool(due)]


def write_reviews(histories: Iterable[tuple[str, Sequence[Event]]]) -> str:
    """Each card's id and events as rows, oldest first. An event that is no grade is rated 0."""
    rows: list[tuple[datetime, str, dict[str, object]]] = []
    for name, events in histories:
        earlier = Counter[tuple[int, str]]()
        for before, event in zip([None, *events], events, strict=False):
            if (
                before
                and before.grade
                and before.time == event.time
                and not event.stability
                and event.due
            ):
                rows[-1][2]["due_day"] = event.due
                continue
            moment = milliseconds(event.time), event.kind
            row: dict[str, object] = {
                "card_id": name,
                "review_rating": ("", *GRADES).index(event.grade),
                "review_time": event.time.isoformat(),
                "study_day": event.day.isoformat(),
                "position": earlier[moment] or "",
                "former_id": "" if event.card in (name, split_cloze(name)[0]) else event.card,
                "event": "" if event.grade else event.kind,
                "due_day": event.due,
                "stability": event.stability or "",
                "difficulty": event.difficulty or "",
                UID: event.uid,
            }
            earlier[moment] += 1
            rows.append((event.time, name, row))
    rows.sort(key=lambda row: row[:2])
    return to_csv((*COLUMNS, *OPTIONAL, UID), (row.values() for _, _, row in rows))


def _grade(rating: str) -> str:
    if rating.lower() not in RATINGS:
        raise KbError(f'"{rating[:40]}" is no rating. Use 1 (again) to 4 (easy).')
    return RATINGS[rating.lower()]


def _time(text: str) -> datetime:
    try:
        if text.isdecimal():
            time = EPOCH + int(text) * MILLISECOND
        else:  # the midnight of a date alone would count towards the day before
            time = datetime.fromisoformat(f"{text}T12:00" if len(text) == 10 else text)
        if 1970 < time.year < 3000:
            return time if time.tzinfo else time.astimezone()
    except (ValueError, OverflowError):
        pass
    raise KbError(
        f'"{text[:40]}" is no time. Write 2026-03-01T18:30:00+01:00, or milliseconds since 1970.'
    )
