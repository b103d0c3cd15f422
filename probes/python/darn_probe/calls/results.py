"""What a call gave, as text that is the same in every process."""

from __future__ import annotations

import re

from .recorder import MAX_DEPTH, has_fields

MAX_LENGTH = 2000
SHORT_LENGTH = 100
MAX_PARTS = 60


def describe(value: object) -> dict[str, object]:
    """A long object comes in `parts` too, each under the code that reads it."""
    text = text_of(value)
    if len(text) <= SHORT_LENGTH or not _members(value):
        return {"text": text}
    return {"text": text, "parts": dict(_parts(value, "", 0)[:MAX_PARTS])}


def text_of(value: object, depth: int = 0) -> str:
    if depth > MAX_DEPTH:
        return "..."
    if isinstance(value, float):
        # Rounded, since `a / b * c` and `a * c / b` are the same repair.
        text = repr(float(f"{value:.12g}"))
    elif type(value) is dict:
        text = "{" + ", ".join(sorted(f"{key!r}: {text_of(item, depth + 1)}" for key, item in value.items())) + "}"
    elif type(value) is list:
        text = "[" + ", ".join(text_of(item, depth + 1) for item in value[:MAX_LENGTH]) + "]"
    elif has_fields(value) and " object at 0x" in repr(value):
        fields = [f"{path[1:]}={text_of(item, depth + 1)}" for path, item in _members(value)]
        text = f"{type(value).__name__}({', '.join(fields)})"
    else:
        text = re.sub(r" at 0x\w+", "", repr(value))
    return text[:MAX_LENGTH]


def _members(value: object) -> list[tuple[str, object]]:
    """What a class keeps to itself is no behaviour."""
    if isinstance(value, dict):
        return [(f"[{key!r}]", item) for key, item in value.items()]
    if isinstance(value, (list, tuple)):
        is_flat = all(isinstance(item, (str, int, float)) for item in value)
        return [] if is_flat else [(f"[{at}]", item) for at, item in enumerate(value)]
    fields = vars(value) if has_fields(value) else {}
    return [(f".{name}", item) for name, item in sorted(fields.items()) if not name.startswith("_")]


def _parts(value: object, path: str, depth: int) -> list[tuple[str, str]]:
    members = _members(value)[:MAX_PARTS] if depth <= 2 else []
    parts = [part for reader, item in members for part in _parts(item, path + reader, depth + 1)]
    return parts or [(path, text_of(value, depth))]
