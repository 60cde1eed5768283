"""Slips of the hand that must not pass in silence."""

from datetime import date, timedelta

import pytest

from kb.api import clock
from kb.library.change import Change
from kb.library.history import new_event


@pytest.mark.parametrize("command", ["query -h", "due -n 3", "export bibtex -o refs.bib"])
def test_a_short_option_is_not_taken_for_a_query(desk, command):
    desk.paper("p", "title: Zebras")
    done = desk(*command.split(), status=2)
    assert (done.stdout, done.stderr[:16]) == ("", "No such option: ")
    assert desk.ids("not", "h") == desk.ids("-horses") == ["p"]


def test_an_export_does_not_replace_a_file_that_is_imported(desk):
    text = "## Papers\n- Random survival forests\n\n## Cards\n- 12: hazards\n"
    log = desk.write("log.md", text)
    desk("import", "log.md")
    refusal = desk("export", "markdown", "--output", log, status=2).stderr
    assert "you import from" in refusal
    assert "delete" not in refusal  # whoever followed that advice would lose their log
    assert log.read_text() == text


def test_an_import_outside_any_library_says_where_it_goes(desk):
    desk.write("log.md", "## Papers\n- Sea ice\n")
    assert "kb init" not in desk("import", "log.md").stderr
    (desk.root / "kb.yaml").unlink()
    desk("due")  # makes the personal library, and says so this once
    said = desk("import", "log.md").stderr
    assert "research-kb" in said
    assert "kb init" in said


def test_opening_a_card_without_a_source_says_how_to_give_it_one(desk):
    desk.card("a")
    assert '"from: SOURCE"' in desk("open", "a", status=1).stderr


def test_a_mistyped_query_does_not_empty_an_earlier_export(desk):
    desk.paper("p", "title: Zebras\ntags: [stripes]")
    desk("export", "bibtex", "tag:stripes", "--output", "refs.bib")
    failure = desk("export", "bibtex", "tag:strips", "--output", "refs.bib", status=1)
    assert "Did you mean stripes?" in failure.stderr
    assert "Zebras" in (desk.root / "refs.bib").read_text()


def test_check_names_a_grade_in_the_future_until_it_is_undone(desk):
    desk.card("a")
    desk.base.grade("a", "good")
    day = date.today() + timedelta(400)
    change = Change(desk.base.library)  # as a computer whose clock is wrong would
    noons = (clock(day - timedelta(9)), clock(day))
    change.append(new_event("grade", "a", "a", noon, 4)._replace(grade="good") for noon in noons)
    change.apply()
    (problem,) = desk.base.check()
    assert f'(2), the last for "a" on {day}' in problem.message
    assert desk.base.history("a")[-1].id in problem.message
    desk.base.undo()
    desk.base.undo()
    assert desk.base.check() == []
