"""Runs the programs that the benchmarks measure. The first argument of the script is their folder."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BIN = Path(sys.argv[1])
STIPPLE = BIN / "stipple"
# No schema has this class, so every point that a lasso takes is a change.
LABEL = {"op": "label", "mode": "overwrite", "class": 60000}

Json = dict[str, Any]
# Figures by the titles of their rows.
Column = dict[str, str]


@dataclass
class Run:
    out: str
    seconds: float
    processor_seconds: float
    peak_mb: float


def run(*command: str | Path, lines: list[Json] | None = None) -> Run:
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as out:
        given.writelines(json.dumps(line) + "\n" for line in lines or [])
        given.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=given, stdout=out)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = status
        if status != 0:
            sys.exit(f"failed: {' '.join(map(str, command))}")
        out.seek(0)
        return Run(out.read(), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median_run(*command: str | Path, makes: Path) -> Run:
    """The median of as many as five runs, which stop once they have taken 5 seconds."""
    runs: list[Run] = []
    while len(runs) < 5 and sum(done.seconds for done in runs) < 5:
        if makes.is_dir():
            shutil.rmtree(makes)
        makes.unlink(missing_ok=True)
        os.sync()
        runs.append(run(*command))
    return sorted(runs, key=lambda done: done.seconds)[len(runs) // 2]


def json_lines(result: Run) -> list[Json]:
    return [json.loads(line) for line in result.out.splitlines()]


def info_of(project: Path) -> Json:
    return dict(json.loads(run(STIPPLE, "info", project, "--json").out))


def camera(eye: list[float], target: list[float]) -> Json:
    return {"op": "camera", "eye": eye, "target": target, "up": [0, 0, 1], "size": [1920, 1080], "fov": 45}


def label_everything(project: Path, *then: Json, class_id: int = 60000) -> Run:
    bounds = info_of(project)["bounds"]
    centre = [(low + high) / 2 for low, high in zip(bounds["min"], bounds["max"])]
    reach = 3 * max(high - low for low, high in zip(bounds["min"], bounds["max"]))
    view = camera([centre[0] - reach, centre[1], centre[2] + reach], centre)
    label = LABEL | {"class": class_id, "shape": {"rectangle": [0, 0, 1920, 1080]}}
    return run(STIPPLE, "apply", project, lines=[view, label, *then])


def copy_seconds(files: Path, copy: Path) -> float:
    copy.mkdir()
    start = time.perf_counter()
    for file in sorted(files.rglob("*")):
        if file.is_file():
            with open(copy / file.name, "wb") as out:
                out.write(file.read_bytes())
                out.flush()
                os.fsync(out.fileno())
    return time.perf_counter() - start
