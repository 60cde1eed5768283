"""The three-way merge of highlights into a source's text, and the cards that comments ask for."""

from collections.abc import Sequence

from kb.edit.add import add_card
from kb.edit.highlights import QUESTION, card_of
from kb.importing.merge import Body, Import, outcome
from kb.markup.highlights import Bullet, bullets, highlights_in, inserted, written
from kb.model import key, letters
from kb.model.highlights import Highlight

NEAR = 6  # points by which two programs may place one highlight apart


def merge_highlights(body: str, base: str, theirs: str) -> Body:
    """New ones are added, and changed ones follow. None is removed, and none comes back."""
    if base == theirs:
        return Body(body)
    old = {highlight.id: highlight for highlight in highlights_in(base)}
    new, present, text, remarks = highlights_in(theirs), list(bullets(body)), body, []
    latest = {highlight.id: highlight for highlight in new}
    for own, start, end in reversed(present):
        before, after = old.get(own.id), latest.get(own.id, own)
        if before and after not in (before, own):
            # What the user added below the bullet's own lines stays.
            if f"{text[start:end].rstrip()}\n".startswith(was := written(before)):
                text = text[:start] + written(after) + text[start + len(was) :]
            else:
                remarks.append(f"keeps your change to the highlight on page {own.page}.")
    fresh = [h for h in new if h.id not in old and not _is_among(h, present)]
    text = inserted(text, fresh, new)
    return Body(text, ["highlights"] * (text != body), remarks)


def _is_among(highlight: Highlight, present: Sequence[Bullet]) -> bool:
    return any(
        _is_same(highlight, b.highlight) for b in present if b.highlight.page == highlight.page
    )


def _is_same(one: Highlight, other: Highlight) -> bool:
    """Zotero's highlight may be in the PDF as well, with slightly other rectangles."""
    if one.id == other.id or not (one.rectangles and other.rectangles):
        return one.id == other.id
    corners = zip(one.rectangles[0], other.rectangles[0], strict=True)
    return all(abs(a - b) < NEAR for a, b in corners) and (
        letters(one.quote + one.comment) == letters(other.quote + other.comment)
    )


def make_cards(run: Import, source_id: str, base: str, theirs: str) -> None:
    """A card for each comment that has become a question. It follows edits until it is edited."""
    if base == theirs:
        return
    draft, old = run.draft, {highlight.id: highlight for highlight in highlights_in(base)}
    asked = [h for h in highlights_in(theirs) if QUESTION.search(h.comment) and h != old.get(h.id)]
    if not asked:
        return
    kept = {highlight.id for highlight in highlights_in(draft.require(source_id).body)}
    cards = [c for c in draft.referrers(source_id) if key(source_id) in map(key, c.sources)]
    for highlight in (highlight for highlight in asked if highlight.id in kept):
        new, before = card_of(source_id, highlight), old.get(highlight.id)
        made = [card for card in cards if card.highlight == highlight.id]
        if before and QUESTION.search(before.comment):
            for card in made:
                if new.body != card.body == card_of(source_id, before).body:
                    draft.update(card._replace(body=new.body))
                    run.report.changed.append(outcome(draft, card.id, ["text"]))
        elif all(card.body != new.body for card in made):
            run.report.added.append(outcome(draft, add_card(draft, new, keep_title=False)))
