import pytest


def ends(desk, start, relation):
    edges = desk.base.graph().out_edges(start, keys=True)
    return sorted(end for _, end, name in edges if name == relation)


@pytest.mark.parametrize(
    ("text", "methods"),
    [
        ("two Kaplan–Meier curves and their brier scores", ["brier_score", "kaplan_meier"]),
        ("the KM curve", ["kaplan_meier"]),
        ("5 km from Kaplan's house, with ribs", []),
        ("The KM current limits firing", []),
        ("KM overestimates risk under informative censoring", ["kaplan_meier"]),
        ("Diet and survival of gut flora in IBS", []),
        ("IBS and the C-index", ["brier_score", "concordance"]),
        ("BOW encoding in cortex", []),
        ("BOW for short texts", ["bag_of_words"]),
        ("The log-rank conjecture; a discrete-time model of fisheries", []),
    ],
)
def test_prose_mentions_methods_by_name(desk, text, methods):
    desk.card("a", body=text)
    assert ends(desk, "a", "MENTIONS") == methods


def test_methods_stay_out_of_a_library_until_it_uses_them(desk):
    desk.card("a", "title: Place cells\ntags: [machine_learning]")
    assert set(desk.base.graph()) == {"a", "tag:machine_learning"}
    assert "survival" not in desk("export", "turtle").stdout
    assert desk.base.complete("", "tag") == ["machine_learning"]
    assert desk.base.related("random_forest") and desk.base.path("a", "cox") == []
    desk.card("b", "title: KM\ntags: [survival]")
    assert {"kaplan_meier", "tag:survival_analysis"} < set(desk.base.graph())
    assert "cox" not in desk.base.graph()


def test_links_in_prose(desk):
    for name in (1, 2, 3, 4, 5, 6, "b"):
        desk.card(name)
    desk.card("a", body="cf. card 1; cards 2 and 3; [[B]]; p4; x[[5]]; `[[6]]`\n```\n[[6]]\n```\n")
    assert ends(desk, "a", "LINKS_TO") == ["1", "2", "3", "b"]


def test_a_snippet_runs_what_it_imports(desk):
    fence = "```python\nfrom kb.methods.survival import integrated_brier_score\n```\n"
    desk.card("a", body=f"## Code\n{fence}")
    desk.card("b", body=f"## Answer\n{fence}")
    assert ends(desk, "a", "RUNS") == ["brier_score"]
    assert desk.ids("is:runnable") == ["a"]


def test_a_method_finds_its_paper_by_title(desk):
    title = "ASSESSMENT and comparison of prognostic classification schemes for survival data."
    desk.paper("graf", f"title: {title}")
    assert ends(desk, "brier_score", "DESCRIBED_IN") == ["graf"]


def test_tags_and_authors_are_shared_nodes(desk):
    desk.paper("a", "authors: ['Lee, C.']\ntags: [ML/Deep Nets]")
    desk.paper("b", "authors: [C. Lee]")
    assert ends(desk, "a", "WRITTEN_BY") == ends(desk, "b", "WRITTEN_BY") == ["author:c lee"]
    assert ends(desk, "tag:ml/deep_nets", "BROADER") == ["tag:ml"]


def test_an_item_named_like_a_method_still_works_and_is_reported(desk):
    desk.card("MTLR", "title: mine")
    assert desk.base.grade("mtlr", "good").title == "mine"
    assert "kb mv MTLR" in desk.base.check()[0].message


def test_check_names_the_line_of_a_broken_link(desk):
    desk.card(426)
    desk.card(427, "title: t\nrequires: [462]", "one\ncf. card 9\n")
    assert [(str(problem), problem.serious) for problem in desk.base.check()] == [
        ('cards/427.md:3: requires "462", which is no card. Did you mean 426?', True),
        ('cards/427.md:6: mentions "9", which is not in the library.', False),
    ]


def test_check_remarks_on_slips_that_would_pass_unseen(desk):
    desk.card("a", "require: [b]\nstars: 5", "## Code\n```\nassert 1 == 2\n```\n")
    key, code = desk.base.check()
    assert (key.line, key.message) == (2, "kb ignores `require`. Did you mean requires?")
    assert (code.line, "nothing here will run" in code.message) == (6, True)
