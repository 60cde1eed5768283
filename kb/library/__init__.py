"""The folder on disk: its files, history, settings, trust and lock, and `Change`."""
