"""What a log's headings say about the entries under them."""

import re
from dataclasses import dataclass, field, replace

from kb.formats.log.dates import FIGURES, is_date, read_date
from kb.model import plain_words, tag_name

KINDS = {
    word: kind
    for kind, words in {
        "paper": "paper article preprint publication",
        "book": "book textbook",
        "post": "blog blogpost post video slide tutorial website link",
        "talk": "talk lecture podcast seminar",
        "course": "course mooc",
        "card": "card flashcard",
    }.items()
    for word in words.split()
}
ALSO_TOPICS = ("video", "link")  # "Video generation", "Link prediction"
KIND_WORDS = re.compile(rf"(?i)\b(?:{'|'.join(KINDS)})s?\b(?: (?:on|about|for|from|in)\b)?")
FILLER = re.compile(
    r"\d+|and|or|to|in|my|new|other|more|misc|online|research|journal|index|flash|ideas?|list"
    r"|(?:un)?read|reading|currently|watch(?:ed)?|make|made|done|finished|progress|review(?:s|ed)?"
)
BARE = 7  # the level of a heading with no `#`: below all others


def names_section(text: str) -> bool:
    """Whether the text is a section's name and nothing more: `Papers to read:`."""
    return bool(_kind(text)) and all(FILLER.fullmatch(w) or _kind(w) for w in plain_words(text))


def is_bare_section(line: str) -> bool:
    """A section's name on a line with no `#`, unlike the wrapped end of a sentence."""
    return line[0] not in "#[>`" and line[-1] != "." and names_section(line)


def _kind(heading: str) -> str:
    """`Lecture 4` and `Slides 4-6` name one thing, and no section."""
    words = plain_words(re.sub(r"\w+ #?\d{1,3}\b(?![-/.]\d\d?[-/.])", "", heading))
    words = [word for word in words if not FILLER.fullmatch(word)]
    words = [word for word in words[:-1] if word not in ALSO_TOPICS] + words[-1:]
    return next(filter(None, (KINDS.get(word.removesuffix("s")) for word in words)), "")


def topic(heading: str) -> str:
    """A heading as a tag, without its numbering and the words that name a section or a date."""
    heading = KIND_WORDS.sub("", heading) if _kind(heading) else heading
    heading = re.sub(FIGURES, "", heading)
    if is_date(heading) or all(map(FILLER.fullmatch, plain_words(heading))):
        return ""
    bare = re.sub(r"^\W*\d+(?:\.\d+)*[.)]?\s|:\w+:|!\[.*|<[^<>]*>", "", heading)
    return tag_name(" ".join(re.findall(r"[\w/]+[+#]*", bare.replace(" / ", " "))))


@dataclass
class Section:
    """The headings in force at some line."""

    kind: str = ""  # none outside the sections that kb knows
    reviews: bool = False  # "Card reviews", whose lines name a card more loosely than "Cards"
    level: int = 0
    topics: dict[int, str] = field(default_factory=dict)
    dates: dict[int, str] = field(default_factory=dict)
    named: bool = False  # by "Papers" alone, unlike "Awesome papers on tides"

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, self.topics.values())))

    @property
    def date(self) -> str:
        return next(reversed(self.dates.values()), "")

    def under(self, heading: str, level: int) -> "Section":
        """The section that a heading starts or continues."""
        inside, named = bool(self.kind) and level > self.level, names_section(heading)
        topics = {above: tag for above, tag in self.topics.items() if above < level}
        dates = {above: date for above, date in self.dates.items() if above < level}
        if (kind := _kind(heading)) and (named or not (inside or level == BARE)):
            topics = {at: tag for at, tag in topics.items() if not self.named or at < self.level}
            topics = {} if kind == "card" else topics | {level: topic(heading)}
            reviews = "review" in heading.lower()
            return Section(kind, reviews, 0 if level == BARE else level, topics, dates, named)
        if is_date(heading) or re.search(FIGURES, heading):
            date = read_date(heading, next(reversed(dates.values()), ""))
            return replace(self, topics=topics, dates=dates | ({level: date} if date else {}))
        topics[level] = topic(heading)
        return replace(self if inside else Section(), topics=topics, dates=dates)
