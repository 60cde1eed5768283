"""The addresses of the app's pages."""

from urllib.parse import quote, urlencode


def address(route: str, item_id: str = "", **query: object) -> str:
    """`address("read", "roe-2020", page=3)` is `/read/roe-2020?page=3`."""
    path = f"/{route}/{quote(item_id, safe='')}" if item_id else f"/{route}"
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path
