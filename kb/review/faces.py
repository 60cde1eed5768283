"""What a card shows before its answer is revealed, and after."""

from typing import NamedTuple

from kb.index import Index
from kb.markup.cloze import blanked
from kb.markup.sections import split_card
from kb.query.search import Found


class Faces(NamedTuple):
    """Markdown, but for the title. With no answer, the card is one that lives on paper."""

    title: str
    question: str
    answer: str
    notes: str
    drill: str


def faces(index: Index, card: Found) -> Faces:
    """The two sides of a card, or of one deletion."""
    item = index.library.read(str(card.path))
    question, answer, notes, *_ = split_card(item.body)
    title = item.title if item.title or question or answer else card.title
    if title.split() == question.split():
        title = ""
    if card.cloze:
        filled = (blanked(title) if blanked(title) != title else "", blanked(question), answer)
        title, question = blanked(title, card.cloze), blanked(question, card.cloze)
        answer = "\n\n".join(filter(None, filled))
    return Faces(title, question, answer, notes, item.drill)
