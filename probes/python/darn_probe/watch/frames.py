"""Tells the project's frames from the rest, and describes their variables."""

import os
import reprlib
from functools import lru_cache
from types import BuiltinFunctionType, FrameType, FunctionType, ModuleType
from typing import Dict, Iterable, List, Optional, Tuple

ROOT = os.path.join(os.environ["DARN_WATCH_ROOT"], "")
MAX_FRAMES = 8
MAX_VARIABLES = 40
# Far more than is shown, so that darn can mask a secret whole before it cuts the value short.
MAX_VALUE_LENGTH = 2000
DEFINITIONS = (ModuleType, FunctionType, BuiltinFunctionType, type)


class Describer(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = 3
        self.maxlist = self.maxtuple = self.maxset = self.maxdict = 10
        self.maxstring = self.maxother = MAX_VALUE_LENGTH

    def repr_instance(self, value: object, level: int) -> str:
        if type(value).__repr__ is not object.__repr__ or level <= 0:
            return super().repr_instance(value, level)
        fields = list(getattr(value, "__dict__", {}).items())[: self.maxdict]
        shown = ", ".join(f"{name}={self.repr1(field, level - 1)}" for name, field in fields)
        return f"{type(value).__name__}({shown})"


@lru_cache(maxsize=None)
def project_file(filename: str) -> Optional[str]:
    path = os.path.abspath(filename)
    if filename.startswith("<") or "-packages/" in path or not path.startswith(ROOT):
        return None
    return path[len(ROOT) :]


def describe_value(value: object) -> str:
    try:
        return Describer().repr(value)[:MAX_VALUE_LENGTH]
    except Exception:
        return "(cannot be shown)"


def describe_frame(frame: FrameType, line: int) -> Dict[str, object]:
    variables = [
        (name, value)
        for name, value in frame.f_locals.items()
        if name.isidentifier()
        and not name.startswith("__")
        and not issubclass(type(value), DEFINITIONS)
        and type(value).__module__ not in ("typing", "__future__")
    ]
    return {
        "file": project_file(frame.f_code.co_filename),
        "line": line,
        "functionName": None if frame.f_code.co_name == "<module>" else frame.f_code.co_name,
        "variables": [
            {"name": name, "type": type(value).__name__, "value": describe_value(value)}
            for name, value in variables[:MAX_VARIABLES]
        ],
    }


def describe_stack(innermost_first: Iterable[Tuple[FrameType, int]]) -> List[Dict[str, object]]:
    own = [(frame, line) for frame, line in innermost_first if line and project_file(frame.f_code.co_filename)]
    return [describe_frame(frame, line) for frame, line in own[:MAX_FRAMES]]
