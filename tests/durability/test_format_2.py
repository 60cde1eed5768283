"""Every release must open format_2/ with these results. Add to that folder; never change it.

The stabilities are FSRS-6's, worked without kb as for format 1.
"""

import shutil
from pathlib import Path

import pytest

import kb

# Reviews, stability and suspension.
CARDS = {
    "1": (1, 1.2931, False),
    "brier": (1, 2.3065, False),
    "cloze#c1": (0, None, False),
    "cloze#c2": (1, 8.2956, True),
    "hazard": (2, 13.8269, False),
    "mature": (0, 200.0, False),
    "relearnt": (2, 2.3065, False),
}


@pytest.fixture
def base(tmp_path):
    return kb.open(shutil.copytree(Path(__file__).with_name("format_2"), tmp_path / "library"))


def test_schedules(base):
    assert [card.id for card in base.query()] == list(CARDS)
    for card in base.query():
        found = card.reviews, card.stability, card.suspended
        assert found == pytest.approx(CARDS[card.id], abs=1e-3), card.id
    assert base.check() == []
    assert [base.get(name).due[:10] for name in ("mature", "relearnt")] == [
        "2026-09-17",
        "2026-03-20",
    ]


def test_the_import_record_remembers_a_card_that_stepped_aside(base):
    (base.library.root / "log.md").write_text("## Cards\n- 1: Brier score\n- 2: Krebs cycle\n")
    base.import_files()
    stabilities = base.get(1).stability, base.get(2).stability
    assert stabilities == pytest.approx((2.3065, 1.2931), abs=1e-3)
