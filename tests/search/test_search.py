import random
from math import log

import pexpect
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kb.errors import UsageError
from kb.search.passages import LONGEST, of_markdown
from kb.search.words import terms


def ids(desk, text, **options):
    return [hit.id for hit in desk.base.search(text, **options)]


def marked(hit):
    return [hit.passage[start:end] for start, end in hit.spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Why doesn't the moss grow?", "moss grow"),
        ("GraphRAG, LLMs and GPT4", "graphrag graph rag llms llm gpt4 gpt 4"),
        ("Weiß, Łukasik, Herna\u0301n’s ﬁt", "weiss lukasik hernan fit"),
        ("C++ or C#, a+b", "c++ c# b"),
        ("用DQN训练", "用 dqn 训 训练 练"),
        ("the WHO, who", "who"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected.split()


def test_passages_lose_no_word_and_stay_short():
    dice = random.Random(0)
    words = [f"w{n}" for n in range(3000)]
    text = "".join(
        w + dice.choices([" ", ". ", "\n", "\n\n", "\n- "], [200, 9, 9, 1, 1])[0] for w in words
    )
    passages = [passage.text for passage in of_markdown(text)]
    assert " ".join(passages).replace(".", "").split() == words
    assert max(map(len, passages)) <= LONGEST


def test_the_score_is_bm25(desk):
    desk.paper("p", body="moss moss brick")
    desk.paper("q", body="moss stone stone stone stone stone")
    desk.paper("r", body="slate slate slate")
    # Worked by hand, with k1 = 1.2, b = 0.75 and a mean length of 4.
    twice, once = 2 * 2.2 / (2 + 1.2 * 0.8125), 2.2 / (1 + 1.2 * 1.375)
    assert [hit.score for hit in desk.base.search("moss")] == pytest.approx([1, once / twice])
    slate, moss = log(1 + 2.5 / 1.5), log(1 + 1.5 / 2.5)
    ratio = moss * twice / (slate * 3 * 2.2 / (3 + 1.2 * 0.8125))
    assert desk.base.search("slate, or moss?")[1].score == pytest.approx(ratio)


def test_words_side_by_side_count_for_more(desk):
    desk.paper("a-apart", body="rank stone log")
    desk.paper("z-together", body="stone log rank")
    assert ids(desk, "log-rank") == ["z-together", "a-apart"]


def test_a_long_text_is_searched_by_passage(desk):
    filler = "Brick is red.\n\n" * 800
    desk.paper(
        "walls", "title: Walls", f"{filler}**Moss** favours [damp](http://x.org) $x^2$.\n\n{filler}"
    )
    (hit,) = desk.base.search('where does "moss grow (and why)?')
    assert (hit.title, hit.passage, hit.page) == ("Walls", "Moss favours damp x².", None)
    assert marked(hit) == ["Moss"]


def test_a_matching_question_shows_its_answer(desk):
    desk.card(1, body="## Question\nWhere does moss grow?\n## Answer\nIn the {{c1::shade}}.\n")
    assert desk.base.search("moss")[0].passage == "Where does moss grow? In the shade."


def test_a_highlight_keeps_its_page(desk):
    body = "Dull.\n\n## Highlights\n\n- [p. 3, yellow](#at1x2x3x4)\n  > Moss costs \\$5.\n"
    desk.paper("p", body=body)
    assert [(hit.passage, hit.page) for hit in desk.base.search("moss")] == [("Moss costs $5.", 3)]
    assert ids(desk, "yellow") == []


def test_notes_rank_above_code(desk):
    desk.card("a-code", body="```python\nmoss = moss + moss\n```\n")
    desk.card("z-note", body="Moss grows on walls.")
    assert ids(desk, "moss") == ["z-note", "a-code"]


def test_a_hit_by_its_title_still_shows_where_the_text_matches(desk):
    desk.card(1, "title: Moss", "```python\ngrow(moss)\n```\n")
    assert desk.base.search("moss")[0].passage == "grow(moss)"


def test_a_long_text_does_not_crowd_out_the_rest(desk):
    desk.paper("book", body=("moss stone " * 250 + "\n\n") * 100)
    desk.paper("note", body="moss " + "slate " * 300)
    assert ids(desk, "moss") == ["book", "note"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("where is moss? tag:wet", "a"),
        ("(tag:wet) moss", "a"),
        ("moss, in tag:wet?", "a"),
        ("moss -tag:wet", "b c"),
        ('moss tag:"dry land" or year:>2000', "b c"),
        ("tag:wet", "a"),
        ("the point is: moss", "a b c"),
        ("to be or not to be", "c"),
        ("?!", ""),
        ("", ""),
    ],
)
def test_fields_narrow_it(desk, text, expected):
    desk.paper("a", "tags: [wet]", "moss")
    desk.paper("b", "tags: [dry land]", "moss")
    desk.paper("c", "year: 2020", "moss: to be or not to be")
    assert sorted(ids(desk, text)) == expected.split()


def test_a_field_narrows_before_the_best_are_picked(desk):
    for n in range(700):
        desk.paper(f"p{n}", body="moss moss")
    desk.paper("last", "tags: [wet]", "moss on a long grey wall")
    assert ids(desk, "moss tag:wet") == ["last"]
    assert len(ids(desk, "moss", limit=1000)) == 701


@pytest.mark.parametrize(
    ("text", "expected"),
    [("dqn", "zh"), ("训练", "zh"), ("weiss", "de"), ("Weiß", "de"), ("RAG", "en"), ("c++", "en")],
)
def test_both_commands_find_words_in_any_script(desk, text, expected):
    desk.card("zh", "title: 用DQN训练智能体")
    desk.paper("de", "authors: [Uta Weiß]")
    desk.paper("en", body="GraphRAG in C++")
    desk.paper("other", body="a fragment")
    assert ids(desk, text) == desk.ids(text) == [expected]


def test_both_commands_know_other_names(desk):
    desk.paper("long", body="The Kaplan-Meier curve of censored survival times.")
    desk.paper("far", body="A walk of 5 km.")
    desk.card(1, "title: mx intervals")
    desk.base.add_concept("maintenance", ["mx"])
    assert ids(desk, "product-limit estimator") == desk.ids('"product-limit estimator"') == ["long"]
    assert ids(desk, "Kaplan-Meier") == desk.ids("Kaplan-Meier") == ["long"]
    assert ids(desk, "maintenance") == desk.ids("maintenance") == ["1"]
    assert desk.base.search("maintenance")[0].title_spans == [(0, 2)]


def test_as_one_types(desk):
    desk.paper("p", body="On regularization.")
    for end in range(1, len("regularization") + 1):
        (hit,) = desk.base.search("regularization"[:end], prefix=True)
        assert marked(hit) == ["regularization"]
    assert ids(desk, "regul") == ids(desk, "regul ", prefix=True) == []
    assert ids(desk, "regularization year:>", prefix=True) == ["p"]
    with pytest.raises(UsageError, match="no year"):
        desk.base.search("regularization year:>")


def test_an_edit_shows_at_once(desk):
    desk.paper("p", body="moss")
    assert ids(desk, "moss") == ["p"]
    desk.paper("p", body="lichen")
    assert (ids(desk, "moss"), ids(desk, "lichen")) == ([], ["p"])
    assert desk.base.search("id:p")[0].passage == "lichen"
    (desk.root / "papers/p.md").rename(desk.root / "papers/q.md")
    assert ids(desk, "lichen") == ["q"]
    (desk.root / "papers/q.md").unlink()
    assert ids(desk, "lichen") == []


def test_a_query_makes_no_passages(desk):
    desk.paper("p", body="moss")
    assert desk.ids("moss") == ["p"]
    assert desk.base.index.rows("SELECT * FROM passages") == []


PIECES = [*"\"'()*-+#:^{}|\\\0 \n¼ͅß中ｶﾞ", "AND", "NEAR", "tag:", "moss", "ǅ", "\u0301", "n't", "$"]
anything = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=8).map("".join)


@settings(
    max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(anything, st.booleans())
def test_any_text_is_a_question(desk, text, prefix):
    desk.paper("p", body=f"moss {text}".replace("\0", ""))
    hits = desk.base.search(f"moss {text}".replace("tag:", "tag: "), prefix=prefix)
    assert [hit.id for hit in hits] == ["p"]
    edges = [edge for span in hits[0].spans for edge in span]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(hits[0].passage) for edge in edges)


def test_the_command(desk):
    desk.paper("walls", "title: Old walls", "Moss \x1b[2J grows here.")
    done = desk("search", "where", "does", "moss", "grow?", "-tag:dyr")
    assert done.stdout == "walls  Old walls\n    Moss \ufffd[2J grows here.\n"
    assert "kb embed" in done.stderr
    assert 'Nothing has the tag "dyr"' in done.stderr
    (hit,) = desk.json("search", "walls")
    assert (hit["id"], hit["type"], hit["page"]) == ("walls", "paper", None)
    assert "No such option" in desk("search", "moss", "--limt", "3", status=2).stderr
    assert "at most 5,000" in desk("search", "moss " * 1001, status=2).stderr


def test_a_terminal_marks_the_words(desk, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    desk.paper("walls", "title: Old walls", "Moss grows here.")
    shown = pexpect.run("kb search growing", cwd=desk.root, encoding="utf-8")
    assert "Moss \x1b[1m\x1b[4mgrows\x1b[0m here." in shown


def test_a_query_with_no_match_points_to_search(desk):
    desk.paper("walls", body="Moss grows here.")
    assert "kb search 'moss tall'" in desk("query", "moss", "tall").stderr
    assert "kb search" not in desk("query", "type:card").stderr
