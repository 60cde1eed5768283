"""Masks on a picture. The expected places are worked by hand from Anki's fractions."""

from xml.etree import ElementTree

import pytest

from kb.markup.html import HtmlRenderer
from kb.markup.occlusion import with_masks

CARD = r"""Name the part.

{{c1::image-occlusion:rect:left=.1:top=.2:width=.3:height=.4:angle=2500:oi=1}}
{{c2::image-occlusion:ellipse:left\=.5:top\=.1:rx\=.1:ry\=.2:oi\=1}}
{{c3::image-occlusion:polygon:left=.6:top=.7:points=.1,.2 .3,.2 .2,.4}}
{{c0::image-occlusion:text:left=.1:top=.9:text=a\: "<b>":fs=.05}}

![](heart.png)"""


class Page(HtmlRenderer):
    def media_address(self, target):
        return None if "lost" in target else f"/{target}"


def drawing(markdown):
    html = Page().render(markdown)
    assert "style" not in html and "image-occlusion" not in html
    return ElementTree.fromstring(html[html.index("<svg") : html.rindex("</svg>") + 6])


def roles(svg):
    return {shape.tag: shape.get("class") for shape in svg.iter() if shape.get("class")}


@pytest.mark.parametrize(
    ("number", "revealed", "expected"),
    [
        (1, False, {"rect": "asked", "ellipse": "covered"}),
        (1, True, {"rect": "revealed", "ellipse": "covered"}),
        (3, False, {"rect": "covered", "ellipse": "covered", "polygon": "asked"}),
    ],
)
def test_which_masks_are_drawn(number, revealed, expected):
    assert roles(drawing(with_masks(CARD, number, revealed))) == expected


def test_where_they_are_drawn():
    svg = drawing(with_masks(CARD, 3))
    rect, ellipse = svg.find("g/rect"), svg.find("ellipse")
    assert [rect.get(name) for name in "x y width height".split()] == "10% 20% 30% 40%".split()
    assert svg.find("g").attrib == {"transform": "rotate(90)", "transform-origin": "10% 20%"}
    assert [ellipse.get(name) for name in "cx cy rx ry".split()] == "60% 30% 10% 20%".split()
    frame = svg.find("svg[polygon]")
    assert [frame.get(name) for name in ("x", "y", "viewBox")] == ["60%", "70%", "0.1 0.2 1 1"]
    assert svg.find("svg/text").text == 'a: "<b>"'


def test_a_mask_may_be_a_picture_and_without_it_nothing_shows():
    assert Page().render('![](a.png "mask: m.svg")') == (
        '<p><span class="occlusion"><img src="/a.png" alt=""><img src="/m.svg" alt=""></span></p>'
    )
    assert "a.png" not in Page().render('![](a.png "mask: lost.svg")')


def test_a_review_shows_the_masks(desk):
    from kb.review.faces import faces

    desk.card("heart", body=f"## Question\n{CARD}\n")
    assert desk.ids("type:card") == ["heart#c1", "heart#c2", "heart#c3"]
    question, answer = faces(desk.base.index, desk.base.get("heart#c2"), "0", None)
    assert roles(drawing(question.text))["ellipse"] == "asked"
    assert roles(drawing(answer.text))["ellipse"] == "revealed"
