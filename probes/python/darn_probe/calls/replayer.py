"""For the behaviour check: makes the calls of a plan (`src/verify/behaviour/records.ts`), and logs what each gives."""

from __future__ import annotations

import functools
import importlib
import inspect
import json
import os
import sys
import time
from itertools import islice
from typing import AsyncIterator, Awaitable, Callable, Iterator, TextIO, cast

from ..time_limit import Hang, cpu_limit
from .mutator import Hints, Seed, Variant, small_changes
from .recipe import Recipe, WrittenStep, arguments_source, read, rebuilt_step
from .results import describe, text_of

SECONDS_PER_CALL = 0.3
MAX_HANGS = 3
MAX_YIELDED = 100


def module_of(file: str) -> str:
    if not file.endswith(".py"):
        return file
    path = os.path.abspath(file)
    roots = [root for root in map(os.path.abspath, sys.path) if path.startswith(root + os.sep)]
    outside = [root for root in roots if not os.path.exists(os.path.join(root, "__init__.py"))]
    name = os.path.relpath(path, max(outside or roots, key=len))[: -len(".py")].replace(os.sep, ".")
    return name[: -len(".__init__")] if name.endswith(".__init__") else name


@functools.lru_cache(maxsize=None)
def find(file: str, label: str) -> tuple[str, object]:
    """The outermost package that offers `label`, and what that names."""
    names, (first, *rest) = module_of(file).split("."), label.split(".")
    own = getattr(importlib.import_module(".".join(names)), first)
    packages = (".".join(names[: at + 1]) for at in range(len(names)))
    package = next(name for name in packages if getattr(sys.modules[name], first, None) is own)
    return package, functools.reduce(getattr, rest, own)


def code_of(recipe: Recipe, imports: set[str]) -> tuple[str, str]:
    """The statements that come first, and the last call."""
    calls = []
    for at, step in enumerate(recipe.steps):
        args = arguments_source(step.args, step.kwargs, lambda inner: code_of(cast(Recipe, inner), imports)[1])
        if at == 0:
            imports.add(f"from {find(step.file, step.label)[0]} import {step.label.split('.')[0]}; ")
        name = step.label if at == 0 else f".{step.label.split('.')[-1]}".replace(".__call__", "")
        calls.append(f"{name}({args})" if step.is_called else name)
    if len(calls) < 3:
        return "", "".join(calls)
    return f"it = {calls[0]}; " + "".join(f"it{call}; " for call in calls[1:-1]), f"it{calls[-1]}"


def follow(recipe: Recipe) -> tuple[object, object]:
    """The last result, and the object or the arguments that it may have changed."""
    owner: object = None
    value: object = None
    subject: object = None
    for at, written in enumerate(recipe.steps):
        step = rebuilt_step(written, lambda inner: follow(inner)[0])
        body = getattr(owner, step.label.split(".")[-1]) if at else find(step.file, step.label)[1]
        value = cast("Callable[..., object]", body)(*step.args, **step.kwargs) if step.is_called else body
        subject = owner if at else step.args
        owner = owner if at else value
    return value, subject


def awaited(work: Awaitable[object]) -> object:
    import asyncio

    async def in_time() -> object:
        done, _ = await asyncio.wait([asyncio.ensure_future(work)], timeout=SECONDS_PER_CALL)
        if not done:
            raise Hang()
        return done.pop().result()

    return asyncio.run(in_time())


async def collect(source: AsyncIterator[object]) -> list[object]:
    items = []
    async for item in source:
        items.append(item)
        if len(items) >= MAX_YIELDED:
            break
    return items


def result_of(recipe: Recipe) -> dict[str, object]:
    """`around` is the code that takes the result out of a coroutine or a generator, with `$` for the call."""
    around = "$"
    try:
        with cpu_limit(SECONDS_PER_CALL):
            value, subject = follow(recipe)
            if inspect.isawaitable(value):
                around = "(await $)"
                value = awaited(value)
            elif inspect.isasyncgen(value):
                around = "[item async for item in $]"
                value = awaited(collect(value))
            elif isinstance(value, Iterator):
                around = "list($)"
                value = list(islice(value, MAX_YIELDED))
            # A function that returns nothing speaks through its object or its arguments.
            is_changed = value is None and (len(recipe.steps) > 1 or subject != recipe.steps[0].args)
            result = {"text": f"None, leaving {text_of(subject)}"} if is_changed else describe(value)
            return {"around": around, "ending": "returns", **result}
    except Hang:
        return {"around": around, "ending": "hangs", "text": ""}
    except BaseException as error:
        return {"around": around, "ending": "throws", "text": f"{type(error).__name__}: {error}"}


def read_seed(steps: list[WrittenStep], weight: int, is_failing: bool) -> Seed | None:
    try:
        recipe = read(steps)
        code_of(recipe, set())
        return Seed(recipe, weight, is_failing)
    except BaseException:
        return None


def line_of(variant: Variant, last: Variant | None = None) -> tuple[str, bool]:
    """Makes the call, and then `last`. Gives the final one's line of the log, and whether it hung."""
    imports: set[str] = set()
    set_up, call = code_of(variant.recipe, imports)
    result = result_of(variant.recipe)
    if last:
        threw = result["ending"] == "throws"
        first = f"\ntry: {set_up}{call}\nexcept Exception: pass\n\n" if threw else f"{set_up}{call}; "
        set_up, call = code_of(last.recipe, imports)
        set_up, result = first + set_up, result_of(last.recipe)
    record = {"id": variant.id, "seed": variant.seed, "changes": variant.changes, "call": call, **result}
    return json.dumps({**record, "setUp": "".join(sorted(imports)) + set_up}) + "\n", result["ending"] == "hangs"


def replay_all(variants: Iterator[Variant], seconds: float, log: TextIO) -> None:
    deadline, hangs = time.process_time() + seconds, 0
    for variant in variants:
        line, has_hung = line_of(variant)
        log.write(line)
        hangs += has_hung
        if time.process_time() > deadline or hangs >= MAX_HANGS:
            return


def replay_apart(variants: Iterator[Variant], last: Variant | None, log: TextIO) -> None:
    """Each must show on its own what it showed after thousands of others."""
    for variant in variants:
        if os.fork() == 0:
            try:
                log.write(line_of(variant, last)[0])
                log.flush()
            finally:
                os._exit(0)
        os.wait()


def main() -> None:
    plan_file, log_file = sys.argv[1:]
    del sys.argv[1:]
    with open(plan_file, encoding="utf-8") as file:
        plan = json.load(file)
    os.chdir(plan["root"])
    sys.path[:] = [*map(os.path.abspath, plan["paths"]), *sys.path]
    seeds = [read_seed(seed["steps"], seed["weight"], seed["isFailing"]) for seed in plan["seeds"]]
    only = None if plan["only"] is None else set(plan["only"])
    derive = functools.partial(small_changes, seeds, Hints(**plan["hints"]), plan["count"])
    variants = derive(only)
    with open(log_file, "w", encoding="utf-8") as log:
        if only is None:
            replay_all(variants, plan["seconds"], log)
        else:
            replay_apart(variants, next(derive({plan["last"]})) if "last" in plan else None, log)
    # The project may have left threads running.
    os._exit(0)
