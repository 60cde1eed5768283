"""Review histories as CSV."""

import shutil
import time

import pytest

from kb.errors import KbError

HISTORY = (
    "\ufeffreview_time;Card_ID;review_rating;extra\r\n"
    "2026-03-02T01:00:00Z;a;3;x\r\n"
    "1772366400000;z#c2;1;x\r\n"
    "yesterday;a;3;x\r\n"
    "1772366400000;nobody;3;x\r\n"
)


def stocked(desk):
    desk.card("a")
    desk.card("z", "", "{{c1::x}} {{c2::y}}")
    return desk.write("history.csv", HISTORY)


def test_good_rows_arrive_once_and_bad_ones_are_named(desk):
    file = stocked(desk)
    assert "2 reviews" in desk("import", file, "--dry-run", status=1).stdout
    assert not desk.base.history("a")
    report = desk.base.import_files(file)
    assert (report.reviews, [problem.line for problem in report.problems]) == (2, [4, 5])
    assert str(desk.base.history("a")[0].day) == "2026-03-01"
    assert [card.reviews for card in desk.base.query("type:card")] == [1, 0, 1]
    assert desk.base.import_files(file).reviews == 0
    with pytest.raises(KbError, match="no grade"):
        desk.base.undo()


def test_two_clones_hold_one_history(new_desk):
    one, other = new_desk("one"), new_desk("other")
    for desk in (one, other):
        desk.base.import_files(stocked(desk))
    shutil.copytree(other.root / "reviews", one.root / "reviews", dirs_exist_ok=True)
    assert len(list((one.root / "reviews").glob("*.jsonl"))) == 2
    assert one.base.get("a").reviews == 1


def test_an_export_comes_back_the_same_and_an_undone_review_stays_undone(new_desk, tmp_path):
    one, other, file = new_desk("one"), new_desk("other"), tmp_path / "reviews.csv"
    for desk in (one, other):
        desk.card("=a")
    one.base.grade("=a", "good", "2026-03-01T12:00:00.123456+00:00")
    one("export", "reviews", "--output", file)
    assert file.read_text().splitlines()[1].startswith("'=a,3,2026-03-01T12:00:00.123456+00:00,")
    assert other.base.import_files(file).reviews == 1
    assert other.base.get("=a").stability == one.base.get("=a").stability
    one.base.undo()
    assert one.base.import_files(file).reviews == 0


def test_a_history_gives_the_same_schedule_elsewhere(new_desk, tmp_path, monkeypatch):
    one, other, file = new_desk("one"), new_desk("other"), tmp_path / "reviews.csv"
    one.card("before")
    other.card("a")
    for grade in ("easy", "again", "good", "good", "hard"):
        one.base.grade("before", grade, "2026-03-01T02:00:00+00:00")
    for day in ("03-04T05", "03-20T03", "06-01T23"):
        one.base.grade("before", "easy", f"2026-{day}:00:00+00:00")
    one.base.move("before", "a")
    one.base.export("reviews", output=file)
    monkeypatch.setenv("TZ", "NZST-12")
    time.tzset()
    other.write("kb.yaml", "format: 2\nday_starts_at: 0\n")
    assert [other.base.import_files(file).reviews for _ in range(2)] == [8, 0]
    ours, theirs = one.base.get("a"), other.base.get("a")
    assert (theirs.stability, theirs.due[:10]) == (ours.stability, ours.due[:10])
    assert one.base.import_files(file).reviews == 0


def test_another_programs_rows_keep_their_order_and_their_zone(desk):
    desk.card("a")
    rows = [f"a,{rating},2026-03-02T08:00:00+09:00,?\n" for rating in (4, 2, 2, 3, 1)]
    header = "card_id,review_rating,review_time,position\n"
    desk.base.import_files(desk.write("r.csv", header + "".join(rows)))
    history = desk.base.history("a")
    assert [event.grade for event in history] == ["easy", "hard", "good", "again"]
    assert str(history[0].day) == "2026-03-02"


@pytest.mark.parametrize("rest", ["soon,,,", "2026-03-01,schedule,,nan", "2026-03-01,,9999-01-01,"])
def test_a_bad_day_or_number_is_named(desk, rest):
    desk.card("a")
    header = "card_id,review_rating,review_time,study_day,event,due_day,stability\n"
    report = desk.base.import_files(desk.write("r.csv", f"{header}a,3,1772366400000,{rest}\n"))
    assert ([problem.line for problem in report.problems], desk.base.history("a")) == ([2], [])


def test_exported_reviews_follow_their_cards_through_a_renumbering(new_desk, tmp_path):
    one, other, file = new_desk("one"), new_desk("other"), tmp_path / "reviews.csv"
    one.base.import_files(one.write("log.md", "## Cards\n- 1: Karst\n- 2: Loess\n"))
    one.base.grade(1, "easy")
    one.base.grade(2, "again")
    one.base.export("reviews", output=file)
    one.base.import_files(one.write("log.md", "## Cards\n- 1: Loess\n- 2: Karst\n"))
    assert one.base.import_files(file).reviews == 0
    other.base.import_files(other.write("log.md", "## Cards\n- 1: Varves\n- 3: Loess\n"))
    (problem,) = other.base.import_files(file).problems
    assert "another card" in problem.message
    assert [[e.grade for e in other.base.history(n)] for n in (1, 3)] == [[], ["again"]]
    file.write_text(file.read_text().replace("card_uid", "unused"))
    other.base.move(3, 2)
    assert other.base.import_files(file).reviews == 1
