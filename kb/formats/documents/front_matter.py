"""The YAML or TOML at the top of a note.

Plug-ins fill in templates without quoting, so `title: BERT: a model` and `tags: #nlp` are usual.
A bare value on one line is therefore taken as typed, and only the others are read as YAML.
"""

import re
import tomllib
from collections.abc import Iterator
from itertools import chain
from typing import Any

import yaml

from kb.errors import FileError
from kb.formats import limits
from kb.formats.documents.fields import Fields, field_of
from kb.markup.front_matter import split_front_matter

KEY = re.compile(r"^(\w[^:\n]*):+", re.MULTILINE)
BULLET = re.compile(r"^[ \t]*- +(.+)", re.MULTILINE)


def read_front_matter(text: str, path: str) -> tuple[Fields, str]:
    """Each key with its values, and the text below."""
    header, body, *_ = split_front_matter(text)
    if len(header) > limits.FRONT_MATTER:
        raise FileError(path, 1, f"its header has over {limits.FRONT_MATTER:,} characters.")
    if not header:
        return [], text
    if text.lstrip().startswith("+++") or re.match(r"\s*[\w-]+ *=", header):
        try:
            return list(_toml_fields(tomllib.loads(header))), body
        except (ValueError, RecursionError):
            return [], text  # so that none of it is lost
    _, *parts = KEY.split(header)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [(name.strip(), _values(value, path)) for name, value in pairs], body


def _toml_fields(table: dict[str, Any]) -> Iterator[tuple[str, list[str]]]:
    """A table's keys count as the note's own: Zola keeps tags under `[taxonomies]`."""
    for name, value in table.items():
        if isinstance(value, dict) and not field_of(name):
            yield from _toml_fields(value)
        else:
            values = value if isinstance(value, list) else [value]
            yield name, list(filter(None, map(_toml_text, values)))


def _toml_text(value: object) -> str:
    parts = chain(*value.items()) if isinstance(value, dict) else [value]
    return _joined([str(part) for part in parts])


def _values(source: str, path: str) -> list[str]:
    typed = source.strip()
    if not typed or typed.startswith("[[") or not (typed[0] in "\"'[{|>-" or "\n" in typed):
        return [typed] if typed else []
    bullets = BULLET.findall(source) if typed.startswith("- ") else []
    if any(bullet.startswith(("#", "[[")) for bullet in bullets):
        return [bullet.strip("\"' ") for bullet in bullets]
    try:
        return [value for value in _scalars(f"key:{source}", path) if value]
    except yaml.YAMLError:
        return [value.strip("\"' ") for value in bullets or [" ".join(typed.split())]]


def _scalars(source: str, path: str) -> Iterator[str]:
    """The values in order, read from events so that no alias is expanded."""
    depth, pairs = 0, list[str]()
    mappings = 0
    for event in yaml.parse(source, Loader=yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        mappings += isinstance(event, yaml.MappingStartEvent)
        if depth > limits.NESTING:
            raise FileError(path, 1, f"its YAML is nested over {limits.NESTING} deep.")
        if isinstance(event, yaml.MappingEndEvent):
            mappings -= 1
            yield _joined(pairs)
            pairs = []
        elif isinstance(event, yaml.ScalarEvent) and event.start_mark and event.start_mark.index:
            if mappings > 1:
                pairs.append(event.value)
            else:
                yield " ".join(event.value.split())


def _joined(pairs: list[str]) -> str:
    """A nested mapping as text. CSL's names become `Family, Given`."""
    named = dict(zip(pairs[::2], pairs[1::2], strict=False))
    name = ", ".join(named[part] for part in ("family", "given") if named.get(part))
    return " ".join((name or named.get("name") or named.get("literal") or " ".join(pairs)).split())
