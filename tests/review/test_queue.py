from datetime import datetime, timedelta


def ago(days):
    return datetime.now() - timedelta(days)


def due(desk, *expression):
    return [card.id for card in desk.base.due(*expression)]


def test_limits_count_what_was_done_today(desk):
    desk.write("kb.yaml", "new_per_day: 2\nreviews_per_day: 2")
    for name, days in (("a", 10), ("b", 30), ("c", 20)):
        desk.card(name)
        desk.base.grade(name, "good", ago(days))
    for name in "xyz":
        desk.card(name)
    assert due(desk) == ["b", "c", "x", "y"]
    desk.base.grade("b", "good")
    desk.base.grade("x", "again")
    assert due(desk) == ["c", "y", "x"]
    assert "2 cards" in desk("due").stderr


def test_prerequisites_lead_through_chains_cycles_and_limits(desk):
    desk.write("kb.yaml", "new_per_day: 3")
    for name, needs in {"a": "known", "known": "z", "z": "", "m": "n", "n": "m"}.items():
        desk.card(name, f"requires: [{needs}]")
    desk.base.grade("known", "easy", ago(1))
    assert due(desk) == ["z", "a", "n"]


def test_siblings_wait_for_another_day(desk):
    desk.card("n", body="{{c1::a}} {{c2::b}}")
    desk.base.import_files(desk.write("log.md", "## Cards\n- 1 to 3: tides\n- 4: waves\n"))
    desk.card("needs", "requires: [2]")
    assert due(desk) == ["1", "4", "n#c1"]
    desk.base.grade("1", "good", ago(1))
    desk.base.grade("n#c1", "good")
    assert due(desk) == ["2", "4", "needs"]


def test_a_lapse_brings_forward_weak_prerequisites_and_changes_no_other_memory(desk):
    desk.card(
        "goal", "requires: [weak, strong]\nfrom: [p]", "## Question\nWhy do zebras have stripes?"
    )
    desk.paper("p", "title: Savanna", "Lions sleep.\n\nThe stripes of zebras put off flies.\n")
    for name, days in (("weak", 7), ("strong", 1), ("goal", 30)):
        if name != "goal":
            desk.card(name)
        desk.base.grade(name, "easy", ago(days))
    assert due(desk) == ["goal"]
    before = desk.base.query("-id:goal")
    session = desk.base.review()
    session.grade(session.turn, "again")
    assert [card.id for card in session.waiting] == due(desk) == ["weak", "goal"]
    assert desk.base.query("-id:goal") == before
    session.undo(session.turn)
    assert [card.id for card in session.waiting] == due(desk) == ["goal"]
    shown = desk("review", keys="\n1\nq\n").stdout
    assert "put off flies" in shown
    assert "Lions" not in shown


def test_suspend_and_resume(desk):
    desk.card("a")
    desk.card("n", body="{{c1::a}} {{c2::b}}")
    card = desk.base.grade("a", "good", ago(9))
    assert desk("suspend", "a", "n").stdout == "Suspended 3 cards.\n"
    assert (due(desk), desk.ids("is:suspended")) == ([], ["a", "n#c1", "n#c2"])
    assert desk("resume", "a", "n#c2").stdout == "Resumed 2 cards.\n"
    assert due(desk) == ["a", "n#c2"]
    assert desk.base.get("a") == card


def test_a_leech_is_pointed_out(desk):
    desk.card("a")
    for days in range(8, 0, -1):
        desk.base.grade("a", "again", ago(days))
    assert desk.ids("is:leech") == []
    assert "leech" in desk("grade", "a", "again").stdout
    assert desk.ids("is:leech") == ["a"]


def test_practice_asks_everything_and_records_nothing(desk):
    for name, days in (("a", 1), ("b", 5)):
        desk.card(name)
        desk.base.grade(name, "easy", ago(days))
    (history,) = (desk.root / "reviews").iterdir()
    before = history.read_bytes()
    assert [card.id for card in desk.base.review(practice=True).waiting] == ["b", "a"]
    assert "Practised 2 cards" in desk("review", "--practice", keys="\n1\nu\n3\n3\n").stdout
    assert history.read_bytes() == before


def test_add_does_not_reuse_the_id_of_a_card_deleted_before_its_first_review(desk):
    (desk.root / f"cards/{desk.base.add_card('Odds')}.md").unlink()
    assert desk.base.add_card("Odds") == "odds-2"
    assert desk.base.check() == []
