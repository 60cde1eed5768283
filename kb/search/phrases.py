"""The words and phrases that say what a text is about."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from kb.search.words import terms, words

LONGEST = 4  # words in a phrase
# Words of writing in any field. A small library cannot tell that they are common.
GENERAL_WORDS = """
    able above across actually again against al almost along already although always among another
    answer anything approach around article author available away based basic become below best
    better beyond book brief called card case chapter come compare comprehensive concept consider
    define definition describe detail difference different discuss done down due easy eg eight
    either enough especially et etc even ever every example explain few fig figure find first five
    following found four further get give given go good great guide however idea ie important
    include instead interesting introduce introduction just know last later least less let like
    likely little look made main make many maybe mean method need never new next nine note nothing
    novel now off often ok once one out overview own page paper part per perhaps possible present
    problem propose provide put question quite rather re read really recent related result review
    said same say second section see seem seven several show shown simple since six something still
    study suggest summary sure survey take tell ten therefore thing think third though three thus
    toward towards try tutorial two under understand until untitled up upon use used useful using
    usually various versus want way well without work yes yet
    """
Stems = tuple[str, ...]


class Phrase(NamedTuple):
    stems: Stems
    text: str  # as written


@cache
def _general() -> frozenset[str]:
    return frozenset(terms(GENERAL_WORDS))


def is_telling(term: str) -> bool:
    """Whether a term could be a subject: no general word, number or lone letter."""
    return term not in _general() and not term.isdigit() and len(term.encode()) > 2 - term.isascii()


def phrases(text: str) -> Iterator[Phrase]:
    """Each run of up to LONGEST telling words that nothing but a space or a hyphen parts."""
    run: list[tuple[str, int]] = []
    reached = 0
    for word in words(text):
        if word.end <= reached and word.term.isascii():  # the RAG of GraphRAG
            yield from [Phrase((word.term,), text[word.start : word.end])] * is_telling(word.term)
            continue
        if text[reached : word.start] not in ("", " ", "-", "–", "'", "’"):
            run = []
        reached = word.end
        if word.is_stop_word or not is_telling(word.term):
            run = []
            continue
        run = [*run[1 - LONGEST :], (word.term, word.start)]
        stems = tuple(term for term, _ in run)
        for first, (_, start) in enumerate(run):
            yield Phrase(stems[first:], text[start : word.end])


def spellings(text: str) -> dict[Stems, str]:
    """How the text writes each of its phrases; without capitals, if it ever does."""
    found: dict[Stems, str] = {}
    for stems, written in phrases(text):
        if stems not in found or (written.islower() and not found[stems].islower()):
            found[stems] = written
    return found


def shared(ours: dict[Stems, str], theirs: dict[Stems, str], weight: Callable[[str], float]) -> str:
    """The weightiest one or two phrases that both texts have, as a reason; empty if none."""
    common = {stems: sum(map(weight, stems)) for stems in ours.keys() & theirs.keys()}
    best = distinct(common, 2)
    return " and ".join(plainest(ours[stems], theirs[stems]) for stems in best)


def distinct(scores: dict[Stems, float], most: int) -> list[Stems]:
    """The best phrases, of which no two share a word and none scores under half of the first."""
    chosen: list[Stems] = []
    for stems in sorted(scores, key=lambda stems: (-scores[stems], stems)):
        if len(chosen) == most or (chosen and scores[stems] < scores[chosen[0]] / 2):
            break
        if all(set(stems).isdisjoint(other) for other in chosen):
            chosen.append(stems)
    return chosen


def plainest(*written: str) -> str:
    """The spelling with the fewest capitals, since those of a title say nothing."""
    return min(written, key=lambda text: (sum(map(str.isupper, text)), len(text), text))
