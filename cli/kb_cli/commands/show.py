"""kb show"""

from kb_cli.arguments import ItemId
from kb_cli.context import reading
from kb_cli.terminal import console


def show(item_id: ItemId) -> None:
    """Show one item, its links and its history. A citation key does for its id.

    Example: kb show 427
    """
    from kb_cli.render.pages import show_item

    with reading() as base:
        page = base.read(item_id)
    show_item(console(), page, base.history(page.item.id) if page.item.type == "card" else [])
