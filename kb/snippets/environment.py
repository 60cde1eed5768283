"""Where a snippet runs: its folder, its Python, and the variables that it sees."""

import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from kb.errors import KbError


class Environment(NamedTuple):
    """By default kb's own Python, with nothing taken from the folder."""

    folder: Path
    python: str = sys.executable
    trusted: bool = False  # whether the folder's `code/` and `.Rprofile` may be used

    @property
    def is_kbs_own(self) -> bool:
        return self.python == sys.executable

    def variables(self, width: int, colour: bool) -> dict[str, str]:
        dropped = {"PYTHONOPTIMIZE", "PYTHONINSPECT", "DISPLAY", "WAYLAND_DISPLAY", "FORCE_COLOR"}
        first = [] if self.is_kbs_own else [os.path.dirname(self.python)]
        # R would take these two from its working folder before the user's home.
        start_up = {"R_PROFILE_USER": "~/.Rprofile", "R_ENVIRON_USER": "~/.Renviron"}
        return {
            # On a busy machine BLAS threads wait for each other, and a second's work takes minutes.
            "OMP_NUM_THREADS": "1",
            "VECLIB_MAXIMUM_THREADS": "1",
            **({} if self.trusted else start_up),
            **{name: value for name, value in os.environ.items() if name not in dropped},
            **({} if colour else {"NO_COLOR": "1"}),
            "PATH": os.pathsep.join([*first, os.environ.get("PATH", os.defpath)]),
            # A relative entry would come to mean the library, whose files must not shadow modules.
            "PYTHONPATH": os.pathsep.join(
                filter(os.path.isabs, os.environ.get("PYTHONPATH", "").split(os.pathsep))
            ),
            "PYTHONIOENCODING": "utf-8:backslashreplace",
            "MPLBACKEND": "module://kb.snippets.backend",
            "COLUMNS": str(width),
        }

    def advice_on(self, module: str) -> str:
        """What to do about a module that could not be imported."""
        name = module.partition(".")[0]
        for path in (f"code/{name}.py", f"code/{name}"):
            if not self.trusted and os.path.lexists(self.folder / path):
                return f"{path} is this library's code. Read it, then run: kb trust"
        if os.path.isfile(self.folder / f"{name}.py"):
            return f"Snippets import only from code/. Move {name}.py there."
        waits = not self.trusted and os.path.isdir(self.folder / ".venv")
        venv = " This library's .venv waits for: kb trust" * waits
        return f"It ran in {self.python}. Install it there, or set KB_PYTHON to another.{venv}"


def users_python(folder: Path, trusted: bool) -> str:
    """KB_PYTHON, or else the `.venv` of a trusted library, or else the Python that runs kb."""
    if setting := os.environ.get("KB_PYTHON"):
        wanted = os.path.expanduser(setting)
        wanted = os.path.join(wanted, "bin", "python") if os.path.isdir(wanted) else wanted
        if not (found := shutil.which(wanted)):
            raise KbError(f'KB_PYTHON is "{setting}", which is no program. Set it to a Python.')
        python = Path(os.path.abspath(found))  # not resolved: a venv's Python is a link out of it
        places = (place.resolve() for place in python.parents)
        if not trusted and folder in places and str(python) != sys.executable:
            raise KbError(f"KB_PYTHON is {python}, inside this library. That waits for: kb trust")
        return str(python)
    if not (trusted and os.path.isdir(folder / ".venv")):
        return sys.executable
    if not shutil.which(python := folder / ".venv/bin/python"):
        raise KbError(
            f"{python} does not work on this computer. Make the .venv again, or set KB_PYTHON."
        )
    return str(python)
