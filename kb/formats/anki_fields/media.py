"""A package's media files, under names that are safe on any system."""

import html
import re
from base64 import b64decode
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from kb.model import plain_words


class Media:
    def __init__(self, folder: Path | None = None) -> None:
        files = folder.iterdir() if folder else ()
        self._unpacked = {file.name: file for file in files if file.is_file()}
        self._links: dict[str, str] = {}
        self.used: dict[str, bytes] = {}
        self.missing: set[str] = set()

    def link(self, source: str) -> str:
        """Where a card finds this file. The name ends in a digest, so no two files share one."""
        if embedded := re.fullmatch(r"(?s)data:image/(\w+)[^,]*;base64,(.*)", source):
            with suppress(ValueError):
                return self.add(f"picture.{embedded[1]}", b64decode(unquote(embedded[2])))
        if re.match(r"(https?|data):", source):
            return re.sub(r"[\s()]", lambda mark: f"%{ord(mark[0]):02X}", source)
        if source not in self._links:
            spellings = (source, unquote(source), html.unescape(source))
            if file := next((self._unpacked[n] for n in spellings if n in self._unpacked), None):
                self._links[source] = self.add(file.name, file.read_bytes())
            else:
                self._links[source] = f"../media/{_safe_name(source, 'missing')}"
                self.missing.add(source)
        return self._links[source]

    def add(self, name: str, content: bytes) -> str:
        """Take a file, and say where a card finds it."""
        name = _safe_name(name, blake2b(content, digest_size=6).hexdigest())
        self.used[name] = content
        return f"../media/{name}"


def _safe_name(name: str, digest: str) -> str:
    path = PurePosixPath(name)
    stem = re.sub(r"[+#]", "", "-".join(plain_words(path.stem))).removesuffix(f"-{digest}")
    suffix = path.suffix.lower() if re.fullmatch(r"\.[a-zA-Z0-9]{1,8}", path.suffix) else ""
    return f"{stem[:50] or 'file'}-{digest}{suffix}"
