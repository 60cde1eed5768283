"""Chances of recall and stabilities here are those of the `fsrs` package, with default weights."""

import json
from datetime import date, timedelta

import pytest

from kb_cli.render.statistics import heat_map

CHANCES = (0.88094796, 0.92068408, 0.88814066)


def study(desk, card):
    """Three tests: recalled, forgotten, recalled. The last was five days ago."""
    desk.base.index.refresh()
    grades = [(20, "good"), (17, "good"), (7, "again"), (7, "good"), (5, "good")]
    for minute, (ago, grade) in enumerate(grades):
        desk.base.grade(card, grade, f"{desk.base.today() - timedelta(ago)}T12:0{minute}")


def test_figures_of_one_card(desk):
    desk.card("a", "title: A\ntags: [x]")
    study(desk, "a")
    stats = desk.base.stats()
    assert list(stats.calendar.values()) == [1, 1, 2, 1]
    assert stats.retention[:2] == [(7, 1, 1.0), (30, 3, pytest.approx(2 / 3))]
    first, second, third = CHANCES
    brier = ((1 - first) ** 2 + second**2 + (1 - third) ** 2) / 3
    assert stats.calibration[:3] == pytest.approx((3, brier, 2 / 9), abs=1e-5)
    assert stats.calibration.bands == [
        pytest.approx((0.85, 0.9, 2, (first + third) / 2, 1), abs=1e-5),
        pytest.approx((0.9, 0.95, 1, second, 0), abs=1e-5),
    ]
    assert stats.tags[0][1:] == pytest.approx((1, 0, 0.90124757, 5.0919896), abs=1e-4)
    assert (stats.overdue, stats.workload[str(stats.today)]) == (0, 1)


def test_tags_are_inherited_as_in_queries(desk):
    desk.paper("p", "title: P\ntags: [ml/trees]")
    desk.card("a", "title: A\nfrom: [p]")
    desk.card("b", "title: B\ntags: [ml]")
    study(desk, "a")
    assert {tag[:3] for tag in desk.base.stats().tags} == {("ml", 2, 1), ("ml/trees", 1, 0)}
    assert desk.base.stats("-tag:ml/trees").reviews == 0


def test_a_suspended_leech_is_listed_but_is_no_workload(desk):
    desk.card("a", "title: A")
    for day in range(1, 10):
        desk.base.grade("a", "again", date(2020, 1, day))
    assert desk.base.stats().overdue == 1
    desk.base.suspend("a")
    figures = desk.json("stats")
    assert figures["leeches"] == [{"id": "a", "title": "A", "lapses": 8, "suspended": True}]
    assert (figures["overdue"], figures["cards"], figures["suspended"]) == (0, 0, 1)


def test_deletions_count_apart_and_deleted_cards_only_without_a_query(desk):
    file = desk.card("a", "title: A", "{{c1::x}} and {{c2::y}}\n")
    study(desk, "a#c2")
    assert [desk.base.stats(f"id:a#c{n}").reviews for n in (1, 2)] == [0, 5]
    file.unlink()
    assert (desk.base.stats().reviews, desk.base.stats("type:card").reviews) == (5, 0)


@pytest.mark.parametrize("cards", [0, 1])
def test_no_reviews(desk, cards):
    if cards:
        desk.card("a", "title: A\ntags: [x]")
    figures = json.loads(desk("stats", "--format", "json").stdout, parse_constant=pytest.fail)
    assert (figures["new"], figures["calibration"], len(figures["tags"])) == (cards, None, cards)
    assert "0 reviews" in desk("stats").stdout


def test_it_fits_40_columns(desk):
    desk.card("a", "title: A\ntags: [x]")
    study(desk, "a")
    shown = desk("stats", COLUMNS="40").stdout
    assert "66.7%" in shown
    assert max(map(len, shown.splitlines())) <= 40


def test_heat_map_puts_each_day_in_its_place():
    calendar = {"2026-03-02": 1, "2026-03-04": 8, "2026-03-10": 4}  # Monday, Wednesday, Tuesday
    lines = heat_map(calendar, date(2026, 3, 10), 7)
    assert lines[1:4] == ["Mon ·░·", "    ··▒", "Wed ·█"]
