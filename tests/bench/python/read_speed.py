"""Times reading each scan's points and labels through the package, beside numpy reading the source's own files.

Usage: read_speed.py SEQUENCE PROJECT

SEQUENCE has SemanticKITTI's layout. If a window has PROJECT open, the window is what is measured.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import stipple


def main(sequence: Path, path: Path) -> None:
    with stipple.open(path) as project:

        def through_numpy(number: int) -> object:
            scan = project.scans[number]
            stem = Path(scan.name).stem
            records = np.fromfile(sequence / "velodyne" / f"{stem}.bin", "<f4").reshape(-1, 4)
            labels = np.fromfile(sequence / "labels" / f"{stem}.label", "<u4")
            return records[:, :3] @ scan.pose[:3, :3].T + scan.pose[:3, 3], labels & 0xFFFF, labels >> 16

        def through_stipple(number: int) -> object:
            return project.points(number), project.labels(number)

        def milliseconds(read: Callable[[int], object], number: int) -> float:
            start = time.perf_counter()
            read(number)
            return 1000 * (time.perf_counter() - start)

        scans = range(len(project.scans))
        for number in scans:
            through_numpy(number)
        times = np.array([[milliseconds(read, number) for read in (through_numpy, through_stipple)] for number in scans])
        for name, (baseline, ours) in ("mean", times.mean(axis=0)), ("median", np.median(times, axis=0)):
            print(f"{name}: {ours:.2f} ms a scan, numpy {baseline:.2f} ms, ratio {ours / baseline:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
