"""Anki's packages, read and written by Anki's own library. docs/anki.md has the rules."""

from importlib import import_module
from importlib.util import find_spec

from kb.errors import missing_extra

if not (find_spec("anki") and find_spec("zstandard")):
    raise missing_extra("anki", "Reading or writing an Anki package")

import_module("anki.collection")  # its modules import each other, and only this one may come first
