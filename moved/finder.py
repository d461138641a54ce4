"""Answers for the table's old paths. Nothing is imported from a new path until it is asked for."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from moved.table import MOVED

FORMER_MODULES = {old.partition(":")[0] for old in MOVED}
FORMER_PACKAGES = {module.rpartition(".")[0] for module in FORMER_MODULES}


def follow(module: str, name: str) -> Any:
    if new := MOVED.get(f"{module}:{name}"):
        return resolve_name(new)
    if module in MOVED and not name.startswith("__"):
        return getattr(import_module(MOVED[module]), name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


def _forward(module: ModuleType) -> None:
    vars(module)["__getattr__"] = partial(follow, module.__name__)


class _Gone(Loader):
    def exec_module(self, module: ModuleType) -> None:
        _forward(module)


class _StillThere(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _forward(module)


class FormerNames(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in FORMER_MODULES and name not in FORMER_PACKAGES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return ModuleSpec(name, _Gone(), is_package=name in FORMER_PACKAGES)
        if name in FORMER_MODULES:
            spec.loader = _StillThere(name, spec.origin)
        return spec
