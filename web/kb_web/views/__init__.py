"""One module for each screen. A view takes a `Visit`, and returns a response."""
