"""Survival from clinical notes: one classifier of the text for each horizon."""

from typing import TYPE_CHECKING

from kb.methods.lazy import lazy_exports
from kb.methods.text.bag_of_words import BagOfWords
from kb.methods.text.simulated import simulated_notes

__all__ = ["BagOfWords", "NoteBERT", "NoteCNN", "NoteLSTM", "simulated_notes"]

if TYPE_CHECKING:
    from kb.methods.text.bert import NoteBERT
    from kb.methods.text.cnn import NoteCNN
    from kb.methods.text.lstm import NoteLSTM
else:
    __getattr__ = lazy_exports(__name__, {"NoteBERT": "bert", "NoteCNN": "cnn", "NoteLSTM": "lstm"})
