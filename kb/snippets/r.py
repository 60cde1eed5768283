"""Execute an R snippet, and show or save its plots."""

import os
import subprocess
import sys
from pathlib import Path
from shutil import get_terminal_size
from typing import Any

from kb.snippets.execution import LONGEST_MESSAGE, record
from kb.snippets.plotting import Display


def execute_r(job: dict[str, Any], source: str) -> int:
    """`run.R` records the line that it has reached, so a late or failed run points to it."""
    scratch = Path(job["scratch"])
    (scratch / "snippet.R").write_text(source, encoding="utf-8")
    form = Display.format or "pdf"
    command = ["Rscript", str(Path(__file__).with_name("run.R")), str(scratch), form]
    # R leaves its temporary files behind when it is killed. With no locale it mangles accents.
    variables = {"LANG": "C.UTF-8", **os.environ, "TMPDIR": str(scratch)}
    try:
        status = subprocess.call(command, env=variables)
    except FileNotFoundError:
        record(job["report"], missing="Rscript")
        return 1
    if (error := scratch / "error").exists():
        message = error.read_text("utf-8", "replace").strip()[:LONGEST_MESSAGE]
        record(job["report"], error=f"Error: {message}")
    elif status:
        record(job["report"], error=f"R exited with status {status}")
    for page in sorted(scratch.glob("plot-*")) if status >= 0 else ():
        if Display.format:
            Display.save(page.read_bytes())
        elif Display.charts:
            from kb.snippets.page_chart import draw_page

            if chart := draw_page(page, get_terminal_size().columns):
                sys.stdout.write(f"\n{chart}\n\n")
    return int(status != 0)
