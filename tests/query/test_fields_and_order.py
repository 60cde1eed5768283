import pytest

from kb.errors import KbError, UsageError


@pytest.fixture
def shelf(desk):
    desk.paper("day", "read: 2026-03-15\nyear: 2001\nstatus: Struck out\nauthors: [Ann Zorn]")
    desk.paper("month", "read: March 2026\nyear: 1999\ncitekey: Graf1999\nauthors: ['Abel, Zed']")
    desk.paper("year", "read: 2025\nstatus: read", "Some *notes*.\n")
    desk.card(9, "from: [month]\nstatus: done")
    desk.card(10, "from: [day, ghost]\nlinks: [month]")
    return desk


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("read:2026", "day month"),
        ("read:2026-03", "day month"),
        ("read:2026-03-15", "day"),
        ("read:2025-01", ""),
        ("read:>2025", "day month"),
        ("read:>2026-03", ""),
        ("read:>=2026-03-15", "day"),
        ("read:<2026-03-15", "year"),
        ("read:<=2026-03-15", "day year"),
        ("read:2025-06..2026-03", "day month"),
        ("read:..2025", "year"),
        ("-read:*", "9 10"),
        ("status:done", "9"),
        ("status:struck-OUT", "day"),
        ("status:*", "day year 9"),
        ("status:rea", ""),
        ("from:month", "9"),
        ("from:@graf1999", "9"),
        ("from:*", "9 10"),
        ("from:ghost", ""),
        ("near:graf1999", "9 10"),
    ],
)
def test_fields(shelf, expression, expected):
    assert shelf.ids(expression) == expected.split()


@pytest.mark.parametrize("value", ["March", "2026-13", "2026-3", "26"])
def test_what_is_no_date(shelf, value):
    with pytest.raises(UsageError, match="is no date"):
        shelf.ids(f"read:{value}")


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("year", "month day year 9 10"),
        ("-year", "day month year 9 10"),
        ("-read", "day month year 9 10"),
        ("author", "month day year 9 10"),
        ("id", "9 10 day month year"),
    ],
)
def test_sorting(shelf, order, expected):
    assert [item.id for item in shelf.base.query(sort=order)] == expected.split()


def test_a_table_shows_what_it_is_sorted_by(shelf):
    assert shelf("query", "--sort", "-year").stdout.splitlines()[1].split()[-1] == "2001"
    assert "Did you mean year?" in shelf("query", "--sort", "yaer", status=2).stderr
    assert "done, read, struck_out" in shelf("query", "status:red").stderr


def test_a_citation_key_names_its_source(shelf):
    assert shelf("show", "@Graf1999").stdout.startswith("month")
    shelf.paper("twin", "citekey: graf1999")
    with pytest.raises(KbError, match="month, twin"):
        shelf.base.get("graf1999")


def test_a_frame_has_the_text(shelf):
    assert shelf.base.frame().loc["year", "text"] == "Some *notes*.\n"
    assert shelf.base.frame("id:none").empty
