"""A card keeps its id and its history whatever happens to its note type."""

import re

import pytest

BOTH = "Basic (and reversed card)"
LEARNT = (9, 0, 3, 4, 2500)


def grades(desk):
    """Of each card, by its question."""
    return {
        card.title: [event.grade for event in desk.base.history(card.id) if event.grade]
        for card in desk.base.query("type:card")
    }


def forget_ankis_ids(desk):
    """A record of format 1 has none."""
    for record in (desk.root / "imports").glob("*.jsonl"):
        record.write_text(re.sub(r'"uid": \[[^\]]*\], ', "", record.read_text()))


def change_type(anki, note, name):
    info = anki.models.change_notetype_info(
        old_notetype_id=note.mid, new_notetype_id=anki.models.id_for_name(name)
    )
    info.input.note_ids.append(note.id)
    anki.models.change_notetype_of_notes(info.input)
    note.load()


def edit(anki, note, *fields):
    note.fields = list(fields)
    anki.update_note(note)


@pytest.fixture
def pair(desk, anki):
    note = anki.add(BOTH, "Hund", "dog")
    for outcome, grade in zip(anki.send(desk).added, ("hard", "easy"), strict=True):
        desk.base.grade(outcome.id, grade, "2026-03-01T12:00")
    return note


@pytest.mark.parametrize("clue", ["id", "review", "question"])
def test_templates_change_places(desk, anki, pair, clue):
    if clue == "review":
        anki.log(pair.cards()[0], LEARNT)
        anki.send(desk)
    before, ids = grades(desk), desk.ids("type:card")
    kind = pair.note_type()
    kind["tmpls"].reverse()
    anki.models.update_dict(kind)
    if clue != "id":
        forget_ankis_ids(desk)
    new = ("Hund", "dog") if clue == "question" else ("der Hund", "the dog")
    edit(anki, pair, *new)
    for _ in range(2):
        assert not anki.send(desk).added
        assert desk.ids("type:card") == ids
        assert grades(desk) == dict(zip(new, before.values(), strict=True))


def test_a_template_is_deleted_and_another_added(desk, anki, pair):
    kind = pair.note_type()
    kind["tmpls"][0:1] = []
    anki.models.update_dict(kind)
    anki.send(desk)
    kind = anki.models.get(pair.mid)
    kind["tmpls"].append(anki.models.new_template("New") | {"qfmt": "Spell {{Back}}", "afmt": "x"})
    anki.models.update_dict(kind)
    for _ in range(2):
        anki.send(desk)
        assert grades(desk) == {"Hund": ["hard"], "dog": ["easy"], "Spell dog": []}


@pytest.mark.parametrize("with_ids", [True, False])
def test_two_cards_become_a_cloze_and_two_cards_again(desk, anki, pair, with_ids):
    anki.log(pair.cards()[1], LEARNT)
    anki.send(desk)
    desk.base.suspend(desk.ids("type:card")[1])
    if not with_ids:
        forget_ankis_ids(desk)
    change_type(anki, pair, "Cloze")
    edit(anki, pair, "{{c1::Hund}} is {{c2::dog}}", "")
    for _ in range(2):
        assert anki.send(desk).reviews == 0
        assert grades(desk) == {"[…] is dog": ["hard"], "Hund is […]": ["easy", "good"]}
    change_type(anki, pair, BOTH)
    edit(anki, pair, "Hund", "dog")
    anki.send(desk)
    assert grades(desk) == {"Hund": ["hard"], "dog": ["easy", "good"]}
    assert [card.suspended for card in desk.base.query()] == [False, True]
    assert (desk.base.stats().reviews, desk.base.check()) == (3, [])


def test_a_card_that_the_user_wrote_in_is_not_dropped(desk, anki, pair):
    file = desk.root / f"cards/{desk.ids('type:card')[1]}.md"
    file.write_text(f"{file.read_text()}\n## Notes\nmine\n")
    change_type(anki, pair, "Cloze")
    edit(anki, pair, "{{c1::Hund}} is {{c2::dog}}", "")
    assert "kb rm" in str(anki.send(desk).problems)
    assert "mine" in file.read_text()


def test_an_exported_card_that_gains_a_reverse_keeps_its_history_apart(desk, anki):
    desk.card("a", body="## Question\nHund\n## Answer\ndog\n")
    note = anki.take(desk)
    change_type(anki, note, BOTH)
    anki.log(note.cards()[1], LEARNT)
    anki.send(desk)
    assert grades(desk) == {"Hund": [], "dog": ["good"]}
    assert desk.base.get("a").title == "Hund"
