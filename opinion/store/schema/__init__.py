"""Every table of the store. Each module declares those of one part of the product."""

from importlib import import_module
from pkgutil import iter_modules

from opinion.store.base import Table


def all_tables() -> list[Table]:
    modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
    tables = (value for module in modules for value in vars(module).values() if isinstance(value, Table))
    return list(dict.fromkeys(tables))
