"""Which files an import reads, and which it leaves unread."""

import json
import shutil

import pytest

from kb.library.change import Change

LOG = "## Papers\n- Tides of the moon\n"


def test_a_clone_reads_an_outside_path_only_once_it_was_named(desk, new_desk):
    log = desk.write("../log.md", LOG)
    desk.base.import_files(log)
    clone = new_desk("clone")
    shutil.copytree(desk.root, clone.root, dirs_exist_ok=True)
    log.write_text(LOG + "- Waves\n")
    clone.base.import_files(log, dry_run=True)
    assert "once by name: kb import ../log.md" in clone("import").stderr
    assert clone.ids() == ["tides-moon"]
    clone.base.import_files(log)
    log.write_text(LOG + "- Waves\n- Currents\n")
    assert [change.id for change in clone.base.import_files().added] == ["currents"]


@pytest.mark.parametrize(
    ("record", "line"),
    [
        ("x.jsonl", {"files": ["../private/diary.md"]}),
        ("x.jsonl", {"files": ["link.md"]}),
        ("x.jsonl", {"files": ["../vault/../private/diary.md"]}),
        ("x.jsonl", {"files": ["../vault/.trash/diary.md"]}),
        ("x.jsonl", {"files": [".local/diary.md"]}),
        (".given.jsonl", ["../private", ""]),
        (".given.jsonl", ["..", ""]),
        ("documents/x.jsonl", {"id": "x", "said": {}, "file": "../private/diary.md"}),
    ],
)
def test_records_alone_bring_in_no_private_file(desk, record, line):
    desk.base.import_files(desk.write("../vault/open.md", "Open\n").parent)
    for folder in ("../vault/.trash", ".local", "../private"):
        diary = desk.write(f"{folder}/diary.md", "Secret\n")
    (desk.root / "link.md").symlink_to(diary)
    desk.write(f"imports/{record}", json.dumps(line) + "\n")
    desk.base.import_files()
    assert desk.ids() == ["open"]


def test_a_log_inside_the_library_needs_no_naming(desk):
    desk.write("log.md", LOG)
    desk.write("imports/x.jsonl", '{"files": ["log.md"]}\n')
    assert len(desk.base.import_files().added) == 1


def test_a_table_without_a_header_is_read_only_when_named(desk):
    table = desk.write("../data/pairs.csv", "Tide,Marée\nWave,Vague\n")
    assert desk.base.import_files(table.parent).passed_over == {"attachment": [str(table)]}
    assert len(desk.base.import_files(table).added) == 2


def test_small_jobs_parse_only_the_files_that_they_need(desk, monkeypatch):
    for name in "abc":
        desk.paper(f"p{name}", f"title: Work {name}")
        desk.card(name, f"title: Card {name}\nfrom: p{name}")
    read, original = set(), Change.read
    monkeypatch.setattr(
        Change, "read", lambda own, *file: read.add(file[0]) or original(own, *file)
    )
    desk.base.add_card("New", sources="pa")
    assert not desk.base.add_paper("work B").new
    desk.base.import_files(desk.write("../log.md", LOG))
    assert desk.base.move("pc", "z") == 1
    assert {path for path in read if path.endswith(".md")} == {
        "papers/pa.md",
        "papers/pb.md",
        "papers/pc.md",
        "cards/c.md",
    }
