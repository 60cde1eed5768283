"""PDFium's text, as a person would type it."""

import re
import unicodedata

HYPHEN = "\ufffe"  # where a word was broken at the end of a line
# TeX sets an accent as a character of its own, before the letter.
ACCENTS = dict(
    zip(
        "¨´ˆ˜ˇ˘˚˝¯˙¸",
        "\u0308\u0301\u0302\u0303\u030c\u0306\u030a\u030b\u0304\u0307\u0327",
        strict=True,
    )
)
# Its T1 fonts have ligatures and dashes in the places of control characters.
REPLACED = dict(zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
REPLACED |= dict(zip("\x10\x11\x15\x16\t\xa0", "“”–—  ", strict=True))
REPLACED |= {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
ODD = re.compile("[\x00-\t\x0b-\x1f\x7f-\xa0\xad\u202a-\u202e\u2066-\u2069\ud800-\udfffﬀ-ﬆ\uffff]")
ACCENTED = re.compile(rf"([{''.join(ACCENTS)}]) ?([A-Za-zı])")
BROKEN = re.compile(rf"{HYPHEN}(\w*)")


def cleaned(text: str) -> str:
    """With plain line ends, letters and spaces. Broken words stay marked."""
    text = ODD.sub(lambda odd: REPLACED.get(odd[0], ""), text.replace("\r\n", "\n"))
    return ACCENTED.sub(_accented, text)


def _accented(pair: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", pair[2].replace("ı", "i") + ACCENTS[pair[1]])
    return letter if len(letter) == 1 else pair[0]


def mended(text: str, whole: str) -> str:
    """Broken words joined. One keeps its hyphen if the `whole` paper has it so within a line."""

    def joined(broken: re.Match[str]) -> str:
        before, after = text[max(broken.start() - 4, 0) : broken.start()], broken[1]
        compound = (after[:1].isupper() and before[-1:].islower()) or after[:1].isdigit()
        return f"-{after}" if compound or f"{before}-{after}" in whole else after

    return BROKEN.sub(joined, text)
