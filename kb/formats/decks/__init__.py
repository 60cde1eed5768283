"""Decks kept as text. docs/decks.md has the rules."""

from kb.errors import FileError
from kb.formats.contents import Contents
from kb.formats.decks import anki_text, hashcards, obsidian


def recognises(text: str) -> bool:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return any(kind.recognises(text) for kind in (anki_text, hashcards, obsidian))


def read_deck(text: str, path: str) -> Contents:
    if anki_text.recognises(text):
        return anki_text.read(text, path)
    kinds = [hashcards, obsidian]
    # The user may have said that it is a deck, though neither kind recognises it.
    for kind in [kind for kind in kinds if kind.recognises(text)] or kinds:
        contents: Contents = kind.read(text, path)
        if contents.cards or contents.problems:
            return contents
    raise FileError(path, 1, "has no cards. Write Q: and A: lines, or question::answer.")
