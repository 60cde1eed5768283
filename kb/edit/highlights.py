"""Adding a highlight to a source, and making a card of one."""

import re
from collections.abc import Sequence

from kb.edit.add import add_card
from kb.edit.draft import Draft
from kb.errors import KbError, UsageError, did_you_mean
from kb.markup.cloze import numbers
from kb.markup.highlights import bullets, highlights_in, inserted, literal
from kb.markup.sections import card_body
from kb.model import Item
from kb.model.highlights import Highlight, picture_path

QUESTION = re.compile(
    r"(?ims)^Q ?[:：]\s*(?P<question>\S.*?)(?:(?:^|(?<=[?？]) +)A ?[:：](?P<answer>.*))?\Z"
)


def require_source(draft: Draft, source_id: str) -> Item:
    if (source := draft.require(source_id)).is_card:
        raise KbError(f"{source.id} is a card, and only a source has highlights.")
    return source


def keep_picture(draft: Draft, png: bytes) -> str:
    """Put a picture in media/, named after its content, and return its path."""
    path = picture_path(png)
    if not draft.library.resolve(path).exists():
        draft.change.write(path, png)
    return path


def add_highlight(draft: Draft, source_id: str, new: Highlight) -> Highlight:
    """Returns it as the file has it. One that is at that place already stays as it is."""
    source = require_source(draft, source_id)
    if new.id not in {highlight.id for highlight in highlights_in(source.body)}:
        draft.update(source._replace(body=inserted(source.body, [new])))
        if QUESTION.search(new.comment):
            add_card(draft, card_of(source.id, new), keep_title=False)
    return find_highlight(draft.require(source_id), new.id)


def remove_highlight(draft: Draft, source_id: str, highlight_id: str) -> None:
    source = require_source(draft, source_id)
    wanted = find_highlight(source, highlight_id)
    _, start, end = next(each for each in bullets(source.body) if each.highlight == wanted)
    above, below = source.body[:start], source.body[end:].lstrip("\n")
    draft.update(source._replace(body=above + below if below else above.rstrip("\n") + "\n"))


def find_highlight(source: Item, highlight_id: str) -> Highlight:
    known = {highlight.id: highlight for highlight in highlights_in(source.body)}
    if highlight_id not in known:
        hint = did_you_mean(highlight_id, known) or f" To list them: kb highlights {source.id}"
        raise KbError(f'{source.id} has no highlight "{highlight_id}".{hint}')
    return known[highlight_id]


def card_of(
    source_id: str,
    highlight: Highlight,
    question: str = "",
    answer: str = "",
    hide: Sequence[str] = (),
) -> Item:
    """A card without an id. What is not given comes from the highlight."""
    picture = highlight.picture and f"![](../{highlight.picture})"
    if hide:
        question = "\n\n".join(filter(None, (question, _with_deletions(highlight.quote, hide))))
    elif not question.strip():
        if asked := QUESTION.search(highlight.comment):
            question, answer = asked["question"].strip(), answer or (asked["answer"] or "").strip()
        elif highlight.comment.endswith(("?", "？")):
            question = highlight.comment
        else:
            raise UsageError("Give the card a question, or words of the passage to hide.")
    if not numbers(question):
        answer = answer or literal(highlight.quote)
    answer = "\n\n".join(filter(None, (answer, picture)))
    return Item(
        title=" ".join(question.split()),
        sources=(source_id,),
        page=str(highlight.page or ""),
        highlight=highlight.id,
        body=card_body(question, answer),
    )


def _with_deletions(quote: str, hide: Sequence[str]) -> str:
    """Each of the words is hidden wherever it occurs, or it would give itself away."""
    patterns = []
    for words in hide:
        part = re.escape(" ".join(words.split()))
        # Whole words if there are any; Chinese has no spaces between them.
        found = [p for p in (rf"(?<!\w){part}(?!\w)", part) if part and re.search(p, quote, re.I)]
        if not found:
            raise UsageError(f'The highlighted passage does not say "{words}".')
        patterns.append(found[0])
    marks = re.compile("|".join(f"({pattern})" for pattern in patterns), re.I)
    # Noncharacters stand for the braces while the rest is escaped.
    marked = marks.sub(lambda words: f"\ufdd0c{words.lastindex}::{words[0]}\ufdd1", quote)
    return literal(marked).replace("\ufdd0", "{{").replace("\ufdd1", "}}")
