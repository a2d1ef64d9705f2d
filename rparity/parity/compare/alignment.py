"""Lining up any two values, whatever their forms."""

from collections.abc import Iterator
from dataclasses import replace

from rparity.parity.compare.arrays import align_arrays
from rparity.parity.compare.frames import align_frames
from rparity.parity.compare.names import match_names
from rparity.parity.compare.pieces import ONLY_IN_PYTHON, ONLY_IN_R, Gap, Mismatch, Piece, Place
from rparity.parity.compare.reshaping import as_array, as_frame, as_groups, as_items, describe
from rparity.parity.content import Array, Content, Frame, Items, Model, Uncaptured, is_na
from rparity.results.parity import Cell

REGRESSIONS = {"lm", "glm"}
NOT_IN_A_MODEL = "The p-values, intervals and AIC of a model are compared only where the scripts assign them."


def align(r: Content, python: Content, place: Place) -> Iterator[Piece]:
    if isinstance(r, Uncaptured):
        yield Gap(place.path, "r", r.reason)
    elif isinstance(python, Uncaptured):
        yield Gap(place.path, "python", python.reason)
    elif isinstance(r, Model) or isinstance(python, Model):
        yield from _align_models(r, python, place)
    elif _is_empty(r) and (_is_empty(python) or (type(r) is Items and _is_none(python))):
        return
    elif isinstance(r, Frame):
        yield from _align_with_frame(r, python, place)
    elif isinstance(r, Array):
        yield from _align_with_array(r, python, place)
    elif isinstance(python, Items):
        yield from _align_lists(r, python, place)
    elif (array := as_array(r)) and len(array.shape) == len(python.shape):
        yield from align_arrays(array, python, place)
    elif (items := as_items(python)) and (python.names[0] or not any(name for name, _ in r.items)):
        yield from _align_lists(r, items, place)
    else:
        yield _unlike(r, python, place)


def _is_empty(content: Array | Items) -> bool:
    return not (content.items if isinstance(content, Items) else len(content.column))


def _is_none(content: Array | Items) -> bool:
    return isinstance(content, Array) and content.shape == (1,) and bool(is_na(content.column.cells)[0])


def _align_with_frame(r: Frame, python: Array | Items, place: Place) -> Iterator[Piece]:
    if frame := python if isinstance(python, Frame) else as_frame(python, r):
        yield from align_frames(r, frame, place)
    elif isinstance(python, Array) and python.names[0] and (groups := as_groups(r)):
        yield from align_arrays(groups, python, place)
    else:
        yield _different_forms(r, python, place)


def _align_with_array(r: Array, python: Array | Items, place: Place) -> Iterator[Piece]:
    if isinstance(python, Frame) and len(r.shape) == 1 and r.names[0] and (groups := as_groups(python)):
        yield from align_arrays(r, groups, place)
    elif array := python if isinstance(python, Array) else as_array(python):
        yield from align_arrays(r, array, place)
    elif isinstance(python, Frame) and (frame := as_frame(r, python)):
        yield from align_frames(frame, python, place)
    elif isinstance(python, Items) and r.names[0] and (items := as_items(r)):
        yield from _align_lists(items, python, place)
    else:
        yield _different_forms(r, python, place)


def _align_lists(r: Items, python: Items, place: Place) -> Iterator[Piece]:
    r_names, python_names = [name for name, _ in r.items], [name for name, _ in python.items]
    matches = match_names(r_names, python_names, renames=place.renames)
    if not matches and not (any(r_names) and any(python_names)):
        if len(r_names) != len(python_names):
            cell = Cell(path=f"length({place.path})", r=str(len(r_names)), python=str(len(python_names)))
            yield Mismatch(place, f"R has {cell.r} items and the port {cell.python}", cell, r, python)
            return
        matches = {k: k for k in range(len(r_names))}
    for k, (name, item) in enumerate(r.items):
        if k in matches:
            yield from align(item, python.items[matches[k]][1], place.item(name, k))
        else:
            yield Gap(place.item(name, k).path, "r", ONLY_IN_R)
    taken = set(matches.values())
    for k, name in enumerate(python_names):
        if k not in taken:
            yield Gap(place.item(name, k).path, "python", ONLY_IN_PYTHON)


def _align_models(r: Array | Items, python: Array | Items, place: Place) -> Iterator[Piece]:
    if isinstance(r, Model) and isinstance(python, Model):
        if r.kind != python.kind and {r.kind, python.kind} != REGRESSIONS:
            yield _different_forms(r, python, place)
            return
        for name, part in r.items:
            inner = replace(place.item(name), models=(r, python))
            partner = python.get(name)
            yield from [Gap(inner.path, "r", ONLY_IN_R)] if partner is None else align(part, partner, inner)
        if r.kind in REGRESSIONS:
            yield Gap(f"summary({place.path})", "r", NOT_IN_A_MODEL)
    elif isinstance(r, Model) and isinstance(python, Array) and (kept := _part_like(r, python)):
        yield from _align_lists(Items(r.items), Items(((kept, python),)), place)
    elif isinstance(python, Model) and isinstance(r, Array) and (kept := _part_like(python, r)):
        yield from align(r, dict(python.items)[kept], place)
    else:
        yield _unlike(r, python, place)


def _part_like(model: Model, array: Array) -> str | None:
    """A port may keep only a curve's area, or a fit's coefficients, under the object's name."""
    name = "auc" if model.kind == "roc" else "coefficients"
    part = model.get(name)
    return name if isinstance(part, Array) and part.shape == array.shape and not array.column.is_text else None


def _different_forms(r: Content, python: Content, place: Place) -> Mismatch:
    cell = Cell(path=f"class({place.path})", r=describe(r), python=describe(python))
    return Mismatch(place, f"R has a {cell.r} and the port a {cell.python}", cell, r, python)


def _unlike(r: Content, python: Content, place: Place) -> Gap:
    return Gap(place.path, "r", f"R's {describe(r)} and the port's {describe(python)} have no part in common.")
