"""The table of R's classes that become fitted models."""

from collections.abc import Callable
from typing import Any

from rparity.errors import NotPortedError
from rparity.r.saved.format.file import SavedFile
from rparity.r.saved.format.nodes import Node


def restorer(saved: SavedFile) -> Callable[[Node], Any]:
    def restore(node: Node) -> Any:
        raise NotPortedError(f"R's class {node.classes[0]!r} is not ported.")

    return restore
