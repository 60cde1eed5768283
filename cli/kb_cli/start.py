"""The `kb` script. It sets another core to scan the library, while this one loads the command."""

import sys
from itertools import pairwise

from kb.api import allow_forks, look_ahead

# These look at every file as soon as they start, and wait for no input before that.
SCANNING = "query search show review due stats gaps graph export duplicates".split()


def main() -> None:
    words = sys.argv[1:]
    # A guess, since Typer has not read the arguments yet. The scan of another folder goes unused.
    folder = next((after for word, after in pairwise(words) if word == "--library"), None)
    command = "".join(words[2:3] if words[:1] == ["--library"] else words[:1])
    if command != "serve":
        allow_forks()
    if command in SCANNING:
        look_ahead(folder)
    from kb_cli.main import main as run

    run()
