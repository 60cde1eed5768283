"""The HTML of a card as Markdown."""

import html
import re

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from kb.formats.anki_fields import formulas
from kb.formats.anki_fields.drawings import drawings_in, svg_file
from kb.formats.anki_fields.media import Media
from kb.markup.cloze import MASK, OPENING, UNPARTED
from kb.markup.occlusion import OVERLAY

# Noncharacters, which no text holds, stand in for what the converter must not touch.
HELD, END, COLONS = "\ufdd0", "\ufdd1", "\ufdd2"
UNLINKED = r"[\["
UNREAD = r"(?is)<!--(?:(?!<!--).)*?-->|<script\b(?:(?!<script\b).)*?</script>"
SOUND = r"\[sound:((?:(?!\[sound:)[^\]])+)\]"
HIDDEN = re.compile(r"(?i)display:\s*none|visibility:\s*hidden")
SCRIPTS = {
    "sub": ("_", dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))),
    "sup": ("^", dict(zip("0123456789+-−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾", strict=True))),
}


class Converter(MarkdownConverter):
    """What markdownify would drop, or run together with its neighbours."""

    def escape(self, text: str, parent_tags: set[str]) -> str:
        """kb reads `\\[…\\]` as a formula, so brackets are escaped only where they would link."""
        escaped = str(super().escape(text, parent_tags))  # type: ignore[misc]
        bare = re.sub(r"(\\\\)|\\([\[\]])|(?<=\S)( ?)\\([=+])", r"\1\2\3\4", escaped)
        return bare.replace("[[", UNLINKED).replace("](", "]&#40;")

    def convert_sub(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        sign, small = SCRIPTS[tag.name]
        if not (plain := tag.get_text().strip()) or all(letter in small for letter in plain):
            return "".join(small.get(letter, letter) for letter in tag.get_text()) or text
        return f"{sign}({text.strip()})"

    convert_sup = convert_sub

    def convert_rt(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return f"({text.strip()})" if text.strip() else ""

    def convert_rp(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        return ""

    def convert_img(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        """In a table or a heading too."""
        return str(super().convert_img(tag, text, parent_tags - {"_inline"}))  # type: ignore[misc]

    def convert_audio(self, tag: Tag, text: str, parent_tags: set[str]) -> str:
        sources = [each["src"] for each in (tag, *tag.select("source")) if each.get("src")]
        return f"[sound]({sources[0]})" if sources else ""


CONVERTER = Converter(heading_style="atx", bullets="-", escape_misc=True)


def to_markdown(source: str, media: Media, css: str = "") -> str:
    field = _Field(source, media, css)
    return field.markdown(field.soup)


def shown_and_hidden(source: str, media: Media, css: str = "") -> tuple[str, str]:
    """A question, and what Anki shows of it only on request, such as a hint."""
    field = _Field(source, media, css)
    hidden = BeautifulSoup("", "html.parser")
    for tag in field.soup.find_all(_is_hidden):
        if field.soup in tag.parents and "{{c" not in field.restored(tag.get_text()):
            hidden.extend([tag.extract(), hidden.new_tag("p")])
    shown, rest = field.markdown(field.soup), field.markdown(hidden) if hidden.contents else ""
    return (shown, rest) if shown else (rest, "")  # then a script shows it


def _is_hidden(tag: Tag) -> bool:
    return tag.has_attr("hidden") or bool(HIDDEN.search(str(tag.get("style", ""))))


class _Field:
    def __init__(self, source: str, media: Media, css: str) -> None:
        self.held: list[str] = []
        self.is_cloze = bool(re.search(OPENING, source))
        source = re.sub(f"[{HELD}-{COLONS}]|&#(?i:xfdd[0-2]|6497[6-8]);", "", source)
        # Only a `::` that is typed so starts a hint, and not `&#58;&#58;` or `:<!-- -->:`.
        source = re.sub(UNREAD, "", source.replace("::", COLONS) if self.is_cloze else source)
        for start, end in reversed(list(drawings_in(source))):
            if "{{c" not in (drawing := source[start:end].replace(COLONS, "::")):
                address = media.add("drawing.svg", svg_file(drawing, css))
                source = f"{source[:start]}{self._hold(f'![]({address})')}{source[end:]}"
        source = re.sub(SOUND, lambda m: self._hold(f"[sound]({media.link(m[1])})"), source)
        source = re.sub(rf"{MASK}[^{{}}<]*", lambda m: self._hold(html.unescape(m[0])), source)
        source = formulas.FORMULA.sub(
            lambda m: self._hold(formulas.written(m)) if m.lastgroup else m[0], source
        )
        # The wrapper keeps the parser from warning that a short field looks like a file's name.
        self.soup = BeautifulSoup(f"<div>{source}</div>", "html.parser")
        self._tidy(media)

    def _tidy(self, media: Media) -> None:
        overlay = {}
        for tag in self.soup.find_all():
            if tag.name in ("img", "audio", "video", "source") and tag.get("src"):
                tag["src"] = media.link(str(tag["src"]))
            if tag.name == "a" and "hint" in tag.get_attribute_list("class"):
                tag.extract()  # the button that shows one
            elif tag.name == "pre" and "\n" not in tag.get_text():
                for line in tag.select("span[class$=line], div"):  # a style sheet breaks these
                    line.append("\n")
            elif tag.name == "u":
                tag.name = "em"
            elif tag.get("id") in ("io-overlay", "io-original") and tag.img:
                overlay[tag["id"]] = tag.img
        if len(overlay) == 2:  # the add-on Image Occlusion Enhanced lays one picture on another
            overlay["io-original"]["title"] = f"{OVERLAY}{overlay['io-overlay'].extract()['src']}"
        for text in self.soup.find_all(string=re.compile(r"[$\xa0]")):
            if not text.find_parent(["pre", "code"]):
                plain = text.replace("$", self._hold(r"\$")).replace("\xa0", " ")
                text.replace_with(type(text)(plain))

    def _hold(self, text: str) -> str:
        self.held.append(self.restored(text))
        return f"{HELD}{len(self.held) - 1}{END}"

    def restored(self, text: str) -> str:
        def held(mark: re.Match[str]) -> str:
            return formulas.before(self.held[int(mark[1])], text[mark.end() : mark.end() + 1])

        return re.sub(f"{HELD}([0-9]+){END}", held, text)

    def markdown(self, soup: BeautifulSoup) -> str:
        text = self.restored(CONVERTER.convert_soup(soup))
        if self.is_cloze:
            text = text.replace("::", UNPARTED).replace(COLONS, "::")
        return text.strip()
