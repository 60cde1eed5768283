"""What the server does, without a browser."""

import html
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest


def begin(client, query=""):
    page = client.get(f"/review{query}")
    return html.unescape(re.search(r'data-address="([^"]+)"', page.text)[1]), page.value("turn")


def test_a_grade_that_is_sent_many_times_counts_once(desk, served):
    desk.card("1"), desk.card("2", "title: Second")
    here, turn = begin(served.owner)
    with ThreadPoolExecutor() as pool:
        sent = [pool.submit(served.owner.post, here, turn=turn, action="good") for _ in range(5)]
    assert all("Second" in reply.result().text for reply in sent)
    served.owner.post(here, turn=turn, action="good")  # and once more, after the replies
    assert [card.reviews for card in desk.base.query()] == [1, 0]


def test_two_tabs_and_a_terminal_review_at_once(desk, served):
    for name in "123":
        desk.card(name)
    tabs = [begin(served.owner), begin(served.owner)]
    desk.base.grade("2", "easy")
    replies = [served.owner.post(here, turn=turn, action="good") for here, turn in tabs]
    assert all("Card 3" in reply.text for reply in replies)
    assert [card.reviews for card in desk.base.query()] == [1, 1, 0]


def test_a_grade_from_before_a_restart_is_not_given_to_another_card(desk, served):
    desk.card("1")
    here, turn = begin(served.owner)
    served.stop()
    served.start()
    assert "nothing was recorded" in served.owner.post(here, turn=turn, action="good").text
    assert desk.base.get("1").reviews == 0


def test_a_form_that_is_sent_again_adds_one_card(desk, served):
    for _ in range(2):
        served.owner.post("/new/card", question="Why tides?", once="7")
    assert len(desk.ids()) == 1


def test_saving_keeps_the_files_line_ends(desk, served):
    file = desk.write("cards/1.md", "---\r\ntitle: Old\r\n---\r\ntext\r\n")
    served.owner.edit("1", "---\ntitle: New\n---\ntext\n")
    assert file.read_bytes() == b"---\r\ntitle: New\r\n---\r\ntext\r\n"


def test_a_broken_header_is_refused_with_its_line(desk, served):
    before = desk.card("1").read_text()
    assert "cards/1.md:1:" in served.owner.edit("1", "---\ntitle: x\n").json["error"]
    assert (desk.root / "cards/1.md").read_text() == before


@pytest.mark.parametrize("name", ["Weiß 王", "a&b?c=50%"])
def test_any_id_has_an_address(desk, served, name):
    desk.card(name, "title: Found it")
    served.until(lambda: "Found it" in served.owner.get("/library").text)
    link = re.search(r'class="title"><a href="([^"]+)"', served.owner.get("/library").text)[1]
    assert "<h1>Found it</h1>" in served.owner.get(link).text


def test_bad_input_gets_a_message(desk, served, pdf):
    for path in ("/library?page=x", "/review?q=(", "/statistics?q=(", "/items/no", "/read/no"):
        reply = served.owner.get(path)
        assert reply.status in (400, 404) and "That cannot be shown" in reply.text, path
    for path in (
        "/library?q=(",
        "/map/drawing?q=(",
        "/search?q=(+year:x",
        "/search",
        "/hits?q=(+tag:+%22+*",
    ):
        assert served.owner.get(path).status == 200, path
    for rectangles in ("", "7", "[[1]]", '{"a": 1}', "[[NaN, 0, 1, 1]]"):
        assert served.owner.post("/read/moss", rectangles=rectangles, quote="a").status == 400


def test_a_watched_library_is_not_scanned_yet_never_stays_stale(desk, served, monkeypatch):
    desk.card("1", "title: Before")
    library, scans = served.site.base.library, []
    scan = library.indexed_files
    monkeypatch.setattr(library, "indexed_files", lambda: scans.append(1) or scan())

    def spared():
        scans.clear()
        return "Before" in served.owner.get("/library").text and not scans

    served.until(spared)
    desk.write("papers/new/deep.md", "---\ntitle: Pulled\n---\n")
    served.until(lambda: "Pulled" in served.owner.get("/library").text)
    served.owner.post("/new/card", question="At once")
    assert "At once" in served.owner.get("/library").text


def test_a_writer_does_not_take_the_watchers_word(desk):
    with desk.base.watched() as watch:
        assert desk.ids() == []
        desk.card("tides", "title: By hand")
        assert desk.ids() == []
        assert desk.base.add_card("Tides") != "tides"
        desk.card("waves")
        watch.notice()
        assert len(desk.ids()) == 3


def test_today_counts_each_subject_as_its_review_will(desk, served):
    desk.paper("roe", "title: On bogs", "Peat.")
    desk.card("1", "tags: [tides, to_read]"), desk.card("2", "tags: [tides]")
    desk.card("3", "from: [roe]"), desk.card("4")
    served.until(lambda: "4 cards to review" in served.owner.get("/").text)
    rows = re.findall(
        r'href="(/review\?q=[^"]+)"><span>(.*?)<.*?>(\d) new', served.owner.get("/").text
    )
    assert [row[1:] for row in rows] == [("tides", "2"), ("On bogs", "1"), ("Everything else", "1")]
    for where, _, count in rows:
        assert f"1 of {count}" in served.owner.get(where).text


def test_a_long_comparison_waits_to_be_asked(desk, served, monkeypatch):
    monkeypatch.setattr("kb_web.views.suggestions.COMPARED_UNASKED", 1)
    desk.paper("a", "title: Peat bogs"), desk.paper("b", "title: Raised bogs")
    served.until(lambda: "Compare now" in served.owner.get("/related/a").text)
    served.owner.post("/compare")
    assert "Raised bogs" in served.owner.get("/gaps").text


@pytest.mark.slow
def test_the_command_prints_its_address_and_a_code_and_stops_on_ctrl_c(desk, served):
    code = "import time\nopen('started', 'w').close()\ntime.sleep(50)"
    desk.card("long", body=f"## Code\n```python\n{code}\n```\n")
    command = "kb serve --port 0 --no-open --lan --address 127.0.0.2".split()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=desk.root, text=True, **pipes) as server:
        address = server.stdout.readline()
        port = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\?token=\S{32}\n", address)[1]
        assert "is in use" in desk("serve", "--port", port, status=1).stderr
        owner = type(served.owner)(address.strip())
        with ThreadPoolExecutor() as pool:
            pool.submit(owner.post, "/run/long")
            served.until((desk.root / "started").exists)
            server.send_signal(signal.SIGINT)
            said = server.communicate(timeout=20)[1]
    assert server.returncode == 0 and "Traceback" not in said
    assert f"http://127.0.0.2:{port}/?token=" in said and "█" in said and "not encrypted" in said
