"""Front matter, card sections, clozes, maths, links and HTML: each read in one place."""
