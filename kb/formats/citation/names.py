"""The list of authors in a reference, found by its shape."""

import re
from functools import lru_cache
from typing import NamedTuple

from kb.model.authors import OTHERS

Form = re.Pattern[str]

# These patterns read `_latin` text, in which every capital is one of A to Z.
PARTICLE = r"(?:v[ao][nm]|d[aeiou][lnrs]?|della|l[ae]|te[nr]|zu|bin|ibn|[ae]l|y)"
WORD = r"(?:[a-z]{1,2}['’-])?[A-Z](?:['’]?[A-Za-z]|-[A-Za-z])*(?<![A-Z])"
SURNAME = rf"(?:{PARTICLE} ){{0,2}}(?:St\. )?{WORD}(?: (?:{PARTICLE} ){{0,2}}{WORD}){{0,2}}"
FAMILY = rf"(?:{SURNAME}|[A-Z][A-Z'’-]{{2,}})"  # some styles print it in capitals
DOTTED = r"(?:[A-Z](?:-[A-Za-z])?\.(?:-[a-z]\.|[ -](?=[A-Z]\.))?){1,5}"
BARE = r"[A-Z](?:[ -]?[A-Z]){0,3}"
LETTERS = rf"(?:{DOTTED}(?:[A-Z]\b)?|{BARE})"
INITIALS = rf"{LETTERS}(?: {PARTICLE}\b(?: {LETTERS})?){{0,2}}"  # F. de C.
GIVEN = rf"(?!(?:The|On|In|Of|For|From|How|What|Why|Mrs?|Dr)\b){WORD}"
MIDDLE = rf"(?:{WORD} )?(?:{DOTTED}|[A-Z]) (?:(?i:{PARTICLE}) ){{0,2}}{WORD}"
FULL = rf"(?:{DOTTED} )?{GIVEN} (?:{MIDDLE}|{SURNAME})"
GROUP = (
    r"(?:[\w'’-]+ ){1,9}(?:Group|Team|Consortium|Collaboration|Investigators|Committee)(?=\.| \()"
)
END = r"(?:(?<=\.)|(?=[*†]*(?:\s*(?:[,;:.&()\[|“\"\0\n—…]|$)|\s(?:and\b|et\b|[-–‘\d]|in\s))))"


def _name(pattern: str) -> Form:
    return re.compile(rf"(?:{pattern})(?:,? (?:[JS]r\b\.?|II+\b|[23][nr]d\b))?{END}")


INVERTED = _name(rf"{FAMILY}, (?![A-Z]{{3}}){INITIALS}")  # Roe, J. K.
COMPACT = _name(rf"{SURNAME} {INITIALS}")  # Roe JK
INITIALED = _name(rf"{DOTTED} ?{FAMILY}|(?!A [A-Z][a-z]){BARE} {SURNAME}")  # J. K. Roe
FILED = _name(  # Roe, Jane K.
    rf"(?!The )(?:{FAMILY}|[A-Z]{{2}}), (?:{DOTTED} (?={WORD}"
    rf"(?:, (?:and |et |{FULL}, )|\. [\d“\"])))?"
    rf"{GIVEN}(?: {WORD}){{0,2}}(?: {DOTTED}| [A-Z]\b)?(?: {PARTICLE}\b){{0,2}}"
)
SPOKEN = _name(FULL)  # Jane K. Roe
ALONE = _name(rf"(?!The ){SURNAME}")  # Roe
TEAM = _name(GROUP)
DITTO = _name(r"—{2,3}|---|___")  # the authors of the reference above
# A list keeps to one style: the form of its first name, and those that the others may have.
STYLES = (
    (TEAM, INVERTED, COMPACT),
    (INVERTED, INVERTED, INITIALED),
    (COMPACT, COMPACT),
    (INITIALED, INITIALED),
    (SPOKEN, SPOKEN, INITIALED),
    (FILED, FILED, INVERTED),
    (DITTO,),
)
# In `J. Roe, Deep Tides, 1999` the title looks like one more name, so these need a closing "and".
MIXED = (
    (INITIALED, INITIALED, SPOKEN),
    (FILED, SPOKEN, INITIALED, INVERTED),
    (DITTO, SPOKEN, INITIALED),
)
BETWEEN = re.compile(r"[*†]*(?:[,;]?\s(?P<last>and|&|…|\.\.\.)\s|[,;]\s)")
NUMBERED = re.compile(r" \d")  # in `Al Roe, Neural Computation 12` this gives the venue away
ET_AL = re.compile(rf"[,;]?\s(?=\w)(?:{OTHERS.pattern})", re.IGNORECASE)


class Names(NamedTuple):
    authors: tuple[str, ...] = ()
    et_al: bool = False
    start: int = 0
    end: int = 0
    form: Form = ALONE  # of the first
    sure: bool = False  # initials or "et al." show that they are names, and not words of a title

    @property
    def several(self) -> bool:
        return self.et_al or len(self.authors) > 1


def read_names(text: str, start: int = 0) -> list[Names]:
    """Each way to read the names that stand at `start`, the longest first."""
    latin = _latin(text)
    found = filter(
        None, (_in_style(text, latin, start, *style) for style in (*STYLES, *MIXED, (ALONE, ALONE)))
    )
    return sorted(found, key=lambda names: -names.end)


def is_name(text: str, start: int, end: int) -> bool:
    """Whether these words could be people, with more to them than surnames."""
    return any(names.form is not ALONE and names.end >= end for names in read_names(text, start))


@lru_cache(maxsize=4)  # one line is asked about at many places
def _latin(text: str) -> str:
    """The text, letter for letter, with `X` or `x` for each letter of another alphabet."""
    latin = re.sub(r"[^\W\0-\x7f]|[\u0300-\u036f]", lambda letter: "xX"[letter[0].isupper()], text)
    return re.sub(r"(?<=\w)[‐‑–](?=\w)", "-", latin)


def _in_style(text: str, latin: str, start: int, form: Form, *others: Form) -> Names | None:
    if not (name := form.match(latin, start)):
        return None
    found, closed = [name], False
    while (between := BETWEEN.match(latin, name.end())) and (between["last"] or not closed):
        closed = bool(between["last"])
        forms = (*others, TEAM, *[SPOKEN] * closed)
        after = next(filter(None, (other.match(latin, between.end()) for other in forms)), None)
        if not after or (
            after.re in (SPOKEN, ALONE) and not closed and NUMBERED.match(text, after.end())
        ):
            break
        found.append(name := after)
    end = (ET_AL.match(latin, name.end()) or name).end()
    et_al = bool(OTHERS.search(text, start, end))
    if (form, *others) in MIXED and not (closed or et_al):
        return None
    marked = et_al or bool(re.search(r"\b[A-Z]\.", latin[start:end]))
    sure = marked or form in (INVERTED, COMPACT, TEAM, DITTO)
    return Names(tuple(_written(text, name) for name in found), et_al, start, end, form, sure)


def _written(text: str, name: re.Match[str]) -> str:
    """As typed, but `Roe JK` as `Roe, J. K.`, which no program takes for a Mr JK."""
    typed = text[name.start() : name.end()]
    if name.re is COMPACT and (initials := re.search(rf" ({LETTERS})(?= |,|$)", name[0])):
        letters = re.sub(r"(\w)[. ]*", r"\1. ", typed[slice(*initials.span(1))]).replace(" -", "-")
        return f"{typed[: initials.start()]}, {letters.strip()}{typed[initials.end() :]}"
    return typed
