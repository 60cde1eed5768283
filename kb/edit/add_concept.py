"""Adding a concept, or more names to one that is there."""

from collections.abc import Iterable

from kb.edit.draft import editing
from kb.edit.ids import free_id, slug
from kb.errors import KbError, UsageError
from kb.index import Index, concepts
from kb.library.concept_file import ConceptFile
from kb.library.folder import file_key
from kb.model import Concept, tag_name

LONGEST_NAME = 200


def add_concept(index: Index, name: str, aliases: Iterable[str], broader: Iterable[str]) -> Concept:
    name, *others = map(_checked, (name, *aliases))
    with editing(index) as draft:
        if held := concepts.called(index, name):
            file = ConceptFile(draft.change.read(held.path), held.path)
            concept = file.concept
        else:
            for problem in index.problems():
                if problem.path.startswith("concepts/") and file_key(problem.path) == slug(name):
                    raise KbError(f"{problem} Mend that first.")
            taken = {file_key(each.path) for each in concepts.all_concepts(index).values()}
            file = ConceptFile("", f"concepts/{free_id(slug(name), taken.__contains__)}.md")
            concept = file.concept._replace(title=name)
        for alias in others:
            if (owner := concepts.called(index, alias)) and owner.path != concept.path:
                raise KbError(f'"{alias}" is a name of another concept, in {owner.path}.')
        above = [_existing(index, other).title for other in broader]
        concept = concept._replace(
            aliases=concept.aliases + _beyond(concept.names, [name, *others]),
            broader=concept.broader + _beyond((*concept.broader, concept.title), above),
        )
        if concept != file.concept or not held:
            draft.change.write(concept.path, file.saying(concept))
    return concept


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not any(map(str.isalnum, name)) or not name.isprintable() or len(name) > LONGEST_NAME:
        raise UsageError(f"A concept's name is a word or a phrase of up to {LONGEST_NAME} letters.")
    return name


def _existing(index: Index, name: str) -> Concept:
    if concept := concepts.called(index, name):
        return concept
    raise KbError(f'No concept is called "{name}". Add that one first.')


def _beyond(held: Iterable[str], names: Iterable[str]) -> tuple[str, ...]:
    """The names that are not held yet, each once."""
    known = set(map(tag_name, held))
    return tuple({tag_name(name): name for name in names if tag_name(name) not in known}.values())
