"""What a project gives out, and the checks on the arrays that it takes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._program import Error

Floats = NDArray[np.float64]
Ids = NDArray[np.uint16]


@dataclass(frozen=True, eq=False)
class Scan:
    name: str
    records: int
    pose: Floats
    """4 x 4, from the scan's frame to the world."""
    time: float | None
    """In seconds."""

    @staticmethod
    def _of(name: str, records: int, pose: list[float], time: float | None) -> "Scan":
        return Scan(name, records, np.array(pose + [0, 0, 0, 1], np.float64).reshape(4, 4), time)


@dataclass(frozen=True, eq=False)
class Object:
    """Each array has a row for each of the object's boxes."""

    id: int
    class_id: int
    instance: int
    attributes: dict[str, Any]
    scans: NDArray[np.int64]
    centres: Floats
    sizes: Floats
    """Length, width and height."""
    yaws: Floats
    pitches: Floats
    rolls: Floats

    @staticmethod
    def _of(listed: dict[str, Any]) -> "Object":
        def column(name: str) -> Floats:
            return np.array([box.get(name, 0) for box in listed["boxes"]], np.float64)

        return Object(
            listed["id"],
            listed["class"],
            listed["instance"],
            listed["attributes"],
            column("scan").astype(np.int64),
            column("centre").reshape(-1, 3),
            column("size").reshape(-1, 3),
            column("yaw"),
            column("pitch"),
            column("roll"),
        )


def _per_record(name: str, values: ArrayLike, records: int, kinds: str, wanted: str) -> NDArray[Any]:
    array = np.asarray(values)
    if array.shape not in ((), (records,)):
        raise Error(f"{name} must have a value for each of the scan's {records} records, but has the shape {array.shape}")
    if array.dtype.kind not in kinds:
        raise Error(f"{name} must be {wanted}, not {array.dtype}")
    return np.broadcast_to(array, records)


def as_mask(name: str, values: ArrayLike, records: int) -> NDArray[np.bool_]:
    return np.ascontiguousarray(_per_record(name, values, records, "b", "a mask of booleans"))


def as_numbers(name: str, values: ArrayLike, records: int) -> Floats:
    return np.ascontiguousarray(_per_record(name, values, records, "biuf", "numbers"), "<f8")


def as_ids(name: str, values: ArrayLike, records: int, where: NDArray[np.bool_] | None = None) -> Ids:
    """Values outside `where` may be anything, such as a model's -1."""
    array = _per_record(name, values, records, "biuf", "whole numbers")
    if where is not None:
        array = np.where(where, array, 0)
    with np.errstate(invalid="ignore"):
        ids: Ids = np.ascontiguousarray(array, "<u2")
    wrong = np.flatnonzero(ids != array)
    if len(wrong):
        raise Error(f"{name} must be whole numbers from 0 to 65535, but that of record {wrong[0]} is {array[wrong[0]]}")
    return ids
