"""What a reader marked in a paper."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

# Left, bottom, right and top in PDF points: y grows upwards, and the page is not yet rotated.
Rectangle = tuple[int, int, int, int]


class Highlight(NamedTuple):
    """A marked passage, a boxed figure, or a comment on its own."""

    page: int  # counted from 1, whatever the page is labelled; 0 in a book without pages
    rectangles: tuple[Rectangle, ...] = ()  # one for each line of a passage
    quote: str = ""  # plain text
    colour: str = ""  # a word, such as yellow
    comment: str = ""  # Markdown
    picture: str = ""  # of a box, as a path in the library: media/NAME.png

    @property
    def id(self) -> str:
        """It comes from the place, so it outlasts a change of colour, comment or file."""
        place = self.rectangles or " ".join((self.quote or self.comment or self.picture).split())
        return blake2b(f"{self.page} {place}".encode(errors="replace"), digest_size=3).hexdigest()


def rounded(rectangles: Iterable[Sequence[float]]) -> tuple[Rectangle, ...]:
    """Rectangles that are given by any two opposite corners, in whole points."""
    whole = (map(round, corners) for corners in rectangles)
    return tuple((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)) for x0, y0, x1, y1 in whole)


def each_place_once(highlights: Iterable[Highlight]) -> list[Highlight]:
    """A passage that was marked twice is one highlight, with both comments."""
    found: dict[str, Highlight] = {}
    for highlight in highlights:
        first = found.setdefault(highlight.id, highlight)
        if highlight.comment not in first.comment:
            both = f"{first.comment}\n\n{highlight.comment}".strip()
            found[first.id] = first._replace(comment=both)
    return list(found.values())


def picture_path(png: bytes) -> str:
    """Where a library keeps a box's picture."""
    return f"media/figure-{blake2b(png, digest_size=6).hexdigest()}.png"


def colour_name(red: float, green: float, blue: float) -> str:
    """The word for a colour whose parts run from 0 to 1. Each PDF viewer has its own shades."""
    from colorsys import rgb_to_hsv

    hue, saturation, value = rgb_to_hsv(red, green, blue)
    if saturation < 0.1 or value < 0.15:
        return "grey"
    limits = {"red": 15, "orange": 40, "yellow": 72, "green": 165, "blue": 248, "purple": 285}
    limits["magenta"] = 335
    return next((name for name, limit in limits.items() if 360 * hue < limit), "red")
