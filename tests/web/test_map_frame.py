"""The map inside the app. tests/graph/test_view.py has the map itself."""

import re

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("size", [pytest.param("desk", marks=pytest.mark.slow), "phone"])
def test_back_reload_theme_and_the_way_to_an_item(desk, visit, size):
    desk.paper("newts", "title: Newts in ponds")
    desk.card("7", "title: Where they breed\nfrom: [newts]")
    page = visit("/map", size)
    inner = page.frame_locator("iframe")
    title = inner.locator("#panel > h2")
    inner.locator(".row", has_text="Where they breed").click()
    inner.locator(".row", has_text="Newts in ponds").first.click()
    expect(page).to_have_url(re.compile("#node=newts$"))
    page.evaluate("history.back()")
    expect(title).to_have_text("Where they breed")
    expect(page).to_have_url(re.compile("#node=7$"))
    page.reload()
    expect(title).to_have_text("Where they breed")
    assert inner.locator("#panel").bounding_box()["height"] > 0.75 * page.viewport_size["height"]
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    expect(inner.locator("#panel")).to_have_css("background-color", "rgb(29, 33, 36)")
    inner.get_by_role("link", name="Open").click()
    expect(page).to_have_url(re.compile("/items/7$"))
    page.go_back()
    expect(title).to_have_text("Where they breed")
