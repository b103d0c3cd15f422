"""The entry point: Python imports this as it starts, because darn puts its folder first on PYTHONPATH."""

import os
import sys

# Once the package is loaded, its modules are found without this folder on the path.
import darn_probe  # noqa: F401

# Importing `typing` for this would slow the start of every process.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType

HERE = os.path.dirname(os.path.abspath(__file__))
HOOKS = {"_pytest.config": "pytest_hooks", "unittest.runner": "unittest_hooks"}


class RunnerFinder:
    """Finds nothing itself: it has the usual finders load a runner's module, then hands that module to its hooks."""

    def __init__(self) -> None:
        self.waiting = dict(HOOKS)

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        hooks = self.waiting.pop(name, None)
        if hooks is None:
            return None
        from importlib.util import find_spec

        spec = find_spec(name)
        if spec is None or spec.loader is None:
            return spec
        loader = spec.loader
        execute = loader.exec_module

        def execute_and_attach(module: "ModuleType") -> None:
            del loader.exec_module
            execute(module)
            __import__(f"darn_probe.runners.{hooks}", fromlist=["attach"]).attach(module)

        loader.exec_module = execute_and_attach  # type: ignore[method-assign]
        return spec


def run_shadowed_sitecustomize() -> None:
    this = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize  # noqa: F401
    except ImportError as error:
        sys.modules["sitecustomize"] = this
        if error.name != "sitecustomize":
            raise


sys.path[:] = [folder for folder in sys.path if folder != HERE]
try:
    if "DARN_TEST_EVENTS" in os.environ or "DARN_WATCH_FOLDER" in os.environ:
        sys.meta_path.insert(0, RunnerFinder())
    if "DARN_WATCH_FOLDER" in os.environ:
        __import__("darn_probe.watch").watch.start()
finally:
    run_shadowed_sitecustomize()
