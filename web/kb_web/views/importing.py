"""Importing files. It reads paths and writes records of them, so it is for the owner alone."""

import shutil
from pathlib import Path, PurePosixPath

from starlette.datastructures import UploadFile
from starlette.responses import Response

from kb.errors import UsageError
from kb_web.devices import data_folder
from kb_web.visit import Visit


def show(visit: Visit) -> Response:
    visit.require_owner("import files")
    return visit.page("import.html")


def run(visit: Visit) -> Response:
    visit.require_owner("import files")
    paths = [_stored(visit, file) for file in visit.files("files")]
    if typed := visit["place"].strip().strip("\"'"):  # a file manager copies it in quotes
        paths.append(visit.base.library.root / Path(typed).expanduser())
    if not (paths or visit["again"]):
        raise UsageError("Choose a file, or type where one is.")
    report = visit.base.import_files(*paths, copy=bool(visit.files("files")))
    return visit.page("parts/imported.html", report=report)


def _stored(visit: Visit, file: UploadFile) -> Path:
    """A browser does not say where a file is. By its name, a later version merges with it."""
    name = PurePosixPath(file.filename or "").name
    if name.startswith(".") or not name.isprintable() or not name:
        raise UsageError(f'"{name}" cannot be imported under that name. Rename it.')
    folder = data_folder(visit.base.library.root) / "uploads"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(folder / name, "wb") as copy:
        shutil.copyfileobj(file.file, copy)
    return folder / name
