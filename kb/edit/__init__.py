"""Changing a library: add, update and move, each planned in a draft and applied as one Change."""
