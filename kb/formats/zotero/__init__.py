"""Zotero's data folder, which is only ever read."""

DATABASE = "zotero.sqlite"
