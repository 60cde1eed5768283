"""Drawing `kb stats`. Shape carries every meaning, so nothing needs colour."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from typing import TYPE_CHECKING

from kb_cli.render.table import print_table
from kb_cli.terminal import accent, counted, say, width

if TYPE_CHECKING:
    from kb.api.types import Calibration, Stats

SHADES = "·░▒▓█"
WEEKDAYS = ("Mon", "", "Wed", "", "Fri", "", "Sun")
MARGIN = 4
MOST_ROWS = 10


def draw(stats: Stats) -> None:
    _text(
        f"{counted(stats.cards, 'card')} in review, {stats.new:,} of them new; "
        f"{stats.suspended:,} suspended. "
        f"{counted(stats.reviews, 'review')} on {counted(len(stats.calendar), 'day')}."
    )
    if not stats.reviews:
        return
    _heading("Reviews by day")
    say("\n".join(heat_map(stats.calendar, stats.today, width())))
    _retention(stats)
    _workload(stats)
    _tags(stats)
    if stats.leeches:
        _heading("Leeches")
        _table(("id", "lapses", "title"), [(c.id, str(c.lapses), c.title) for c in stats.leeches])
    if stats.calibration:
        _calibration(stats.calibration)


def heat_map(calendar: Mapping[str, int], today: date, room: int) -> list[str]:
    """A column for each week, up to a year. It ends at the last review if none would show."""
    weeks = min(max(room - MARGIN, 1), 53)
    last = date.fromisoformat(max(calendar))
    end = today if last > today - timedelta(weeks=weeks - 1) else last
    mondays = [end - timedelta(end.weekday() + 7 * back) for back in reversed(range(weeks))]
    days = [[monday + timedelta(weekday) for monday in mondays] for weekday in range(7)]
    counts = [[calendar.get(str(day), 0) for day in row if day <= end] for row in days]
    step = max(math.ceil(max(max(row, default=0) for row in counts) / 4), 1)
    months = ""
    for column, monday in enumerate(mondays[:-2]):
        if monday.day <= 7:
            months = f"{months:{column}}{monday:%b}"
    rows = (
        f"{name:{MARGIN}}" + "".join(SHADES[math.ceil(count / step)] for count in row)
        for name, row in zip(WEEKDAYS, counts, strict=True)
    )
    legend = " ".join(f"{shade} ≤{level * step}" for level, shade in enumerate(SHADES) if level)
    return [" " * MARGIN + months, *rows, f"{mondays[0]} to {end}", f"· 0 {legend}"]


def _retention(stats: Stats) -> None:
    _heading(f"Retention (the aim is {stats.desired_retention:.0%})")
    rows = [
        (f"{days} days" if days else "all", f"{reviews:,}", _share(recalled))
        for days, reviews, recalled in stats.retention
    ]
    _table(("period", "reviews", "recalled"), rows)


def _workload(stats: Stats) -> None:
    _heading("Coming due")
    due = list(stats.workload.values())
    names = ["today", *(f"{date.fromisoformat(day):%a %d}" for day in list(stats.workload)[1:7])]
    counts = {"overdue": stats.overdue} | dict(zip(names, due, strict=False))
    counts |= {f"week {day // 7 + 1}": sum(due[day : day + 7]) for day in range(7, len(due), 7)}
    scale = min(width() - 16, 40) / max(*counts.values(), 1)
    for name, count in counts.items():
        say(f"{name:8}{count:7,} {'█' * math.ceil(count * scale - 1e-9)}".rstrip())


def _tags(stats: Stats) -> None:
    roomy = width() >= 60  # otherwise the names need the space, and an empty column is left out
    rows = [
        (tag, f"{cards - new:,}" if roomy else "", _share(recall), f"{stability:,.1f} d")
        for tag, cards, new, recall, stability in stats.tags
        if recall is not None
    ]
    if rows:
        _heading("Memory by tag, weakest first")
        _table(("tag", "seen", "recall", "stability"), rows)


def _calibration(scored: Calibration) -> None:
    _heading("Predicted against actual recall")
    rows = [
        (f"{low * 100:.0f}-{high:.0%}", f"{reviews:,}", _share(predicted), _share(actual))
        for low, high, reviews, predicted, actual in scored.bands
    ]
    _table(("band", "reviews", "predicted", "actual"), rows)
    _text(
        f"Brier score {scored.brier:.4f}; always predicting the mean scores "
        f"{scored.brier_of_mean:.4f}. Lower is better."
    )


def _table(names: Sequence[str], rows: Sequence[Iterable[str]]) -> None:
    print_table(dict(zip(names, zip(*rows[:MOST_ROWS], strict=True), strict=True)))
    if len(rows) > MOST_ROWS:
        _text(f"{len(rows) - MOST_ROWS:,} more with --format json.")


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"


def _heading(text: str) -> None:
    print(f"\n{accent(text)}")


def _text(text: str) -> None:
    say(textwrap.fill(text, width()))
