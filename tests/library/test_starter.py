import networkx as nx

from kb.edit.create import create_library

GRAF = "Assessment and comparison of prognostic classification schemes for survival data"


def test_the_starter_joins_a_library_without_overwriting_doubling_or_mislinking(desk):
    mine = [desk.paper("mine", f"title: {GRAF}"), desk.card(426, "title: Wavelets")]
    before = [path.read_bytes() for path in mine]
    added = create_library(desk.base.library, starter=True).added
    assert [path.read_bytes() for path in mine] == before
    assert "427" in added
    assert not {"426", "graf-1999"} & set(added)
    assert "mine" in desk.ids("near:427")
    assert desk.ids("near:426") == []
    assert desk.base.check() == []
    assert create_library(desk.base.library, starter=True).added == []


def test_the_starter_has_no_gap_and_is_one_graph(desk):
    create_library(desk.base.library, starter=True)
    assert desk.base.gaps() == []
    assert nx.is_weakly_connected(desk.base.graph())
    numbers = [64, 178, 186, 199, 222, 308, 402, 406, 409, *range(423, 440)]
    assert set(map(str, numbers)) <= set(desk.ids("is:runnable"))
