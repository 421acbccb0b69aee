import contextlib
import operator
import os
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._link import ChildLink, Link, Reply, WindowLink, require_protocol
from ._program import AnyPath, Error, run_command
from ._values import Floats, Ids, Object, Scan, as_ids, as_mask, as_numbers

Mode = Literal["overwrite", "no-overwrite", "update"]


class Project:
    """An open project, from open(), connect() or import_source().

    An array has a row for each record of its scan, in the source's order. A change is on disk when its call returns.
    """

    def __init__(self, folder: str, link: Link) -> None:
        self._link = link
        self._close = weakref.finalize(self, link.close)
        self.path = Path(folder)
        self.in_window = isinstance(link, WindowLink)
        listing = self.apply({"op": "list-scans"})
        require_protocol(listing)
        self.scans = tuple(Scan._of(*scan) for scan in listing["scans"])

    def __enter__(self) -> "Project":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<stipple.Project {self.path}, {len(self.scans)} scans>"

    def close(self) -> None:
        """Leaves the project to others. A window keeps it open."""
        self._close()

    def points(self, scan: SupportsIndex) -> Floats:
        """x, y and z in the world. A record that is no point, such as a beam with no return, has NaN."""
        return self._read("read-points", scan).view("<f8").reshape(-1, 3)

    def labels(self, scan: SupportsIndex) -> tuple[Ids, Ids]:
        """The classes and the instances. Instance 0 is none."""
        classes, instances = self._read("read-labels", scan).view("<u2").reshape(-1, 2).T.copy()
        return classes, instances

    def field(self, name: str, scan: SupportsIndex) -> Floats:
        """Any of fields(), with NaN where a record has no value."""
        return self._read("read-field", scan, name=name).view("<f8")

    def fields(self) -> list[str]:
        """The source's, Stipple's own and those that were written."""
        return list(self.apply({"op": "list-fields"})["fields"])

    def classes(self) -> dict[int, str]:
        """The names by id."""
        return dict(self.apply({"op": "list-classes"})["classes"])

    def unlabelled(self) -> list[int]:
        """The classes that count as no label. A deletion gives the first."""
        return list(self.apply({"op": "list-classes"})["unlabelled"])

    def objects(self) -> list[Object]:
        return [Object._of(listed) for listed in self.apply({"op": "list-objects"})["objects"]]

    def set_labels(
        self,
        scan: SupportsIndex,
        classes: ArrayLike | None = None,
        instances: ArrayLike | None = None,
        where: ArrayLike | None = None,
        *,
        mode: Mode = "overwrite",
    ) -> int:
        """Labels a scan as one undo step, and returns the number of points that changed.

        `where` is a mask of the records to change. With no `instances`, a point keeps its own unless its class
        changes. Points of locked classes, and records that are no points, stay as they are.
        """
        if classes is None and instances is None:
            raise Error("set_labels needs classes, instances or both")
        records = self._records(scan)
        mask = None if where is None else as_mask("where", where, records)
        arrays: dict[str, NDArray[Any]] = {} if mask is None else {"where": mask}
        for name, values in ("classes", classes), ("instances", instances):
            if values is not None:
                arrays[name] = as_ids(name, values, records, mask)
        return int(self._write("write-labels", scan, arrays, mode=mode)["changed"])

    def set_field(self, name: str, scan: SupportsIndex, values: ArrayLike) -> None:
        """Keeps the values in the project, to colour and filter by. It is no undo step."""
        self._write("write-field", scan, {"values": as_numbers("values", values, self._records(scan))}, name=name)

    def remove_field(self, name: str) -> None:
        """Removes a written field from every scan. The proposals are the field "proposal"."""
        self.apply({"op": "remove-field", "name": name})

    def propose(
        self,
        scan: SupportsIndex,
        classes: ArrayLike,
        instances: ArrayLike | None = None,
        confidence: ArrayLike | None = None,
    ) -> None:
        """Offers labels, which the window tints until someone accepts them. An unlabelled class offers none.

        `confidence`, from 0 to 1, becomes the field of that name.
        """
        records = self._records(scan)
        arrays: dict[str, NDArray[Any]] = {"classes": as_ids("classes", classes, records)}
        if instances is not None:
            arrays["instances"] = as_ids("instances", instances, records)
        if confidence is not None:
            arrays["confidence"] = as_numbers("confidence", confidence, records)
        self._write("write-proposal", scan, arrays)

    def accept(self, confidence: float = 0, *, mode: Mode = "no-overwrite") -> int:
        """Makes labels of the proposals that are at least that certain, as one undo step. Returns the number changed."""
        return int(self.apply({"op": "accept", "confidence": confidence, "mode": mode})["changed"])

    def doubts(self, count: int = 10) -> Floats:
        """Where unlabelled points have the least certain proposals, worst first: each a lower and an upper corner."""
        places = self.apply({"op": "doubts", "count": count})["places"]
        return np.array([[place["min"], place["max"]] for place in places], np.float64).reshape(-1, 2, 3)

    def fly_to(self, points: ArrayLike) -> None:
        """Turns the window's view to the box round these points."""
        xyz = np.asarray(points, np.float64).reshape(-1, 3)
        xyz = xyz[np.isfinite(xyz).all(axis=1)]
        if not len(xyz):
            raise Error("there is no point to fly to")
        self.apply({"op": "fly-to", "min": xyz.min(axis=0), "max": xyz.max(axis=0)})

    def apply(self, operation: Mapping[str, object]) -> Reply:
        """Runs an operation of the edit language, and returns its reply. It may hold numpy's arrays and numbers."""
        return self._link.ask(operation)[0]

    def export(self, out: AnyPath, **flags: object) -> list[str]:
        """As `stipple export`, with its flags as keywords, such as format="las". Returns its notes."""
        return run_command("export", [self.path, out], flags)

    def _records(self, scan: SupportsIndex) -> int:
        number = operator.index(scan)
        if not 0 <= number < len(self.scans):
            raise Error(f"{self.path}: there is no scan {number}; the scans are 0 to {len(self.scans) - 1}")
        return self.scans[number].records

    def _read(self, name: str, scan: SupportsIndex, /, **fields: object) -> NDArray[np.uint8]:
        self._records(scan)
        return self._link.ask({"op": name, "scan": operator.index(scan), **fields})[1]

    def _write(self, name: str, scan: SupportsIndex, arrays: Mapping[str, NDArray[Any]], /, **fields: object) -> Reply:
        return self._link.ask({"op": name, "scan": operator.index(scan), **fields}, arrays)[0]


def _window_or_child(folder: str) -> Link:
    child = ChildLink(folder, read_only=False)
    if child.window_address:
        with contextlib.suppress(OSError):
            window = WindowLink(child.window_address)
            child.close()
            return window
    return child


def open(project: AnyPath, *, read_only: bool = False) -> Project:
    """Opens a project. If a window of yours has it open, the calls go to that window.

    Opened read-only, its labels stay as they were at that moment, and any number of processes may read at once.
    """
    folder = os.path.abspath(project)
    return Project(folder, ChildLink(folder, read_only=True) if read_only else _window_or_child(folder))


def connect(project: AnyPath) -> Project:
    """As open(), but it fails unless a window has the project open."""
    folder = os.path.abspath(project)
    link = _window_or_child(folder)
    if not isinstance(link, WindowLink):
        link.close()
        raise Error(f"{folder}: no window of yours has this project open for writing")
    return Project(folder, link)


def import_source(source: AnyPath, project: AnyPath, **flags: object) -> Project:
    """As `stipple import`, with its flags as keywords, such as poses="auto". Returns the project, open."""
    run_command("import", [source, project], flags)
    return open(project)
