"""R's functions in Python: R's names in snake case, R's defaults, R's numbers.

The public names are listed in `__init__.pyi` and load on first use.
"""

from typing import Any

import lazy_loader

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name in __all__ or name.startswith("_"):
        return _load(name)
    from rparity.r.missing_names import missing_name

    raise missing_name(name, __all__)
