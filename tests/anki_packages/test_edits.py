"""Text that is edited in Anki comes back to the card that it was exported from."""

import re

import pytest

BODY = (
    "## Question\n\nWhy _so_?\n\n## Answer\n\nFirst _one_.\n\nSecond [[b]].\n\n## Notes\n\n* mine\n"
)
CODE = "\n## Code\n\n```python\nprint(1)\n```\n"


def edit(anki, note, field, old, new):
    assert old in note[field]
    note[field] = note[field].replace(old, new) if old else note[field] + new
    anki.update_note(note)


@pytest.mark.parametrize("notes", ["", "## Notes\n\n- from the log\n"])
def test_a_blank_card_is_filled_in(desk, anki, notes):
    desk.card("427", "title: Brier score", notes)
    edit(anki, anki.take(desk), "Back", "", r"The mean of \((y-p)^2\)")
    assert anki.send(desk).changed[0].parts == ("answer",)
    expected = "", "The mean of $(y-p)^2$", notes.removeprefix("## Notes\n\n").strip()
    assert desk.base.sections("427")[:3] == expected
    assert (desk.ids("type:card"), anki.send(desk).changed) == (["427"], [])


def test_only_what_was_edited_is_rewritten_time_after_time(desk, anki):
    file = desk.card("a", "title: T_1", BODY + CODE)
    text, note = file.read_text(), anki.take(desk)
    edits = [("Back", "Second", "2nd"), ("Back", "2nd", "Next"), ("Front", "T_1", "T_2")]
    for field, old, new in [*edits, ("Back", "mine", "ours")]:
        edit(anki, note, field, old, new)
        assert not anki.send(desk).problems
        text = text.replace(old, new).replace("* ours", "- ours")
        assert file.read_text() == text


def test_the_users_own_edit_stays(desk, anki):
    file = desk.card("a", body=BODY)
    note = anki.take(desk)
    file.write_text(mine := file.read_text().replace("First", "Mine"))
    assert not anki.send(desk).problems
    edit(anki, note, "Back", "First", "Theirs")
    edit(anki, note, "Front", "Why", "How")
    assert "keeps its own answer" in str(anki.send(desk).problems)
    assert file.read_text() == mine.replace("Why _so_", "How *so*")
    assert not anki.send(desk).problems


def test_an_edit_here_after_one_was_taken_stays(desk, anki):
    file = desk.card("a")
    note = anki.take(desk)
    before = file.read_text()
    edit(anki, note, "Back", ">a<", ">b<")
    anki.send(desk)
    file.write_text(before)
    assert not anki.send(desk).changed


def test_both_fields_are_typed_afresh(desk, anki):
    desk.card("a")
    note = anki.take(desk)
    note.fields = ["Something else", "entirely"]
    anki.update_note(note)
    assert not anki.send(desk).added
    assert desk.base.sections("a")[:2] == ("Something else", "entirely")


def test_a_note_without_a_stamp_fills_only_what_is_empty(desk, anki):
    desk.card("a", body="## Question\nWhy is it so?\n")
    note = anki.take(desk)
    note.fields = [re.sub("<!--.*-->", "", note["Front"]).replace("so", "so now"), "Because."]
    anki.update_note(note)
    anki.db.execute("UPDATE cards SET data = ''")
    assert "keeps its own question" in str(anki.send(desk).problems)
    assert desk.base.sections("a")[:2] == ("Why is it so?", "Because.")


def test_an_export_stamps_a_note_that_has_no_stamp(desk, anki):
    file = desk.card("a")
    anki.take(desk)
    anki.db.execute("UPDATE notes SET flds = 'q\x1fa', mod = ?", int(file.stat().st_mtime))
    assert "<!--kb" in anki.take(desk)["Front"]


def test_no_code_comes_from_anki(desk, anki):
    desk.card("a", body=BODY + CODE)
    edit(anki, anki.take(desk), "Back", "print(1)", "print(2)")
    assert "keeps its own code" in str(anki.send(desk).problems)
    assert desk.base.sections("a").snippet.code == "print(1)\n"


def test_anki_hides_all_of_a_deletion_that_holds_colons(desk, anki):
    desk.card("a", body="Use {{c1::`std::map`}} and {{c1,2::it::hint}}")
    first, _ = anki.take(desk).cards()
    shown = re.sub("<[^>]*>", "", first.render_output().question_text)
    assert shown == "Use [...] and [hint]"


def test_a_title_that_repeats_the_question_follows_it(desk, anki):
    desk.card("a", "title: Why so?", "## Question\nWhy so?\n")
    edit(anki, anki.take(desk), "Front", "Why", "How")
    anki.send(desk)
    assert (desk.base.get("a").title, desk.base.sections("a").question) == ("How so?",) * 2
