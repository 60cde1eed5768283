"""The web app of `kb serve`. Pages are made on the server, from what `kb.api` gives."""
