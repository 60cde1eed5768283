"""Telling a paper's reference lists from the rest of its text.

A list is a run of lines that look like references. It needs no heading, since many journals print
none, and it ends where such lines do, so that an appendix is text again.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

HEADING = re.compile(
    r"(?i)(?:[\dIVX]+\.? *)?(?:r ?eferences?(?: cited| and notes| list)?"
    r"|(?:selected )?bibliograph\w+"
    r"|(?:literature|works) cited|literatur(?:e|verzeichnis)?|r[ée]f[ée]rences|refer[eê]ncias"
    r"|bibliograf[ií]a|(?:список )?литератур[аы]|参\s*考\s*文\s*献)[ :.\d]*"
)
APPENDIX = re.compile(
    r"(?i:appendi[xc]|supplementa|affiliation|acknowledg|index$)|A\.? [A-Z][^,.]+$"
)
YEAR = re.compile(r"(?:19|20)\d\d")
CUE = re.compile(
    r"[,.] (?:19|20)\d\d[a-z]?(?:[.;]|\)\.$)"  # , 2018.
    r"|\((?:19|20)\d\d[a-z]?(?:, [^()]+)?\)[.,:]? *(?:$|[A-Z“\"‘])"  # (2018). Title
    r"|[:,] ?\d+ ?[-–] ?\d+[.,]"  # :187–220.
    r"|, [A-Z]\.[ ,]|\. [A-Z][a-z]+, [A-Z]\."  # Cox, D. and D. Cox, J.
    r"|, [A-Z]\w+ [A-Z]\w+, [A-Z]\w+ [A-Z]|et al\.? [“\"]"  # David Cox, Nancy Reid, John
    r"|^(?:19|20)\d\d[a-z]?\. [A-Z]|\. (?:19|20)\d\d, [A-Z]"  # 2018. Title, and 2018, ApJ
    r"|doi(?:\.org/|: ?)10|arXiv[: ]|In Proc|pp\. ?\d|URL http|ISBN"
)
OPENING = re.compile(r"\[\w{1,8}\] [A-Z]|(?:\d{1,3}\.? )?[A-Z][\w’'-]+ [A-Z]{1,3}[,.] [A-Z]")
GAP = 6  # lines without a cue that may stand within a list: a long title, a page's head and foot
FEWEST = 8  # lines with a cue, for a list without a heading


def parted(pages: Sequence[str]) -> tuple[list[str], str]:
    """Each page's text without references, and the references."""
    lines = [
        (number, line.strip()) for number, page in enumerate(pages) for line in page.split("\n")
    ]
    listed = {at for run in _lists([line for _, line in lines]) for at in run}
    kept: list[list[str]] = [[] for _ in pages]
    for at, (number, line) in enumerate(lines):
        if at not in listed:
            kept[number].append(line)
    return list(map("\n".join, kept)), "\n".join(lines[at][1] for at in sorted(listed))


def _lists(lines: list[str]) -> Iterator[range]:
    headings = {at for at, line in enumerate(lines) if len(line) < 30 and HEADING.fullmatch(line)}
    last_list = -len(lines)
    for run in _runs(lines, headings):
        start, stop = run[0], run[-1] + 1
        years = sum(bool(YEAR.search(line)) for line in lines[start:stop])
        # Below a heading, or going on after a table that was set in the middle of the list.
        expected = start in headings or (start - last_list < 80 and len(run) > 2)
        dense = len(run) >= (1 if expected else FEWEST) and 2.5 * len(run) > stop - start
        if (start in headings and len(run) > 1) or (dense and 5 * years >= len(run) > 1):
            # The last reference may run on for a few lines without a cue.
            tail = takewhile(lambda line: not APPENDIX.match(line), lines[stop : stop + 3])
            last_list = stop + max((n for n, t in enumerate(tail, 1) if t[-1:] == "."), default=0)
            yield range(start, last_list)


def _runs(lines: list[str], headings: set[int]) -> Iterator[list[int]]:
    run: list[int] = []
    for at, line in enumerate(lines):
        headed = bool(run) and run[0] in headings
        is_far = bool(run) and at - run[-1] > GAP + 4 * headed
        # Within a list, its heading may come again as the head of a page.
        if is_far or (run and ((at in headings and not headed) or _begins_appendix(lines, at))):
            yield run
            run, headed = [], False
        if at in headings or CUE.search(line) or OPENING.match(line) or (headed and _dated(line)):
            run.append(at)
    if run:
        yield run


def _begins_appendix(lines: list[str], at: int) -> bool:
    """`A Simple Proof` may as well be a title within the list."""
    return bool(APPENDIX.match(lines[at])) and not any(map(CUE.search, lines[at : at + 4]))


def _dated(line: str) -> bool:
    return bool(re.search(r"\b(?:1[5-9]|20)\d\d[a-z]?\)?[.,]|\(n\.d\.\)|https?://", line))
