"""Decks kept as text. docs/decks.md has the rules."""

import re

from kb.errors import FileError
from kb.formats.contents import Contents
from kb.formats.decks import anki_text, hashcards, obsidian, table


def recognises(text: str) -> bool:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    kinds = (anki_text, hashcards, obsidian)
    return any(kind.recognises(text) for kind in kinds) or table.is_pairs(text)


def read_deck(text: str, path: str) -> Contents:
    if anki_text.recognises(text):
        return anki_text.read(text, path)
    kinds = [hashcards, obsidian]
    if table.is_pairs(text) and not any(kind.recognises(text) for kind in kinds):
        is_html = re.search(anki_text.HTML, text)  # as Anki exported it before it wrote a header
        return anki_text.read(text, path) if is_html else table.read_table(text, path)
    # The user may have said that it is a deck, though neither kind recognises it.
    for kind in [kind for kind in kinds if kind.recognises(text)] or kinds:
        contents: Contents = kind.read(text, path)
        if contents.cards or contents.problems:
            return contents
    raise FileError(path, 1, "has no cards. Write Q: and A: lines, or question::answer.")
