"""Turning links into edges. A link may name an id, a citation key or an alias.

Which item has a name depends on the other files, so a link is settled again when that changes.
"""

import json
from collections.abc import Iterable
from sqlite3 import Connection

from kb.markup.links import link_folder, link_name
from kb.model import Item, key

# A vault may start above or below the imported folder, so either path may be the other's ending.
SETTLE = """
INSERT OR IGNORE INTO edges SELECT start, 'LINKS_TO', end FROM (
    SELECT start, coalesce(
        (SELECT key FROM items WHERE key = target),
        (
            SELECT key FROM names WHERE name = links.name AND '' NOT IN (folder, links.folder)
            AND (substr(folder, -length(links.folder)) = links.folder
                OR substr(links.folder, -length(folder)) = folder)
            ORDER BY length(folder), rank, key
        ),
        (
            SELECT key FROM names WHERE name = links.name AND '' IN (folder, links.folder)
            ORDER BY rank, key
        ),
        target
    ) AS end FROM links WHERE start IN (SELECT start FROM links WHERE stale)
) WHERE end != start
"""


def name_rows(item: Item) -> list[tuple[str, int, str, str]]:
    """For the table `names`."""
    own = key(item.id)
    names = [item.id, item.citekey, *item.aliases]
    # A note's id and file name are in that file's folder. A citation key is in none.
    folders = {link_name(name): link_folder(name) for name in item.aliases if "/" in name}
    if folders:
        folders.pop(link_name(item.citekey), None)
    return [
        (link_name(name), rank, own, link_folder(name) or folders.get(link_name(name), ""))
        for rank, name in enumerate(names)
        if name
    ]


def link_rows(start: str, targets: Iterable[str]) -> list[tuple[str, str, str, str, bool]]:
    """For the table `links`, where they wait to be settled."""
    return [(start, target, link_name(target), link_folder(target), True) for target in targets]


def forget_links(db: Connection, keys: list[str]) -> None:
    unsettle_links(db, keys)
    db.executemany("DELETE FROM names WHERE key = ?", zip(keys, strict=True))
    db.executemany("DELETE FROM links WHERE start = ?", zip(keys, strict=True))


def settle_links(db: Connection) -> None:
    stale = "SELECT start FROM links WHERE stale"
    db.execute(f"DELETE FROM edges WHERE relation = 'LINKS_TO' AND start IN ({stale})")
    db.execute(SETTLE)
    db.execute("UPDATE links SET stale = 0 WHERE stale")


def unsettle_links(db: Connection, keys: list[str]) -> None:
    """Mark the links that use a name of these items."""
    names = "SELECT name FROM names WHERE key IN (SELECT value FROM json_each(?))"
    sql = f"UPDATE links SET stale = 1 WHERE name IN ({names}) AND NOT stale"
    db.execute(sql, [json.dumps(keys)])
