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
    page.on(
        "request", lambda sent: not sent.url.startswith(file.as_uri()) and trouble.append(sent.url)
    )

    def open_(*expression, size=(1280, 720)):
        page.set_viewport_size({"width": size[0], "height": size[1]})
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
    return set(page.locator("#panel .row .title").all_inner_texts())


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


@pytest.fixture
def pond(desk):
    desk.paper("newts", "title: Newts in ponds\ntags: [amphibians]\nauthors: [Weiß]")
    desk.paper("moss", "title: Moss on walls\ntags: [plants]")
    desk.card("7", "title: Where newts breed\nfrom: [newts]", "A long answer.\n\n" * 60)
    desk.card("17", "title: Newts of plot 7\nrequires: [7]")


def title(page):
    return page.inner_text("#panel > h2")


def row(page, text):
    return page.locator(".row", has_text=text).first


@pytest.mark.parametrize("size", [(360, 640), (740, 360)])
def test_on_a_phone_a_card_has_the_whole_screen(pond, open_map, size):
    page = open_map(size=size)
    assert page.locator("#map").bounding_box()["height"] > size[1] / 2
    click(page, "7")
    box = page.locator("#panel").bounding_box()
    assert (box["width"], box["height"]) == size
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    page.get_by_text("On the map").click()
    assert page.is_visible("#map") and title(page) == "Where newts breed"
    page.get_by_text("← List").click()
    page.click("#unfold")
    page.get_by_label("card").uncheck()
    assert "Where newts breed" not in listed(page)


def test_the_controls_and_the_picture_follow_the_address(pond, open_map):
    def state():
        shown = page.evaluate("graph.graphData().nodes.map(node => node.key).sort().join(' ')")
        controls = page.input_value("#search"), page.input_value("#tag")
        return *controls, page.get_by_label("card").is_checked(), shown

    page = open_map()
    everything = ("", "", True, "17 7 moss newts tag:amphibians tag:plants")
    tagged = ("", "tag:amphibians", True, "7 newts tag:amphibians")
    searched = ("ponds", "tag:amphibians", False, "newts tag:amphibians")
    page.select_option("#tag", label="amphibians")
    page.get_by_label("card").uncheck()
    page.locator("#search").press_sequentially("ponds")
    assert state() == searched
    for leave in (page.reload, lambda: (page.goto("about:blank"), page.go_back())):
        leave()
        assert state() == searched and listed(page) == {"Newts in ponds"}
    page.go_back()
    page.go_back()
    assert state() == tagged
    page.go_back()
    assert state() == everything
    page.go_forward()
    assert state() == tagged
    page.goto(page.url.partition("#")[0] + "#node=gone&tag=moss&q=")
    assert state() == everything


def test_the_way_back_to_the_previous_card(pond, open_map):
    page = open_map()
    click(page, "7")
    row(page, "Newts in ponds").click()
    assert page.evaluate("document.activeElement.textContent") == "Newts in ponds"
    page.get_by_text("← Where newts breed").click()
    page.wait_for_selector("h2:text('Where newts breed')")
    assert page.evaluate("panel.scrollTop") > 500  # where the link was
    page.go_forward()
    assert title(page) == "Newts in ponds"
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.node.key") == "newts"


def test_a_second_enter_stays_on_the_first_result(pond, open_map):
    page = open_map()
    page.keyboard.type("/7\n\n")
    assert title(page) == "Where newts breed"  # its id is 7; the other only holds one
    page.press("#search", "Enter")
    assert title(page) == "Where newts breed"


def test_a_click_on_a_label_opens_its_node(pond, open_map):
    page = open_map()
    page.evaluate("""() => {
        const pen = document.querySelector("#map canvas").getContext("2d"), write = pen.fillText;
        pen.fillText = (text, x, y) => {
            const place = pen.getTransform().transformPoint({ x, y });
            if (text === "Moss on walls") window.place = place;
            write.call(pen, text, x, y);
        };
        redraw();
    }""")
    x, y = page.wait_for_function("() => window.place && [place.x, place.y]").json_value()
    page.click("#map", position={"x": x + 10, "y": y})
    assert title(page) == "Moss on walls"


def test_titles_show_formulas_and_rows_show_ids(desk, open_map):
    desk.card("41", r"title: The $\chi^2$ test costs $5")
    page = open_map()
    assert page.locator(".row").all_inner_texts() == ["The χ² test costs $5\n41"]
    for typed in ("chi", "χ"):
        page.fill("#search", typed)
        assert len(listed(page)) == 1


def test_a_table_keeps_its_numbers_whole(desk, open_map):
    cells = ["12,800.25", "1.25e-05", "0.123 – 0.456", "2024-03-01", "-0.000123456"] * 2
    desk.card("t", body=f"|{'h|' * 10}\n|{'-|' * 10}\n|{'|'.join(cells)}|\n")
    page = open_map(size=(360, 640))
    click(page, "t")
    lines = """cells => cells.map(cell => {
        const text = new Range();
        text.selectNodeContents(cell);
        return text.getClientRects().length;
    })"""
    assert page.locator("td").evaluate_all(lines) == [1] * 10
    assert page.evaluate("panel.scrollWidth") == 360


def test_search_takes_any_dash_or_apostrophe(desk, open_map):
    desk.card("a", "title: Bray–Curtis and Simpson’s index")
    desk.card("b", 'title: "Bray-Curtis and Simpson\'s law"')
    page = open_map()
    for typed in ("bray-curtis", "Bray–Curtis", "bray curtis", "simpson's", "Simpson’s"):
        page.fill("#search", typed)
        assert len(listed(page)) == 2, typed


def test_search_says_what_the_filters_hide(pond, open_map):
    page = open_map()
    page.select_option("#tag", label="plants")
    page.get_by_label("card").uncheck()
    page.fill("#search", "newts")
    assert "The filters hide 3 results" in page.inner_text("#panel") and not listed(page)
    page.get_by_text("Show all").click()
    assert len(listed(page)) == 3 and page.get_by_label("card").is_checked()
    assert "filters" not in page.inner_text("#panel")


def test_an_inferred_edge_is_dashed_gives_no_tag_and_can_be_hidden(pond, desk, open_map):
    text = "Lichen symbiosis joins a fungal partner with photosynthetic algae on bare granite."
    desk.paper("lichen", "title: Lichen symbiosis\ntags: [fungi]", text)
    desk.card("partner", "title: The lichen's partner", text)
    desk.base.add_concept("granite")
    page = open_map("id:lichen", "OR", "id:partner")
    assert "1 inferred" in page.inner_text("#status")
    click(page, "partner")
    assert "lichen · " in row(page, "Lichen symbiosis").inner_text()  # its id, and the reason
    dashed = page.evaluate("""() => {
        const pen = document.createElement("canvas").getContext("2d"), found = [];
        pen.lineTo = (x) =>
            found.push([nodes.find(node => node.x === x).kind, pen.getLineDash().length > 0]);
        paintEdges(pen, scene.own, "red", 1, 1);
        return found;
    }""")
    assert {(kind == "concept", dashes) for kind, dashes in dashed} == {
        (True, False),
        (False, True),
    }
    page.select_option("#tag", label="fungi")
    assert listed(page) == {"Lichen symbiosis", "fungi", "granite"}
    page.select_option("#tag", label="granite")
    assert "The lichen's partner" in listed(page)
    page.get_by_label("inferred edges").uncheck()
    assert "inferred" not in page.inner_text("#status")


def test_the_picture_follows_a_dark_theme(pond, open_map):
    page = open_map()
    place = page.evaluate(PLACE, "tag:plants")
    assert max(page.evaluate(PIXEL, place)[:3]) < 60
    page.emulate_media(color_scheme="dark")
    page.wait_for_function(f"place => ({PIXEL})(place)[0] > 200", arg=place)
    assert page.evaluate("getComputedStyle(mapBox).backgroundColor") == "rgb(20, 23, 25)"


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


@pytest.mark.slow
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
