def listed(desk, *arguments):
    return [(gap["id"] or gap["title"], gap["gap"]) for gap in desk.json("gaps", *arguments)]


def test_each_kind_of_gap(desk):
    desk.paper("read", "tags: [metrics, to_read]")
    desk.paper("lonely", "tags: [x]")
    desk.card("done", "tags: [x]\nfrom: [read]")
    desk.card("bare", "title: Kaplan-Meier\nfrom: [read]", "")
    desk.card("someday", "idea: true\ntags: [x]\nfrom: [lonely]", "")
    assert [(gap["id"], gap["gap"], gap["suggested_tags"]) for gap in desk.json("gaps")] == [
        ("lonely", "no card", []),
        ("bare", "no answer", []),
        ("someday", "unwritten idea", []),
        ("bare", "no tag", ["metrics", "survival_analysis"]),
    ]


def test_what_is_forgotten_or_much_linked_comes_first(desk):
    for name in ("a-unread", "b-plain", "c-cited"):
        desk.paper(name, "status: to read" * (name == "a-unread"), "")
    for number, title in enumerate(("Tides", "Moraines", "Basalt")):
        desk.card(number, f"title: {title}", "")
        desk.paper(f"p{number}", "links: [c-cited]")
        desk.card(f"of-p{number}", f"from: [p{number}]")
    for day, grade in enumerate(("good", "again", "good", "again"), 1):
        desk.base.grade(2, grade, f"2026-03-{4 * day:02}")
    gaps = desk.base.gaps()
    assert [gap.item.id for gap in gaps] == ["2", "c-cited", "0", "1", "b-plain", "a-unread"]
    assert [gap.why for gap in gaps[:2]] == ["forgotten 2 times", "3 items leading to it"]


def test_a_table_shows_the_top_and_a_program_gets_all(desk):
    for number in range(30):
        desk.card(number, "title: One book", "")
    desk.card(99, "title: Tides", "")
    table = desk("gaps")
    assert len(table.stdout.splitlines()) == 1 + 15
    assert "Tides" in table.stdout and "15 of 31" in table.stderr
    assert len(desk("gaps", "--all").stdout.splitlines()) == 1 + 31
    assert (len(listed(desk)), len(listed(desk, "--limit", 2))) == (31, 2)


def test_a_phrase_that_recurs_is_proposed_until_it_is_a_concept(desk):
    for name in ("Shrinkage by", "Radon levels and", "Priors for"):
        desk.card(name[0], f"title: {name} partial pooling, with a Brier score")
    assert listed(desk) == [("partial pooling", "no concept")]
    assert desk("gaps", "--format", "ids").stdout == "" and desk.base.gaps() == []
    desk.base.add_concept("partial pooling")
    assert listed(desk) == []
