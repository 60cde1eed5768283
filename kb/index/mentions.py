"""Finding the methods and concepts that a text names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

BETWEEN_WORDS = r"[\s_\u2010-\u2015-]+"
LOWER_OR_SPACE = bytes(n if bytes([n]).isalnum() else 32 for n in range(256)).lower()
# Of a script that puts spaces between its words, so that a name must start and end with a word.
LETTER = r"[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"


class Names:
    """Names, each with the key of what it stands for.

    Case, accents, hyphens and a plural make no difference. An acronym matches by case: KM is
    Kaplan-Meier, and km is a distance.
    """

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        # Each name is under a word that any mention of it holds, so most are never tried.
        self._by_clue: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for name, meaning in names:
            if not (words := re.sub(BETWEEN_WORDS, " ", _unaccented(name)).split()):
                continue
            forms = _numbers(words[-1], len(words) > 1)
            last = "|".join(map(_word, forms)) + f"|{_word(forms[0])}s"
            pattern = BETWEEN_WORDS.join([*map(_word, words[:-1]), f"(?:{last})"])
            before = f"(?<!{LETTER})" if re.match(LETTER, words[0]) else ""
            after = f"(?!{LETTER})" if re.match(LETTER, words[-1][-1]) else ""
            spellings = (" ".join([*words[:-1], form]) for form in (*forms, f"{forms[0]}s"))
            for clue in {max(_ascii_words(text), key=len, default="") for text in spellings}:
                self._by_clue[clue].append((before + pattern + after, meaning))

    def __bool__(self) -> bool:
        return bool(self._by_clue)

    def found_in(self, text: str) -> dict[str, int]:
        """Where the text first names each thing that it names, by key."""
        text = _unaccented(text)
        found: dict[str, int] = {}
        for clue in sorted(self._by_clue.keys() & ["", *_ascii_words(text)]):
            for pattern, meaning in self._by_clue[clue]:
                if match := re.search(pattern, text):
                    found[meaning] = min(match.start(), found.get(meaning, len(text)))
        return found


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare)


def _ascii_words(text: str) -> list[str]:
    return text.encode("ascii", "replace").translate(LOWER_OR_SPACE).decode().split()


def _numbers(word: str, in_phrase: bool) -> list[str]:
    """The word, and its plural or singular where that is more than an added s."""
    if re.search("[^aeiou]y$", word):
        return [word, f"{word[:-1]}ies"]
    if re.search("(ss|x|ch|sh)$", word) and len(word) > 2:
        return [word, f"{word}es"]
    # Alone, a word with an s is often another word: news, means, logits.
    if in_phrase and re.search("[a-z]{2}[^siu]s$", word):
        return [word, re.sub("ies$", "y", word).removesuffix("s")]
    return [word]


def _word(word: str) -> str:
    pattern = re.sub("['’]", "['’]", re.escape(word))
    return pattern if len(word) > 1 and word.isupper() else f"(?i:{pattern})"
