"""The pictures and sounds that a text names."""

import os
from pathlib import Path
from urllib.parse import unquote

PICTURES = tuple(".png .jpg .jpeg .gif .svg .webp .avif .bmp .ico .tif .tiff".split())
# Anki plays a clip of video as it does a sound.
SOUNDS = tuple(
    ".mp3 .ogg .oga .opus .spx .wav .m4a .aac .flac .3gp .mp4 .webm .ogv .mov .mkv .avi".split()
)


def is_sound(target: str) -> bool:
    return target.lower().endswith(SOUNDS)


def media_file(target: str, folder: Path, root: Path) -> Path | None:
    """The file that a text in `folder` means, if it is a picture or a sound below `root`.

    Links are followed first, so the name and the place are those of the file that would be read.
    """
    file = Path(os.path.realpath(folder / unquote(target).replace("\0", "")))
    allowed = file.suffix.lower() in PICTURES + SOUNDS and file.is_relative_to(root.resolve())
    return file if allowed and os.path.isfile(file) else None
