"""A snippet runs on one BLAS thread, unless the user has asked for more."""

import os
import subprocess
import sys

import pytest

CARD = """---
id: threads
title: Threads
---
## Answer
One.

## Code
```python
import os
print("threads", os.environ.get("OMP_NUM_THREADS"))
```
"""


@pytest.mark.parametrize(("asked", "given"), [({}, 1), ({"OMP_NUM_THREADS": "3"}, 3)])
def test_a_snippet_gets_one_thread_by_default(asked, given, tmp_path):
    environment = {k: v for k, v in os.environ.items() if k != "OMP_NUM_THREADS"} | asked

    def kb(*words):
        command = [sys.executable, "-m", "kb_cli", *words]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    kb("init")
    (tmp_path / "cards").mkdir(exist_ok=True)
    (tmp_path / "cards/threads.md").write_text(CARD)
    assert f"threads {given}" in kb("run", "card", "threads")
