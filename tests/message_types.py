"""The browser's types for the messages. `python -m tests.message_types` writes them."""

import json
import types
from dataclasses import fields, is_dataclass
from typing import Any, Literal, Union, get_args, get_origin

from descent_lab.page import messages
from tests.harness import ROOT

FILE = ROOT / "descent_lab/page/scripts/messages/messages.d.ts"
PLAIN = {str: "string", int: "number", bool: "boolean", type(None): "null", Any: "any"}


def spelled(kind):
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    if origin in (Union, types.UnionType):
        return " | ".join(map(spelled, arguments))
    forms = {list: "Array<{}>", dict: "Record<{}>", tuple: "[{}]"}
    if origin in forms:
        return forms[origin].format(", ".join(map(spelled, arguments)))
    return PLAIN.get(kind) or kind.__name__


def declarations():
    lines = ["// Written from page/messages.py, by `python -m tests.message_types`.", ""]
    lines.append("declare namespace Messages {")
    for name, kind in vars(messages).items():
        if isinstance(kind, type) and is_dataclass(kind):
            lines.append(f"  interface {name} {{")
            lines += [f"    {field.name}: {spelled(field.type)};" for field in fields(kind)]
            lines.append("  }")
    lines += [f"  type {n} = {spelled(getattr(messages, n))};" for n in ("Ask", "Message", "Reply")]
    return "\n".join([*lines, "}", ""])


if __name__ == "__main__":
    FILE.write_text(declarations())
