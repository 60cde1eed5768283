"""Drawing a snippet's curves, as characters or as a picture. It needs kb's own packages.

A snippet in another Python runs this module as a program, with JSON in and out.
"""

import json
import sys
from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np

from kb.snippets.chart import Curve, draw, read_curves


def drawn(request: dict[str, Any]) -> dict[str, str]:
    """The `text` and the `image`, in base 64, that `plotting` asks for; or the `error` in it."""
    if "lines" in request:
        curves = [
            Curve(label, np.asarray(x), np.asarray(y), joined)
            for label, x, y, joined in request["lines"]
        ]
    else:
        try:
            curves = read_curves(request["curves"], request["step"])
        except ValueError as error:
            return {"error": str(error)}
    title, xlabel, ylabel = request["words"]
    answer = {}
    if request["width"]:
        answer["text"] = draw(curves, title, xlabel, ylabel, request["width"], request["colour"])
    if request["format"]:
        answer["image"] = b64encode(_image(curves, request["words"], request["format"])).decode()
    return answer


def _image(curves: Sequence[Curve], words: Sequence[str], form: str) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    title, xlabel, ylabel = words
    dashes = ("-", "--", "-.", ":")
    with rc_context({"text.parse_math": False}):  # a label reads as it does in the terminal
        figure = Figure(figsize=(7, 4.2), dpi=150, layout="constrained")
        axes = figure.subplots()
        for index, curve in enumerate(curves):
            marker = "o" if len(curve.x) == 1 else ""
            axes.plot(curve.x, curve.y, linestyle=dashes[index % len(dashes)], marker=marker)
        axes.set(title=title, xlabel=xlabel, ylabel=ylabel)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(axes.get_lines(), [curve.label for curve in curves], frameon=False)
        figure.savefig(image := BytesIO(), format=form)
    return image.getvalue()


if __name__ == "__main__":
    json.dump(drawn(json.load(sys.stdin)), sys.stdout)
