"""A figure with the values of theme.css in place of its variables, for use outside the page."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from descent_lab.figures.arrays import Json, mapped

_FONT = "Arial, Helvetica, sans-serif"  # a file cannot use the page's web font
_VARIABLE = re.compile(r"var\(--([\w-]+)\)")


def themed(light: str, dark: str) -> Json:
    """For what no variable can hold, such as an image."""
    return {"themed": [light, dark]}


def colour_of(variable: str, *, dark: bool) -> str:
    return str(painted({"colour": variable}, dark=dark)["colour"])


def painted(figure: Json, *, dark: bool) -> Json:
    values = _values(dark)

    def paint(value: Any) -> Any:
        if isinstance(value, dict) and "themed" in value:
            return value["themed"][dark]
        variable = isinstance(value, str) and _VARIABLE.fullmatch(value)
        return values[variable[1]] if variable else value

    return dict(mapped(figure, paint))


@cache
def _values(dark: bool) -> dict[str, object]:
    light, _, darker = Path(__file__).with_name("theme.css").read_text("utf-8").partition('"dark"')
    declared = re.findall(r"--([\w-]+): ([^;]+);", light + darker if dark else light)
    return {name: _value(text) for name, text in declared} | {"font": _FONT}


def _value(text: str) -> object:
    if re.fullmatch(r"[\d.]+", text):
        return json.loads(text)
    if re.fullmatch(r"#\w{8}", text):  # plotly.py does not take a transparent colour in this form
        *rgb, alpha = bytes.fromhex(text[1:])
        return f"rgba({','.join(map(str, rgb))},{alpha / 255:.2f})"
    return text
