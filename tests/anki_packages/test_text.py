"""What a card says in Anki is what it says here."""

import time
import zipfile
from xml.etree import ElementTree

import pytest
import zstandard

from kb.formats import limits
from kb.formats.anki_fields.from_html import to_markdown
from kb.formats.anki_fields.media import Media
from kb.markup.cloze import blanked

BACK = "{{FrontSide}}<hr id=answer>{{B}}"


def only(desk, anki):
    (added,) = anki.send(desk).added
    return desk.base.sections(added.id)[:3]


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("log<sub>2</sub>8, 10<sup>-3</sup>", "log₂8, 10⁻³"),
        ("V<sub>max</sub> e<sup>x+1</sup>", "V_(max) e^(x+1)"),
        ("[Na+] = f[i](x), [[1]]<br>+ a", "[Na+] = f[i]&#40;x), [\\[1]]  \n\\+ a"),
        ("[$]x^2[/$] [$$]y[/$$]", "$x^2$ $$y$$"),
        (
            r"[latex]Let $x$ be[/latex] [latex]\begin{a}b\end{a}[/latex]",
            r"Let $x$ be $$\begin{a}b\end{a}$$",
        ),
        (r"\[a % first<br>+ 5\% \\[2pt] b\]", r"$$a + 5\% \\[2pt] b$$"),
        (r"\(\times\)2", r"\(\times\)2"),
        (
            '<pre><span class="code-line">a</span><span class="line">b</span></pre>',
            "```\na\nb\n```",
        ),
        ("the <u>second</u> word", "the *second* word"),
        ("<ruby>日本<rp>(</rp><rt>にほん</rt><rp>)</rp></ruby>語", "日本(にほん)語"),
        ('<h1><img src="a.png"></h1>', "# ![](../media/a-missing.png)"),
        ('<audio><source src="a.mp3"></audio>', "[sound](../media/a-missing.mp3)"),
    ],
)
def test_html_as_markdown(html, markdown):
    assert to_markdown(html, Media()) == markdown


@pytest.mark.parametrize("inside", ["a&#58;&#58;b", "a:<!-- -->:b", "<code>a::b</code>"])
def test_colons_that_are_text_show_no_piece_of_the_answer(inside):
    text = to_markdown(f"{{{{c1::{inside}}}}} {{{{c1::x::hint}}}}", Media())
    assert blanked(text, 1) == "[…] [hint]"


@pytest.mark.parametrize("piece", [r"\(", r"\\(", r"\[", "[$]", "[latex]", "[sound:", "<svg "])
def test_unclosed_marks_take_linear_time(piece):
    def seconds(count):
        start = time.process_time()
        to_markdown(f"{piece}x " * count, Media())
        return time.process_time() - start

    assert seconds(20_000) < 30 * min(seconds(2_000) for _ in range(2)) + 0.2


def test_formulas_and_deletions_in_a_package(desk, anki):
    anki.add("Basic", "[$]x^2[/$]", "y [sound:s.mp3]")
    anki.add("Cloze", "{{c1,2::Cox}} in {{c2::1972}}")
    anki.send(desk)
    assert {card.title for card in desk.base.query()} == {"$x^2$", "[…] in 1972", "[…] in […]"}


def test_a_latex_block_is_its_picture_if_that_came_along(desk, anki):
    note = anki.add("Basic", r"[latex]\chemfig{A-B}[/latex]", "x")
    name = note.cards()[0].question().split('src="')[1].split('"')[0]
    anki.media.write_data(name, b"picture")
    assert only(desk, anki)[0].startswith("![](../media/latex-")


def test_a_drawing_becomes_a_file(desk, anki):
    svg = '<svg viewBox="0 0 4 4" onload=go()><svg/><linearGradient class=k></linearGradient>'
    svg += '<path d="{{A}}"/><script>go()</script><text>a&nbsp;&lt;</text></svg>'
    anki.add(anki.kind("A B", (f"Which? {svg}", BACK)), "M0 0H4", "line")
    question = only(desk, anki)[0]
    (file,) = (desk.root / "media").iterdir()
    assert question == f"Which? ![](../media/{file.name})"
    root = ElementTree.fromstring(file.read_text())
    assert root.attrib == {"viewBox": "0 0 4 4"}
    names = [tag.tag.removeprefix("{http://www.w3.org/2000/svg}") for tag in root]
    assert names == ["style", "svg", "linearGradient", "path", "text"]


def test_an_embedded_picture_becomes_a_file(desk, anki):
    anki.add("Basic", '<img src="data:image/png;base64,cGljdHVyZQ==">', "x")
    anki.send(desk)
    assert [file.read_bytes() for file in (desk.root / "media").glob("*.png")] == [b"picture"]


def test_an_occlusion_goes_there_and_back(desk, anki):
    mask = "{{c1::image-occlusion:rect:left=.1:top=.2:width=.3:height=.4:oi=1}}"
    anki.media.write_data("h.png", b"picture")
    note = anki.add("Image Occlusion", f"{mask}<br>", '<img src="h.png">', "Heart", "Extra", "Own")
    sides = only(desk, anki)
    (file,) = (desk.root / "media").iterdir()
    assert sides == (f"Heart\n\n{mask}\n\n![](../media/{file.name})", "Extra", "Comments: Own")
    anki.remove_notes([note.id])
    back = anki.get_image_occlusion_note(anki.take(desk).id).note
    assert (back.image_data, back.header) == (b"picture", "<p>Heart</p>")
    assert back.occlusions[0].shapes[0].shape == "rect"
    assert not anki.send(desk).changed


def test_the_add_ons_mask_lies_on_its_picture_there_and_back(new_desk, anki, tmp_path):
    one, other = new_desk("one"), new_desk("other")
    for name in ("q.svg", "a.png"):
        anki.media.write_data(name, name.encode())
    front = '<div id="io-overlay">{{A}}</div><div id="io-original">{{B}}</div>'
    anki.add(anki.kind("A B", (front, "{{B}}")), '<img src="q.svg">', '<img src="a.png">')
    question = only(one, anki)[0]
    picture, mask = sorted(file.name for file in (one.root / "media").iterdir())
    assert question == f'![](../media/{picture} "mask: ../media/{mask}")'
    one.base.export("anki", output=tmp_path / "out.apkg")
    (added,) = other.base.import_files(tmp_path / "out.apkg").added
    assert other.base.sections(added.id).question == question


def test_fields_that_no_template_shows_become_notes(desk, anki):
    front = "{{#Switch}}{{A}}{{/Switch}}<script>use('{{Coded}}')</script>"
    note = anki.add(anki.kind("A B Source Switch Coded", (front, BACK)), "q", "a", "p. 4", "y", "z")
    assert only(desk, anki) == ("q", "a", "Source: p. 4\n\nCoded: z")
    (file,) = (desk.root / "cards").iterdir()
    file.write_text(f"{file.read_text()}\nMine.\n")
    note["Source"] = "p. 5"
    anki.update_note(note)
    anki.send(desk)
    assert desk.base.sections(file.stem).notes == "Source: p. 5\n\nCoded: z\n\nMine."


def test_a_hint_is_no_part_of_the_question(desk, anki):
    anki.add(anki.kind("A B C", ("{{A}} {{hint:C}} {{tts en_US:B}}", BACK)), "q", "a", "clue")
    assert only(desk, anki) == ("q", "a", "clue")


@pytest.mark.parametrize(
    "hint", ["{{hint:Back Extra}}", '<p style="display:none">{{Back Extra}}</p>']
)
def test_nor_is_it_in_a_cloze(desk, anki, hint):
    kind = anki.models.by_name("Cloze")
    kind["tmpls"][0]["qfmt"] += hint
    anki.models.update_dict(kind)
    anki.add("Cloze", "{{c1::x}} y", "{{c1::clue}}")
    assert only(desk, anki) == ("{{c1::x}} y", "clue", "")


def test_a_card_that_a_script_writes_is_made_from_its_fields(desk, anki):
    anki.add(anki.kind("A B", ("<script>show('{{A}}')</script>", BACK)), "q", "a")
    assert only(desk, anki) == ("q", "a", "")


def test_ankis_messages_are_reported_and_are_no_text(desk, anki):
    note = anki.add("Basic (optional reversed card)", "q", "a", "y")
    note["Add Reverse"] = ""
    anki.update_note(note)
    anki.add(anki.kind("A B", ("{{A}}", "{{B}}{{Card}}")), "one", "two")
    sql = "UPDATE templates SET config = CAST(replace(config, '{{Card}}', '{{Nope}}') AS BLOB)"
    anki.db.execute(sql)
    anki.close()
    anki.reopen()
    report = anki.send(desk)
    found = [desk.base.sections(card.id)[:2] for card in report.added]
    assert found == [("q", "a"), ("a", "q"), ("one", "two")]
    blank, unknown = map(str, report.problems)
    assert "is blank" in blank and "no field called 'Nope'" in unknown


@pytest.mark.parametrize("limit", ["PACKAGE_BYTES", "PACKAGE_MEMBER_BYTES"])
def test_the_limit_counts_unpacked_bytes(desk, anki, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3_000_000)
    with zipfile.ZipFile(package := anki.pack(), "a") as archive:
        archive.writestr("0", zstandard.compress(bytes(2_000_000)) * 2)
    assert "unpacks to over the limit" in str(desk.base.import_files(package).problems)


def test_an_answer_that_the_front_hides_is_the_answer(desk, anki):
    front = '{{A}}<div style="display: none">{{B}}</div>'
    anki.add(anki.kind("A B", (front, "{{FrontSide}}<script>flip()</script>")), "q", "a")
    assert only(desk, anki) == ("q", "a", "")
