import pytest

from kb.graph.neighbours import passages


@pytest.fixture
def reveal(desk):
    for n, subject in enumerate(("rivers", "engines", "sonnets", "bridges")):
        desk.paper(f"other{n}", f"title: On {subject}", f"- An overview of {subject} in practice.")

    def shown(title, header=""):
        desk.card(1, f"title: {title}\n{header}", "")
        desk.base.query()
        found = passages(desk.base.index, desk.base.get(1))
        return [(passage.item.id, passage.text) for passage in found]

    return shown


def test_the_paragraph_on_the_subject_and_no_other(desk, reveal):
    good = "Partial pooling shrinks each group's mean towards the whole."
    desk.paper(
        "gelman", "title: Multilevel models", f"- Read on the train.\n- {good}\n- Zebras too."
    )
    assert reveal("overview of partial pooling") == [("gelman", good)]


def test_nothing_if_none_is_good(desk, reveal):
    desk.paper("pool", body="A partial refund came after pooling our receipts.")
    assert reveal("partial pooling") == []
    assert reveal("an overview of volcanoes") == []


def test_another_card_counts_only_by_its_answer(desk, reveal):
    desk.card(2, "title: partial pooling in hierarchical regression models", "")
    desk.card(3, "title: partial pooling", "- Partial pooling: Gelman and Hill, chapter twelve")
    assert reveal("partial pooling") == []
    desk.card(4, body="## Question\nWhat is partial pooling?\n## Answer\nShrinking group means.")
    assert reveal("partial pooling") == [("4", "What is partial pooling? Shrinking group means.")]


def test_a_source_on_the_subject_shows_how_its_notes_open(desk, reveal):
    desk.paper(
        "p", "title: Partial pooling", "- Group means shrink together.\n- Borrowed from Ann."
    )
    assert reveal("partial pooling") == [("p", "Group means shrink together.")]


def test_the_cards_own_source_comes_first(desk, reveal):
    desk.paper("a", body="Partial pooling shrinks group means.")
    desk.paper("z", body="In the long run partial pooling lowers the error of small groups.")
    assert [source for source, _ in reveal("partial pooling", "from: [z]")] == ["z", "a"]


def test_a_note_that_links_to_the_card(desk, reveal):
    desk.paper("p", body="- Small groups borrow strength (card 1).\n- Zebras are striped.")
    assert reveal("partial pooling") == [("p", "Small groups borrow strength (card 1).")]
