"""A person's name in parts. kb writes `van Beethoven, Ludwig` and `King, Martin Luther, Jr.`"""

from typing import NamedTuple

from kb.model.authors import SUFFIX, is_initials


class Name(NamedTuple):
    family: str  # with its particle
    given: str = ""
    suffix: str = ""

    def __str__(self) -> str:
        return ", ".join(filter(None, self))

    def particle_and_rest(self) -> tuple[str, str]:
        words = self.family.split()
        count = next((n for n, word in enumerate(words[:-1]) if not word.islower()), len(words) - 1)
        return " ".join(words[:count]), " ".join(words[count:])


def name_parts(name: str) -> Name:
    """From `Lee, C.`, `C. Lee` or `Lee C`."""
    parts = [part.strip() for part in name.split(",") if part.strip()] or [name]
    suffix = parts.pop() if parts[2:] or (parts[1:] and SUFFIX.fullmatch(parts[1])) else ""
    if parts[1:]:
        return Name(parts[0], " ".join(parts[1:]), suffix)
    words = parts[0].split()
    if words[2:] and not suffix and SUFFIX.fullmatch(words[-1]):
        suffix = words.pop()
    if words[1:] and is_initials(words[-1]) and not is_initials(words[0]):
        return Name(" ".join(words[:-1]), words[-1], suffix)
    start = next((n for n, word in enumerate(words) if word.islower()), len(words) - 1)
    return Name(" ".join(words[start:]), " ".join(words[:start]), suffix)
