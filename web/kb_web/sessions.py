"""The review sessions of the open tabs."""

import secrets
import time
from threading import Lock
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kb.api.types import Session

MOST = 50
IDLE_LIMIT = 3 * 3600  # seconds; after that, an old address starts a session with today's queue


class Sessions:
    def __init__(self) -> None:
        self._open: dict[str, tuple[Session, float]] = {}  # the one used last comes last
        self._lock = Lock()

    def add(self, session: "Session") -> str:
        name = secrets.token_hex(5)
        with self._lock:
            self._open[name] = session, time.time()
            if len(self._open) > MOST:
                del self._open[next(iter(self._open))]
        return name

    def get(self, name: str) -> "Session | None":
        with self._lock:
            session, used = self._open.pop(name, (None, 0.0))
            if session is None or time.time() - used > IDLE_LIMIT:
                return None
            self._open[name] = session, time.time()
            return session
