"""A value as source text, which another process can run and a person can paste."""

from __future__ import annotations

import ast
import re
from typing import Callable, List, cast

from .recorder import MAX_DEPTH


def reference(file: str, label: str) -> str:
    """Stands for a function of a file or a module, until the replayer has found its public name."""
    return f"\0{file}:{label}\0"


def named(definition: Callable[..., object], member: str = "") -> str:
    if "<" in definition.__qualname__:
        raise ValueError("No other process can import this.")
    return reference(definition.__module__, definition.__qualname__ + member)


def from_repr(value: object) -> str:
    """For a `repr` that is a call, such as `Decimal('1.5')` or `datetime.time(9, tzinfo=datetime.timezone.utc)`."""
    kind, text = type(value), repr(value)
    if not isinstance(ast.parse(text, mode="eval").body, (ast.Call, ast.Attribute)):
        raise ValueError("This value has no source text.")
    names = rf"""("|')(?:\\.|(?!\1).)*\1|\b{re.escape(kind.__module__)}\.(\w+)|\b({kind.__name__})(?=\()"""
    return re.sub(names, lambda it: it[0] if it[1] else reference(kind.__module__, it[2] or it[3]), text)


def source_of(value: object, of_instance: Callable[[object], str], depth: int = 0) -> str:
    """Source text that gives this value. `of_instance` writes an object of a class, and raises if it cannot."""
    if depth > 2 * MAX_DEPTH:
        raise ValueError("This value has no source text.")
    kind = type(value)
    if kind is float and repr(value) in ("inf", "-inf", "nan"):
        return f"float('{value}')"
    if value is None or kind in (bool, int, float, complex, str, bytes):
        return repr(value)
    if kind is dict:
        pairs = cast("dict[object, object]", value).items()
        return "{" + ", ".join(": ".join(source_of(it, of_instance, depth + 1) for it in pair) for pair in pairs) + "}"
    if kind not in (list, tuple, set):
        return of_instance(value)
    items = [source_of(item, of_instance, depth + 1) for item in cast(List[object], value)]
    if kind is set:
        return "{" + ", ".join(sorted(items)) + "}" if items else "set()"
    return f"[{', '.join(items)}]" if kind is list else f"({', '.join(items)}{',' * (len(items) == 1)})"


def arguments_source(args: list[object], kwargs: dict[str, object], of_instance: Callable[[object], str]) -> str:
    keywords = [f"{key}={source_of(arg, of_instance)}" for key, arg in kwargs.items()]
    return f"({', '.join([*(source_of(arg, of_instance) for arg in args), *keywords])})"
