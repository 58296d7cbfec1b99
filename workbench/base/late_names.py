"""Names that a package imports only when they are first asked for."""

import sys
from pkgutil import resolve_name
from types import ModuleType
from typing import Any


def import_on_use(package: str, **files: str) -> None:
    """Give a package each name, from the file of that package that is given for it.

    The estimators need scikit-learn, which is slow to import, and the solvers beside them don't.
    A module's own `__getattr__` won't do, since that serves its old names.
    """

    class Package(ModuleType):
        def __getattr__(self, name: str) -> Any:
            if name not in files:
                raise AttributeError(f"module {package!r} has no attribute {name!r}")
            return resolve_name(f"{package}.{files[name]}:{name}")

        def __dir__(self) -> list[str]:
            return [*super().__dir__(), *files]

    sys.modules[package].__class__ = Package
