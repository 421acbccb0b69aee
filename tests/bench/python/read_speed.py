"""Times reading each scan's points and labels through the package, beside numpy reading the source's own files.

Usage: read_speed.py SEQUENCE PROJECT [WINDOW_PID]

SEQUENCE has SemanticKITTI's layout. Times are processor time, of this process and of the one that serves it: its own
child, or the window that has PROJECT open.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import stipple


def processor_seconds(server: str) -> float:
    threads = Path("/proc", server).glob("task/*/schedstat")
    return time.process_time() + sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def main(sequence: Path, path: Path) -> None:
    with stipple.open(path) as project:
        server = sys.argv[3] if project.in_window else Path("/proc/thread-self/children").read_text().strip()

        def through_numpy(number: int) -> object:
            scan = project.scans[number]
            stem = Path(scan.name).stem
            records = np.fromfile(sequence / "velodyne" / f"{stem}.bin", "<f4").reshape(-1, 4)
            labels = np.fromfile(sequence / "labels" / f"{stem}.label", "<u4")
            return (scan.pose[:3, :3] @ records[:, :3].T.astype(np.float64) + scan.pose[:3, 3:]).T, labels & 0xFFFF, labels >> 16

        def through_stipple(number: int) -> object:
            return project.points(number), project.labels(number)

        def milliseconds(read: Callable[[int], object], passes: int) -> float:
            numbers = list(range(len(project.scans))) * passes
            start = processor_seconds(server)
            for number in numbers:
                read(number)
            return 1000 * (processor_seconds(server) - start) / len(numbers)

        milliseconds(through_numpy, 1)
        for name, passes in ("first pass", 1), ("later passes", 10):
            baseline, ours = milliseconds(through_numpy, passes), milliseconds(through_stipple, passes)
            print(f"{name}: {ours:.1f} ms a scan, numpy {baseline:.1f} ms, ratio {ours / baseline:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
