"""Puts a changed function body into the running program, so that nothing has to be imported or collected again."""

from __future__ import annotations
import __future__

import ast
import gc
import linecache
from contextlib import contextmanager
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Iterator, NamedTuple

if TYPE_CHECKING:
    from .messages import File


class Unit(NamedTuple):
    """A function or a method. Lines count from 0, and `end` is past the last."""

    name: str
    owner: str | None
    start: int
    body: int
    end: int
    indent: int


class Swapper:
    def __init__(self, loaded: dict[str, File], originals: dict[str, File], run_on_import: set[CodeType]) -> None:
        self.originals = originals
        self.loaded = {**originals, **loaded}
        self.run_on_import = run_on_import
        self.units: dict[str, list[Unit]] = {}
        self.functions: list[FunctionType] | None = None

    @contextmanager
    def swapped(self, files: dict[str, File]) -> Iterator[bool]:
        """Gives False where the program differs from the loaded one by more than the body of a function."""
        wanted = {**self.originals, **files}
        plans = [self.plan(path, file) for path, file in wanted.items() if file != self.loaded.get(path)]
        swaps = [swap for plan in plans for swap in plan] if all(plans) else []
        for function, _, code in swaps:
            function.__code__ = code
        # An error quotes its source, which is no longer what is on disk.
        for path, file in files.items():
            linecache.cache[path] = (0, None, file["text"].split("\n"), path)
        yield all(plans)
        linecache.clearcache()
        for function, code, _ in swaps:
            function.__code__ = code

    def plan(self, path: str, file: File) -> list[tuple[FunctionType, CodeType, CodeType]]:
        if path not in self.loaded or file["encoding"] != "utf8":
            return []
        old, new = self.loaded[path]["text"].split("\n"), file["text"].split("\n")
        head = shared_length(old, new)
        tail = shared_length(old[head:][::-1], new[head:][::-1])
        unit = next((unit for unit in self.units_of(path) if unit.body <= head and len(old) - tail <= unit.end), None)
        if not unit or any(line[: unit.indent + 1].strip() for line in new[head : len(new) - tail]):
            return []
        functions = self.functions_at(path, unit)
        if not functions or functions[0].__code__ in self.run_on_import:
            return []
        before = functions[0].__code__
        after = compile_unit(path, unit, new[unit.start : unit.end + len(new) - len(old)], before.co_flags)
        if not after or after.co_freevars != before.co_freevars:
            return []
        return [(function, before, after) for function in functions]

    def units_of(self, path: str) -> list[Unit]:
        if path not in self.units:
            is_loaded = any(function.__code__.co_filename == path for function in self.all_functions())
            text = self.loaded[path]["text"].lstrip("\ufeff")
            self.units[path] = list(units_in(ast.parse(text), None)) if is_loaded else []
        return self.units[path]

    def functions_at(self, path: str, unit: Unit) -> list[FunctionType]:
        place = (path, unit.name, unit.start + 1)
        return [
            function
            for function in self.all_functions()
            if (function.__code__.co_filename, function.__code__.co_name, function.__code__.co_firstlineno) == place
        ]

    def all_functions(self) -> list[FunctionType]:
        if self.functions is None:
            functions = (value for value in gc.get_objects() if type(value) is FunctionType)
            self.functions = [function for function in functions if function.__code__.co_filename in self.loaded]
        return self.functions


def shared_length(one: list[str], other: list[str]) -> int:
    return next((index for index, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other)))


def units_in(node: ast.AST, owner: str | None) -> Iterator[Unit]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ClassDef):
            yield from units_in(child, child.name)
        elif isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)) and child.body[0].lineno > child.lineno:
            start = min(part.lineno for part in [child, *child.decorator_list]) - 1
            yield Unit(child.name, owner, start, child.body[0].lineno - 1, child.end_lineno or 0, child.col_offset)


def compile_unit(path: str, unit: Unit, lines: list[str], old_flags: int) -> CodeType | None:
    # The class around a method gives it `super()` and private names; blank lines keep the line numbers.
    text = (f"class {unit.owner}:" if unit.owner else "") + "\n" * unit.start + "\n".join(lines).lstrip("\ufeff")
    try:
        code: CodeType | None = compile(
            text, path, "exec", old_flags & __future__.annotations.compiler_flag, dont_inherit=True
        )
    except (SyntaxError, ValueError):
        return None
    for name in [unit.owner, unit.name] if unit.owner else [unit.name]:
        code = code and next((part for part in code.co_consts if getattr(part, "co_name", None) == name), None)
    return code
