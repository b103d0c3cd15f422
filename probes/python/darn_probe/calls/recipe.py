"""A call as a recipe: steps that another process can take, on other code, and that a person can paste."""

from __future__ import annotations

from typing import Callable, Dict, List, NamedTuple, Optional, cast

from .recorder import MAX_DEPTH

# A step as it is logged, with its arguments as source text.
WrittenStep = Dict[str, Optional[str]]


class Step(NamedTuple):
    """The first step calls `label` in a module or file. Each later one calls a method of what the first gave."""

    file: str
    label: str
    args: list[object]
    kwargs: dict[str, object]
    # False for a class, a function or a member of an enumeration that is passed as it is.
    is_called: bool = True


class Recipe:
    def __init__(self, steps: list[Step]) -> None:
        self.steps = steps

    def copy(self) -> Recipe:
        return Recipe([rebuilt_step(step, Recipe.copy) for step in self.steps])


def read(steps: list[WrittenStep]) -> Recipe:
    def read_step(step: WrittenStep) -> Step:
        names = {"made": read, "given": lambda *args, **kwargs: (list(args), kwargs), "float": float, "set": set}
        args, kwargs = eval(f"given({step['args'] or ''})", {"__builtins__": {}, **names})
        return Step(str(step["file"]), str(step["label"]), args, kwargs, step["args"] is not None)

    return Recipe([read_step(step) for step in steps])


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
    named = [f"{key}={source_of(arg, of_instance)}" for key, arg in kwargs.items()]
    return ", ".join([*(source_of(arg, of_instance) for arg in args), *named])


def rebuilt(value: object, of_recipe: Callable[[Recipe], object] = Recipe.copy) -> object:
    """A copy of a value, with each recipe in it put through `of_recipe`."""
    if isinstance(value, Recipe):
        return of_recipe(value)
    if isinstance(value, dict):
        return {rebuilt(key, of_recipe): rebuilt(item, of_recipe) for key, item in value.items()}
    if isinstance(value, (list, tuple, set)):
        return type(value)(rebuilt(item, of_recipe) for item in value)
    return value


def rebuilt_step(step: Step, of_recipe: Callable[[Recipe], object]) -> Step:
    kwargs = {key: rebuilt(arg, of_recipe) for key, arg in step.kwargs.items()}
    return step._replace(args=[rebuilt(arg, of_recipe) for arg in step.args], kwargs=kwargs)
