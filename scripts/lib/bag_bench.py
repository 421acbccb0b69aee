"""Writes a KITTI-style sequence as bags, and measures their import and --estimate-poses beside the files' import.

Usage: bag_bench.py STIPPLE SEQUENCE
"""

import ctypes
import os
import sqlite3
import struct
import subprocess
import sys
import tempfile
import time
from array import array
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path

STIPPLE, SEQUENCE = sys.argv[1], Path(sys.argv[2])
TOPICS = [("/points", "sensor_msgs/PointCloud2"), ("/tf", "tf2_msgs/TFMessage")]
FIELDS = ["x", "y", "z", "intensity", "time"]


def sized(data: bytes) -> bytes:
    return struct.pack("<I", len(data)) + data


class Message:
    def __init__(self, cdr: bool) -> None:
        self.cdr = cdr
        self.data = bytearray(b"\0\1\0\0" if cdr else b"")

    def put(self, code: str, *values: float) -> "Message":
        self.data += bytes((4 - len(self.data)) % struct.calcsize(code) if self.cdr else 0)
        self.data += struct.pack(f"<{len(values)}{code}", *values)
        return self

    def blob(self, data: bytes) -> "Message":
        self.put("I", len(data)).data += data
        return self

    def text(self, text: str) -> "Message":
        return self.blob(text.encode() + bytes(self.cdr))

    def header(self, scan: int, frame: str) -> "Message":
        return self.put("I", *([] if self.cdr else [scan]), 1000 + scan // 10, scan % 10 * 10**8).text(frame)


@lru_cache(maxsize=16)
def timed_points(file: Path) -> bytes:
    """With a time for each point, so that the import also deskews."""
    given = array("f", file.read_bytes())
    count = len(given) // 4
    points = array("f", bytes(20 * count))
    for field in range(4):
        points[field::5] = given[field::4]
    points[4::5] = array("f", (0.1 * index / count for index in range(count)))
    return points.tobytes()


def messages(cdr: bool) -> Iterator[list[bytes]]:
    """For each scan, a message of each topic. The sensor drives straight on."""
    for scan, file in enumerate(sorted((SEQUENCE / "velodyne").iterdir())):
        points = timed_points(file.resolve())
        cloud = Message(cdr).header(scan, "lidar").put("I", 1, len(points) // 20, len(FIELDS))
        for place, name in enumerate(FIELDS):
            cloud.text(name).put("I", 4 * place).put("B", 7).put("I", 1)
        cloud.put("B", 0).put("I", 20, len(points)).blob(points).put("B", 1)
        pose = Message(cdr).put("I", 1).header(scan, "odom").text("lidar").put("d", 0.75 * scan, 0, 0, 0, 0, 0, 1)
        yield [bytes(cloud.data), bytes(pose.data)]


def pack(compression: str, data: bytes) -> bytes:
    if compression == "none":
        return data
    out = ctypes.create_string_buffer(2 * len(data))
    library = ctypes.CDLL(f"lib{compression}.so.1")
    compress = library.ZSTD_compress if compression == "zstd" else library.LZ4F_compressFrame
    return ctypes.string_at(out, compress(out, ctypes.c_size_t(len(out)), data, ctypes.c_size_t(len(data)), None))


def write_ros1(compression: str, file: Path) -> None:
    def record(operation: int, data: bytes, **fields: bytes) -> bytes:
        fields["op"] = bytes([operation])
        return sized(b"".join(sized(f"{name}=".encode() + value) for name, value in fields.items())) + sized(data)

    def start(index: int) -> bytes:
        return b"#ROSBAG V2.0\n" + record(3, b"", index_pos=struct.pack("<Q", index))

    with file.open("wb") as out:
        out.write(start(0))
        for bodies in messages(False):
            chunk = b"".join(record(2, body, conn=struct.pack("<I", i), time=bytes(8)) for i, body in enumerate(bodies))
            out.write(record(5, pack(compression, chunk), compression=compression.encode(), size=struct.pack("<I", len(chunk))))
        index = out.tell()
        for i, (topic, kind) in enumerate(TOPICS):
            out.write(record(7, sized(f"type={kind}".encode()), conn=struct.pack("<I", i), topic=topic.encode()))
        out.seek(0)
        out.write(start(index))


def write_mcap(compression: str, file: Path) -> None:
    def record(opcode: int, content: bytes) -> bytes:
        return struct.pack("<BQ", opcode, len(content)) + content

    magic = b"\x89MCAP0\r\n"
    with file.open("wb") as out:
        out.write(magic + record(1, sized(b"ros2") + sized(b"")))
        for i, (topic, kind) in enumerate(TOPICS, 1):
            out.write(record(3, struct.pack("<H", i) + sized(kind.encode()) + sized(b"ros2msg") + sized(b"")))
            out.write(record(4, struct.pack("<HH", i, i) + sized(topic.encode()) + sized(b"cdr") + sized(b"")))
        for bodies in messages(True):
            chunk = b"".join(record(5, struct.pack("<H20x", i) + body) for i, body in enumerate(bodies, 1))
            data = pack(compression, chunk)
            lengths = struct.pack("<16xQ4x", len(chunk)) + sized(compression.encode()) + struct.pack("<Q", len(data))
            out.write(record(6, lengths + data))
        out.write(record(15, bytes(4)) + record(2, bytes(20)) + magic)


def write_sqlite(compression: str, file: Path) -> None:
    with sqlite3.connect(file) as database:
        database.execute("CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format)")
        database.execute("CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data)")
        database.executemany("INSERT INTO topics VALUES(?, ?, ?, 'cdr')", [(i, *topic) for i, topic in enumerate(TOPICS)])
        for bodies in messages(True):
            database.executemany("INSERT INTO messages VALUES(NULL, ?, 0, ?)", enumerate(pack(compression, body) for body in bodies))


def measure(*arguments: str | Path) -> tuple[float, float, float]:
    """The quickest of three imports: seconds, processor seconds and peak MB."""
    runs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            command = [STIPPLE, "import", arguments[0], Path(folder) / "project", *arguments[1:]]
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            if process.returncode != 0:
                sys.exit(f"failed: {' '.join(map(str, command))}")
            runs.append((time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(runs)


def main() -> None:
    files = measure(SEQUENCE)

    def report(name: str, run: tuple[float, float, float]) -> None:
        print(f"| {name} | {run[0]:.2f}, {run[0] / files[0]:.2f}x | {run[1]:.2f}, {run[1] / files[1]:.2f}x | {run[2]:.0f} |", flush=True)

    print("| Import | Seconds | Processor seconds | Peak MB |\n|---|---|---|---|")
    report("Files", files)
    report("Files, `--estimate-poses`", measure(SEQUENCE, "--estimate-poses"))
    writers: list[tuple[str, str, Callable[[Path], None]]] = [
        ("ROS 1", "a.bag", partial(write_ros1, "none")),
        ("ROS 1, lz4", "a.bag", partial(write_ros1, "lz4")),
        ("rosbag2, SQLite", "a.db3", partial(write_sqlite, "none")),
        ("rosbag2, SQLite, zstd for each message", "a.db3", partial(write_sqlite, "zstd")),
        ("MCAP, zstd", "a.mcap", partial(write_mcap, "zstd")),
    ]
    for name, file, write in writers:
        with tempfile.TemporaryDirectory() as folder:
            write(Path(folder) / file)
            report(name, measure(Path(folder) / file))


if __name__ == "__main__":
    main()
