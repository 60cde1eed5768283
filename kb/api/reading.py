"""Finding and reading items."""

from typing import TYPE_CHECKING

from kb.api.handle import Handle, Id
from kb.errors import KbError
from kb.model import Event
from kb.query.search import Found
from kb.schedule import standing

if TYPE_CHECKING:
    import pandas

    from kb.markup.sections import Sections


class Reading(Handle):
    def frame(self, *expression: str) -> "pandas.DataFrame":
        """The same items as a DataFrame, indexed by id, with `due` in UTC."""
        import pandas

        table = pandas.DataFrame(self.query(*expression), columns=Found._fields)
        table["due"] = pandas.to_datetime(table["due"], utc=True, format="ISO8601")
        types = {
            "year": "Int64",
            "stability": float,
            "reviews": int,
            "idea": bool,
            "suspended": bool,
            "lapses": int,
            "runnable": bool,
        }
        return table.astype(types).drop(columns=["key", "clozes"]).set_index("id")

    def sections(self, card_id: Id) -> "Sections":
        """A card's question, answer, notes and snippet."""
        from kb.markup.sections import split_card

        card = self.get(card_id)
        if card.type != "card" or card.path is None:
            raise KbError(f"{card.id} is a {card.type}, not a card.")
        document = self.library.document(card.path)
        return split_card(document.item.body, card.path, document.body_line)

    def history(self, card_id: Id) -> list[Event]:
        """A card's events, oldest first, without those that were undone."""
        from kb.index.reviews import Reviews

        card = self.get(card_id)
        events = standing(Reviews(self.index).of(card.key))
        slots = [card.cloze] if card.cloze else card.clozes or [1]
        return [event for event in events if event.slot in slots or event.kind in ("add", "move")]
