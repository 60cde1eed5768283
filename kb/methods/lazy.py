"""Names that a family loads on first use, so that it imports without its optional extras."""

from collections.abc import Callable, Mapping
from importlib import import_module

# The extra that installs each optional package.
EXTRAS = {"torch": "deep", "transformers": "bert", "sklearn": "ml", "umap": "ml", "xgboost": "ml"}


def lazy_exports(package: str, modules: Mapping[str, str]) -> Callable[[str], object]:
    """A `__getattr__` for `package`, given the module of each name that is slow or optional.

    It takes over the package's `__all__`, so that `import *` leaves out what is not installed.
    """
    public = vars(import_module(package)).pop("__all__")

    def installed(name: str) -> bool:
        try:
            return name not in modules or load(name) is not None
        except ModuleNotFoundError as error:
            if error.name not in EXTRAS:
                raise
            return False

    def load(name: str) -> object:
        if name == "__all__":
            return list(filter(installed, public))
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        try:
            return getattr(import_module(f"{package}.{modules[name]}"), name)
        except ModuleNotFoundError as error:
            if error.name not in EXTRAS:
                raise
            advice = f'run pip install ".[{EXTRAS[error.name]}]" in your clone of kb'
            raise ModuleNotFoundError(
                f"{name} needs {error.name}: {advice}", name=error.name
            ) from None

    return load
