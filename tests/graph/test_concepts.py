import pytest

from kb.errors import KbError


def test_items_that_use_any_name_are_linked_whenever_they_came(desk):
    desk.card(1, "title: mx intervals for engines")
    desk.card(3, "title: Euler's formula", "The mxnet library")
    assert desk.ids("type:card") == ["1", "3"]
    done = desk("add", "concept", "maintenance", "--alias", "mx")
    assert (done.stdout, "in 1 item" in done.stderr) == ("maintenance\n", True)
    desk.paper("p", "title: Planning", "On Maintenance.")
    assert desk.ids("concept:maintenance") == desk.ids("concept:MX") == ["p", "1"]
    assert desk.ids() == ["p", "1", "3"]
    assert desk.base.related(1)[0].reason == "both mention maintenance"
    assert "maintenance" in desk("show", 1).stdout.partition("Links")[2]


def test_a_hand_edit_and_a_deletion_take_effect(desk):
    desk.card(1, "title: mx")
    desk.card(2, "title: upkeep")
    file = desk.write("concepts/maintenance.md", "---\naliases: [mx]\n---\n")
    assert desk.ids("concept:maintenance") == ["1"]
    desk.write("concepts/maintenance.md", "---\naliases: [upkeep]\n---\n")
    assert desk.ids("concept:maintenance") == ["2"]
    file.unlink()
    assert not desk.base.graph().out_edges("2")
    assert 'No concept is called "upkeep"' in desk("query", "concept:upkeep").stderr


@pytest.mark.parametrize(
    ("name", "named", "not_named"),
    [
        ("place cells", "a Place-cell fires", "displace cells"),
        ("antibody", "Antibodies bind", "antibodyish"),
        ("Schrödinger", "Schrodinger's cat", "Schroder"),
        ("RAG", "使用RAG的方法", "a wet rag"),
        ("强化学习", "深度强化学习入门", "强化"),
        ("C++", "modern C++ code", "plain C code"),
        ("память", "Память и сон", "беспамятье"),
    ],
)
def test_names_as_they_are_written(desk, name, named, not_named):
    desk.card("yes", body=named)
    desk.card("no", body=not_named)
    assert desk.ids(f"concept:{desk.base.add_concept(name).id}") == ["yes"]


def test_adding_again_adds_names_and_keeps_the_notes(desk):
    file = desk.write("concepts/upkeep.md", "---\naliases: [mx]  # mine\nstars: 5\n---\nNotes.\n")
    desk.base.add_concept("MX", ["servicing", "Upkeep"])
    assert file.read_text() == "---\naliases: [mx, servicing]  # mine\nstars: 5\n---\nNotes.\n"
    with pytest.raises(KbError, match=r"concepts/upkeep\.md"):
        desk.base.add_concept("repair", ["mx"])


def test_a_concept_includes_its_parts(desk):
    desk.card(1, "title: grid cells")
    desk.base.add_concept("navigation")
    desk.base.add_concept("grid cell", broader=["navigation"])
    assert desk.ids("concept:navigation") == ["1"]
    rows = desk.base.sparql("SELECT ?l { ?c skos:broader/skos:prefLabel ?l }")
    assert [str(label) for (label,) in rows] == ["navigation"]


def test_a_broken_concept_is_reported_and_blocks_no_card(desk):
    desk.write("concepts/tides.md", "---\naliases: [a\n---\n")
    desk.write("concepts/waves.md", "---\nbroader: sea\n---\n")
    assert [problem.path for problem in desk.base.check()] == [
        "concepts/tides.md",
        "concepts/waves.md",
    ]
    assert desk.base.add_card("Tides") == "tides"
    with pytest.raises(KbError, match="Mend that first"):
        desk.base.add_concept("tides")
