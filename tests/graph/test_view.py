"""The map, in a real browser without a GPU."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

FLAGS = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()
PLACE = """key => {
    const { x, y } = byKey.get(key);
    return graph.graph2ScreenCoords(x, y);
}"""
PIXEL = """({ x, y }) => [...document.querySelector("#map canvas").getContext("2d")
    .getImageData(x, y, 1, 1).data]"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def open_map(browser, desk):
    """Opens the desk's map, and fails the test if the page logs an error or fetches anything."""
    page, trouble = browser.new_page(), []
    file = desk.root / "kb-map.html"
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
    page.on("request", lambda sent: sent.url != file.as_uri() and trouble.append(sent.url))

    def open_(*expression):
        assert str(file) in desk("graph", "view", *expression).stdout
        page.goto(file.as_uri())
        return settled(page)

    open_.trouble = trouble
    yield open_
    page.close()
    assert trouble == []


def settled(page):
    page.wait_for_selector("#map[aria-busy=false]", timeout=120_000)
    return page


def click(page, key):
    page.click("#map", position=page.evaluate(PLACE, key))


def listed(page):
    return set(page.locator("#panel .row").all_inner_texts())


def test_read_search_and_filter(desk, open_map):
    desk.paper("p", "title: Paper\ntags: [a/b]\ndoi: 10.1000/x", "On Núñez, see [[c]].")
    desk.card("c", "title: Card\nfrom: [p]", "## Question\nIs $x^{{c1::2::power}}$ **bold**?")
    desk.card("d", "title: Apart\ntags: [z]")
    page = open_map("-type:method")
    page.mouse.move(300, 300)
    page.mouse.wheel(0, 200)
    page.wait_for_function("() => !following")
    page.click("#fit")
    click(page, "p")
    assert page.get_attribute("#panel > a", "href") == "https://doi.org/10.1000/x"
    page.click("article button")
    assert page.inner_text("#panel > h2") == "Card"
    assert page.inner_text("article p") == "Is x² bold?"
    page.locator("#search").press_sequentially("nunez")
    assert listed(page) == {"Paper"}
    page.fill("#search", "")
    page.select_option("#tag", label="a/b")
    assert listed(page) == {"Paper", "Card", "a/b"}
    page.get_by_label("paper").uncheck()
    assert listed(page) == {"Card", "a/b"}
    assert page.inner_text("#status") == "2 nodes, 0 edges"


def test_cards_are_coloured_by_recall(desk, open_map):
    for name in ("fresh", "faded", "new"):
        desk.card(name)
    desk.base.grade("faded", "again", datetime.now(UTC) - timedelta(days=900))
    desk.base.grade("fresh", "easy")
    page = open_map()
    colours = [page.evaluate(PIXEL, page.evaluate(PLACE, key)) for key in ("fresh", "faded", "new")]
    assert colours == [[0x44, 0x01, 0x54, 255], [0xFD, 0xE7, 0x25, 255], [255] * 4]


def test_what_users_wrote_stays_text(desk, open_map):
    title = "</script><!--<script>window.ran=1</script> $data <b>"
    html = '<img src=x onerror="window.ran=1">'
    body = f'{html} [a](javascript:window.ran=1) ![i](x.png) [ok](https://example.org/"b) `<i>`'
    quoted = json.dumps(title)
    desk.paper("p", f"title: {quoted}\ntags: [{quoted}]\nurl: javascript:window.ran=1", body)
    page = open_map()
    click(page, "p")
    assert page.inner_text("#panel > h2") == title
    assert page.inner_text("article") == f"{html} [a](javascript:window.ran=1) [image: i] ok <i>"
    assert page.locator("#panel a").all_inner_texts() == ["ok"]
    assert page.locator("img, b, i").count() == 0
    assert page.evaluate("window.ran") is None


def test_the_policy_forbids_any_fetch(open_map):
    page = open_map("tag:nothing")
    assert "Nothing to show" in page.inner_text("#panel")
    assert page.evaluate("fetch('data:,x').then(() => 'fetched', () => 'refused')") == "refused"
    assert any("Content Security Policy" in line for line in open_map.trouble)
    open_map.trouble.clear()


def test_five_thousand_nodes(desk, open_map):
    for number in range(1000):
        desk.paper(f"p{number}", f"tags: [t{number % 40}]")
    for number in range(4000):
        desk.card(number, f"title: Card {number}\nfrom: [p{number // 4}]\ntags: [t{number % 7}]")
    page = open_map("-type:method")
    assert page.inner_text("#status").startswith("5,040 nodes, 9,000 edges")
    page.fill("#search", "card 3999")
    page.press("#search", "Enter")
    assert page.inner_text("#panel > h2") == "Card 3999"


def test_the_map_spares_the_library(desk):
    desk("graph", "view", "--output", "kb.yaml", status=2)
    assert "format" in (desk.root / "kb.yaml").read_text()
