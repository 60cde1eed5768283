"""A card's asserts must fail when the thing that it claims is broken.

breakages.toml lists the breakages by card. Each replaces the text `old` with `new`: in the file
under kb/methods that `in` names, or else in the snippet itself. That the unbroken snippets pass is
tested by running `kb check` on the starter.
"""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import kb.methods

CARDS = Path(__file__).parents[2] / "cards"
METHODS = Path(kb.methods.__file__).parent
SNIPPETS = {
    path.stem: fence[1]
    for path in CARDS.glob("*.md")
    if (fence := re.search(r"(?ms)^## Code\n```python\n(.*?)^```", path.read_text("utf-8")))
}
BREAKAGES = tomllib.loads(Path(__file__).with_name("breakages.toml").read_text("utf-8"))

# Runs the text given for "snippet", and imports any other given text in place of its file.
RUNNER = """
import json, sys
from importlib.machinery import SourceFileLoader as Loader

texts, from_file = json.load(sys.stdin), Loader.get_code
Loader.get_code = lambda self, name: (
    compile(texts[self.path], self.path, "exec") if self.path in texts else from_file(self, name)
)
exec(compile(texts["snippet"], "snippet", "exec"), {})
"""

each_breakage = pytest.mark.parametrize(
    ("card", "breakage"),
    [
        pytest.param(card, breakage, id=f"{card}: {name}")
        for card, named in BREAKAGES.items()
        for name, breakage in named.items()
    ],
)


def broken(card, breakage):
    texts, place = {"snippet": SNIPPETS[card]}, "snippet"
    if "in" in breakage:
        place = str(METHODS / breakage["in"])
        texts[place] = Path(place).read_text("utf-8")
    assert texts[place].count(breakage["old"]) == 1, f"{place} must have this text once: {breakage}"
    return texts | {place: texts[place].replace(breakage["old"], breakage["new"])}


def test_every_snippet_has_a_breakage_that_still_applies():
    assert {card for card, named in BREAKAGES.items() if named} == set(SNIPPETS)
    for card, named in BREAKAGES.items():
        for breakage in named.values():
            broken(card, breakage)


@pytest.mark.slow
@each_breakage
def test_the_snippet_notices(card, breakage):
    done = subprocess.run(
        [sys.executable, "-c", RUNNER],
        input=json.dumps(broken(card, breakage)),
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    # A crash does not count: it has to be one of the snippet's own asserts.
    assert re.search(r'File "snippet", line \d+, in \S+\nAssertionError\n$', done.stderr), (
        done.stdout + done.stderr
    )
