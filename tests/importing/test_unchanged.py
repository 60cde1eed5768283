"""An unchanged file is not read again, and that makes no difference to the result."""

import shutil

import pytest

from kb.importing import unchanged
from kb.importing.inputs import Inputs

FILES = {
    "refs.bib": "@book{a, title = {Moss}}\n@book{b, title = {Ferns}}\n@book{broken,}\n",
    "log.md": "## Papers\n- Tides\n## Cards\n- 1: neap tide\n- 2: ebb\n- xx: flood\n",
    "deck.md": "#flashcards\nWhich wall? ![[wall.png]]::North\n",
    "note.md": "# Walls\nThey are damp.\n",
}


@pytest.fixture
def vault(desk):
    for name, text in FILES.items():
        desk.write(f"../vault/{name}", text)
    folder = desk.write("../vault/wall.png", "pixels").parent
    desk.base.import_files(folder)
    return folder


@pytest.fixture
def read(monkeypatch):
    names, original = [], Inputs.read
    monkeypatch.setattr(
        Inputs, "read", lambda own, path, kind: names.append(path.name) or original(own, path, kind)
    )
    return names


def edit(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def replace_card(desk):
    desk.write("cards/1.md", "---\ntitle: glaciers\nuid: another\n---\n")


CHANGES = {
    "nothing": (lambda desk: None, []),
    "retitled": (lambda desk: edit(desk.root / "papers/moss.md", "Moss", "Mosses"), []),
    "saved again": (lambda desk: desk.write("../vault/refs.bib", FILES["refs.bib"]), []),
    "edited": (lambda desk: edit(desk.root / "../vault/note.md", "damp", "cold"), ["note.md"]),
    "deleted": (lambda desk: (desk.root / "papers/moss.md").unlink(), ["refs.bib"]),
    "removed": (lambda desk: desk("rm", "moss"), ["refs.bib"]),
    "emptied": (lambda desk: desk.write("papers/moss.md", ""), ["refs.bib"]),
    "moved": (lambda desk: desk.base.move("walls", "w"), ["note.md"]),
    "card replaced": (replace_card, ["log.md"]),
    "record lost": (lambda desk: (desk.root / "imports/refs.jsonl").unlink(), ["refs.bib"]),
    "picture redrawn": (lambda desk: desk.write("../vault/wall.png", "others"), ["deck.md"]),
    "media lost": (lambda desk: shutil.rmtree(desk.root / "media"), ["deck.md"]),
}


def summary(report):
    return {name: sorted(v) if isinstance(v, list) else v for name, v in vars(report).items()}


def check(desk, vault, read, expected):
    """The report is that of a merge, and only the expected files are read for it."""
    memory = desk.base.library.cache / "imported.json"
    aside = memory.rename(memory.with_name("aside"))
    merged = desk.base.import_files(vault, dry_run=True)
    aside.rename(memory)
    read.clear()
    assert summary(desk.base.import_files(vault)) == summary(merged)
    assert read == expected


@pytest.mark.parametrize("change", CHANGES)
def test_only_what_may_differ_is_read(desk, vault, read, change):
    make, expected = CHANGES[change]
    make(desk)
    check(desk, vault, read, expected)
    if change != "card replaced":
        check(desk, vault, read, [])


@pytest.mark.parametrize(
    ("name", "text"), [("moss", ""), ("moss", "---\n[\n---\n"), ("mine", "---\ntitle: Moss\n---\n")]
)
def test_a_deleted_item_that_comes_back_is_seen(desk, vault, read, name, text):
    (desk.root / "papers/moss.md").unlink()
    assert [item.id for item in desk.base.import_files(vault).deleted] == ["moss"]
    desk.write(f"papers/{name}.md", text)
    check(desk, vault, read, ["refs.bib"])


def test_an_entry_that_was_refused_is_tried_again(desk, vault, read):
    desk.write("papers/tides.md", "---\ntags: [\n---\n")
    check(desk, vault, read, ["log.md"])
    check(desk, vault, read, ["log.md"])


def test_the_pdfs_of_a_spared_bibliography_are_looked_for(desk, vault, read):
    desk.write("../vault/refs.bib", "@book{a, title = {Moss}, file = {moss.pdf}}\n")
    check(desk, vault, read, ["refs.bib"])
    check(desk, vault, read, [])
    assert "PDF of moss is not on this computer" in str(desk.base.import_files(vault).problems)


def test_a_note_is_read_again_once_its_name_is_a_key(desk, vault, read):
    desk.base.import_files(desk.write("../vault/roe2020.md", FILES["deck.md"]).parent)
    desk.paper("roe", "citekey: roe2020")
    check(desk, vault, read, ["roe2020.md"])


def test_an_item_whose_kept_file_is_thrown_away_counts_as_deleted(desk, vault, read):
    desk("rm", "moss")
    desk.base.import_files(vault)
    shutil.rmtree(desk.root / ".removed")
    check(desk, vault, read, ["refs.bib"])


@pytest.mark.parametrize(("form", "name"), [("reviews", "reviews.csv"), ("anki", "cards.apkg")])
def test_a_history_is_read_each_time(desk, new_desk, read, form, name):
    if form == "anki":
        pytest.importorskip("anki")
    desk.card("1")
    desk.base.grade("1", "good")
    desk("export", form, "--output", history := desk.root.parent / name)
    other = new_desk("other")
    other.card("1")
    for _ in range(2):
        other.base.import_files(history)
    assert read == [name] * 2


def test_another_build_of_kb_reads_every_file(desk, vault, read, monkeypatch):
    monkeypatch.setattr(unchanged, "_build", lambda: "later")
    check(desk, vault, read, ["refs.bib", "deck.md", "log.md", "note.md"])


def test_a_damaged_memory_is_no_error(desk, vault):
    (desk.base.library.cache / "imported.json").write_text("[")
    assert len(desk.base.import_files(vault).unchanged) == 8
