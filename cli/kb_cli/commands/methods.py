"""kb methods"""

from kb_cli.arguments import Format
from kb_cli.context import reading
from kb_cli.render import listing


def methods(form: Format = "table") -> None:
    """List the reference implementations, and your own. Try one: kb run method NAME"""
    with reading() as base:
        known = base.methods().values()
    fields = "id type title tags summary names package exports extra drills".split()
    records = ({field: getattr(method, field, "method") for field in fields} for method in known)
    columns = {
        name: [getattr(method, name) for method in known]
        for name in ("id", "title", "extra", "summary")
    }
    listing.show(records, form, fields, lambda: columns)
