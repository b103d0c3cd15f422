"""For the behaviour check: answers the requests of `src/verify/behaviour/records.ts`, which come on descriptor 3."""

from __future__ import annotations

import builtins
import functools
import importlib
import inspect
import json
import os
import sys
import time
from contextlib import suppress
from itertools import islice
from typing import AsyncIterator, Awaitable, Iterator, TextIO

from ..time_limit import Hang, cpu_limit
from .results import MAX_LENGTH, describe

SECONDS_PER_CALL = 0.2
MAX_HANGS = 3
MAX_YIELDED = 100

# The outcomes of the conditions that the current call has met.
path: set[int] = set()


def took(condition: int, value: object) -> bool:
    holds = bool(value)
    path.add(2 * condition + holds)
    return holds


def module_of(file: str) -> str:
    if not file.endswith(".py"):
        return file
    whole = os.path.abspath(file)
    roots = [root for root in map(os.path.abspath, sys.path) if whole.startswith(root + os.sep)]
    outside = [root for root in roots if not os.path.exists(os.path.join(root, "__init__.py"))]
    name = os.path.relpath(whole, max(outside or roots, key=len))[: -len(".py")].replace(os.sep, ".")
    return name[: -len(".__init__")] if name.endswith(".__init__") else name


def public_name(file: str, label: str) -> dict[str, str]:
    """Imports it from the outermost package that offers it. Empty if none does."""
    with suppress(BaseException):
        names, (first, *rest) = module_of(file).split("."), label.split(".")
        own = getattr(importlib.import_module(".".join(names)), first)
        functools.reduce(getattr, rest, own)
        packages = (".".join(names[: at + 1]) for at in range(len(names)))
        package = next(name for name in packages if getattr(sys.modules[name], first, None) is own)
        return {"code": label, "setUp": "" if package == "builtins" else f"from {package} import {first}; "}
    return {}


def awaited(work: Awaitable[object]) -> object:
    import asyncio

    async def in_time() -> object:
        done, _ = await asyncio.wait([asyncio.ensure_future(work)], timeout=2 * SECONDS_PER_CALL)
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


def result_of(set_up: str, call: str) -> dict[str, object]:
    """`around` is the code that takes the result out of a coroutine or a generator, with `$` for the call."""
    around = "$"
    names: dict[str, object] = {}
    try:
        with cpu_limit(SECONDS_PER_CALL):
            exec(set_up, names)
            value = eval(call, names)
            if inspect.isawaitable(value):
                around = "(await $)"
                value = awaited(value)
            elif inspect.isasyncgen(value):
                around = "[item async for item in $]"
                value = awaited(collect(value))
            elif isinstance(value, Iterator):
                around = "list($)"
                value = list(islice(value, MAX_YIELDED))
            return {"around": around, "ending": "returns", **describe(value)}
    except Hang:
        return {"around": around, "ending": "hangs", "text": ""}
    except BaseException as error:
        return {"around": around, "ending": "throws", "text": f"{type(error).__name__}: {error}"[:MAX_LENGTH]}


def answer(program: dict[str, str], replies: TextIO) -> bool:
    """Whether the call hung."""
    path.clear()
    result = result_of(program["setUp"], program["call"])
    replies.write(json.dumps({**result, "path": list(path)}) + "\n")
    return result["ending"] == "hangs"


def answer_all(programs: list[dict[str, str]], seconds: float, replies: TextIO) -> None:
    busy_until, until, hangs = time.process_time() + seconds, time.monotonic() + 1 + 4 * seconds, 0
    for program in programs:
        hangs += answer(program, replies)
        if time.process_time() > busy_until or time.monotonic() > until or hangs >= MAX_HANGS:
            return


def answer_apart(programs: list[dict[str, str]], replies: TextIO) -> None:
    """No call sees what another left behind."""
    for program in programs:
        if os.fork() == 0:
            try:
                answer(program, replies)
                replies.flush()
                os._exit(0)
            finally:
                os._exit(1)
        if os.wait()[1] != 0:
            return


def main() -> None:
    requests, replies = map(json.loads, os.fdopen(3, encoding="utf-8")), os.fdopen(4, "w", encoding="utf-8")
    start = next(requests)
    os.chdir(start["root"])
    sys.path[:] = [*map(os.path.abspath, start["paths"]), *sys.path]
    vars(builtins)["darnTook"] = took
    for request in requests:
        if "names" in request:
            replies.writelines(json.dumps(public_name(**name)) + "\n" for name in request["names"])
        elif request["isApart"]:
            answer_apart(request["programs"], replies)
        else:
            answer_all(request["programs"], request["seconds"], replies)
        replies.write("\n")
        replies.flush()
    # The project may have left threads running.
    os._exit(0)
