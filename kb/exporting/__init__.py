"""Writing a library for other programs: one table of writers, and one guard on the output."""
