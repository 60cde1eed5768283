"""Pairing an entry that vanished from a file with the one that appeared in its place."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from kb.model import Item
from kb.model.identity import CROWD, disagreements, identity
from kb.model.titles import in_series, spelled_alike, stems, title_key, titles_agree

LONG_NOTES = 12  # words: too many to stand under two entries by chance


def pair(appeared: Mapping[int, Item], vanished: Mapping[int, Item]) -> dict[int, int]:
    """For each entry that appeared, the vanished one that it was, if only one can be meant."""
    by_clue = defaultdict(list)
    for old, item in vanished.items():
        for clue in _clues(item):
            by_clue[clue].append(old)
    pairs = []
    for new, item in appeared.items():
        groups = [by_clue[clue] for clue in _clues(item) if clue in by_clue]
        near = Counter(old for group in groups if len(group) <= CROWD for old in group)
        found = [old for old, _ in near.most_common(5) if _became(vanished[old], item)]
        same = [old for old in found if title_key(vanished[old].title) == title_key(item.title)]
        pairs += [(new, old) for old in same or found]
    news, olds = Counter(new for new, _ in pairs), Counter(old for _, old in pairs)
    return {new: old for new, old in pairs if news[new] == olds[old] == 1}


def _clues(item: Item) -> Iterator[str]:
    words = stems(item.title)
    yield from dict.fromkeys([*words, "".join(words), title_key(item.title), item.body])


def _became(old: Item, new: Item) -> bool:
    if old.is_card != new.is_card:
        return False
    before, after = identity(old), identity(new)
    differing = disagreements(before, after)
    same_notes = bool(old.body) and old.body == new.body
    same_author = bool(before.author) and spelled_alike(before.author, after.author)
    if differing & {"doi", "arxiv"}:
        return False
    if "title" not in differing:  # the link, a name or the year was corrected
        return same_notes or differing <= ({"url", "author"} if same_author else {"url"})
    if differing - {"title", "author" if same_author else ""}:
        return False
    if titles_agree(old.title, new.title, fewest=2 if same_author else 4):
        return True
    if old.idea and new.id:
        words = set(stems(old.title))
        return len(words) > 1 and words <= set(stems(new.title))
    telling = same_author or (not old.is_card and len(old.body.split()) >= LONG_NOTES)
    return same_notes and telling and not in_series(old.title, new.title)
