"""Search in plain words: passages, their ranking, their vectors, and which items are alike."""
