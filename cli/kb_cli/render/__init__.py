"""Results, laid out for a terminal or a pipe."""
