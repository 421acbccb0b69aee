"""Measures Stipple on drives, beside baselines from the same run, and prints a Markdown table.

Usage, with a display: bench.py BIN_FOLDER [SEQUENCE...]. The baselines run on the first sequence.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from survey import STRIP_POINTS, write_survey

BIN = Path(sys.argv[1])
STIPPLE = BIN / "stipple"
# No schema has this class, so every point that a lasso takes is a change.
LABEL = {"op": "label", "mode": "overwrite", "class": 60000}

Json = dict[str, Any]
Column = dict[str, str]


@dataclass
class Run:
    out: str
    seconds: float
    peak_mb: float


@dataclass
class Baselines:
    """In points a second."""

    octree: float
    flat_loop: float
    mapper: float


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
        return Run(out.read(), seconds, usage.ru_maxrss / 1024)


def json_lines(result: Run) -> list[Json]:
    return [json.loads(line) for line in result.out.splitlines()]


def rate_of(benchmark: str, project: Path) -> float:
    result = run(BIN / "engine_bench", project, f"--benchmark_filter={benchmark}", "--benchmark_format=json")
    return float(json.loads(result.out)["benchmarks"][0]["items_per_second"])


def camera(eye: list[float], target: list[float]) -> Json:
    return {"op": "camera", "eye": eye, "target": target, "up": [0, 0, 1], "size": [1920, 1080], "fov": 45}


def measure_strokes(project: Path, flat_ms: float) -> Column:
    """Each place gets new processes, so the first lasso and the first pick find nothing in memory."""
    times: dict[str, list[float]] = {name: [] for name in ("Lasso, fresh", "Lasso, warm", "Pick, fresh", "Pick, warm")}
    ns_per_point = []
    for place in json_lines(run(BIN / "engine_bench", project, "places")):
        view = camera(place["eye"], place["target"])
        lasso = LABEL | {"shape": {"lasso": place["lasso"]}}
        load = {"op": "select", "shape": lasso["shape"]}
        rewind = {"op": "goto", "edit": 0}
        pick = {"op": "pick", "pixel": [960, 540], "radius": 5}
        edits = json_lines(run(STIPPLE, "apply", project, lines=[view, lasso, rewind, load, lasso, rewind]))
        picks = json_lines(run(STIPPLE, "apply", project, lines=[view, pick, pick]))
        for name, reply in zip(times, (edits[1], edits[4], picks[1], picks[2])):
            times[name].append(reply["ms"])
        ns_per_point.append(1e6 * edits[1]["ms"] / max(edits[1]["changed"], 1))
    column = {f"{name}: median (worst)": f"{median(ms):.3g} ({max(ms):.3g}) ms, {flat_ms / median(ms):,.0f}x" for name, ms in times.items()}
    return column | {"Lasso, fresh, for each point taken": f"{median(ns_per_point):.0f} ns"}


def measure_columns(project: Path, scans: int, drawn: float) -> Column:
    """The ground view comes first, while nothing is built."""
    view = run(BIN / "engine_bench", project, "--benchmark_filter=groundView", "--benchmark_format=json")
    times = json.loads(view.out)["benchmarks"][0]
    hundred = {"op": "window", "scans": [0, min(scans, 100) - 1]}
    ground = {"op": "ground", "mode": "overwrite", "class": LABEL["class"]}
    ground_ms = json_lines(run(STIPPLE, "apply", project, lines=[hundred, ground, {"op": "goto", "edit": 0}]))[1]["ms"]

    # The filter keeps every point, so that both lassos change the same ones.
    keep_all = {"op": "filter", "field": "intensity", "between": [-1e30, 1e30]}
    rewind = {"op": "goto", "edit": 0}
    ratios = []
    for place in json_lines(run(BIN / "engine_bench", project, "places"))[:5]:
        twice = [LABEL | {"shape": {"lasso": place["lasso"]}}, rewind] * 2
        load = {"op": "select", "shape": {"lasso": place["lasso"]}}
        lines = [camera(place["eye"], place["target"]), load, *twice, keep_all, load, *twice]
        replies = json_lines(run(STIPPLE, "apply", project, lines=lines))
        ratios.append(replies[4]["ms"] / replies[10]["ms"])
    coloured, filtered = (rate_of(name, project) / drawn for name in ("colouredByColumn", "filteredByColumn"))
    return {
        "With a built column, as shares of the rate without: colouring, filtering, lasso": f"{coloured:.2f}, {filtered:.2f}, {median(ratios):.2f}",
        "Ground view: first part, whole; `ground` on 100 scans": (
            f"{times['first_ms'] / 1000:.1f} s, {times['whole_ms'] / 1000:.1f} s, in {view.peak_mb:.0f} MB; {ground_ms / 1000:.1f} s"
        ),
    }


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


def measure_export(project: Path, scratch: Path) -> tuple[Column, float]:
    exports, copies = [], []
    for _ in range(5):
        exports.append(run(STIPPLE, "export", project, scratch / "out"))
        copies.append(copy_seconds(scratch / "out", scratch / "copy"))
        shutil.rmtree(scratch / "out")
        shutil.rmtree(scratch / "copy")
        os.sync()
    seconds = median(export.seconds for export in exports)
    return {"Export": f"{seconds:.2f} s, {seconds / median(copies):.2f}x the copy's time"}, exports[0].peak_mb


def label_everything(project: Path, bounds: Json) -> Run:
    centre = [(low + high) / 2 for low, high in zip(bounds["min"], bounds["max"])]
    reach = 3 * max(high - low for low, high in zip(bounds["min"], bounds["max"]))
    view = camera([centre[0] - reach, centre[1], centre[2] + reach], centre)
    return run(STIPPLE, "apply", project, lines=[view, LABEL | {"shape": {"rectangle": [0, 0, 1920, 1080]}}, {"op": "undo"}])


def import_drive(sequence: Path, project: Path) -> Run:
    """The median of as many as five runs, which stop once they have taken 20 seconds."""
    runs: list[Run] = []
    while len(runs) < 5 and sum(done.seconds for done in runs) < 20:
        shutil.rmtree(project, ignore_errors=True)
        os.sync()
        runs.append(run(STIPPLE, "import", sequence, project))
    return sorted(runs, key=lambda done: done.seconds)[len(runs) // 2]


def measure_drive(sequence: Path, scratch: Path, baselines: Baselines | None) -> tuple[Column, Baselines]:
    project = scratch / "project"
    imported = import_drive(sequence, project)
    info = json.loads(run(STIPPLE, "info", project, "--json").out)
    points = info["points"]
    disk = sum(file.stat().st_size for file in project.rglob("*") if file.is_file())
    baselines = baselines or Baselines(*(rate_of(name, project) for name in ("pclOctree", "flatLoop", "vtkMapper")))

    rate = points / imported.seconds
    column = {
        "Scans (points)": f"{info['scans']:,} ({points / 1e6:.1f} M)",
        "Import": f"{rate / 1e6:.1f} M points/s, {rate / baselines.octree:.1f}x",
        "Disk": f"{disk / points:.1f} bytes a point",
    }
    column |= measure_strokes(project, 1000 * points / baselines.flat_loop)
    drawn = rate_of("cpuBackEnd", project)
    window = json.loads(run(BIN / "window_bench", project).out)
    export, export_mb = measure_export(project, scratch)
    whole = label_everything(project, info["bounds"])
    _, edit, undo = json_lines(whole)
    column |= export | {
        "Drawing with no GPU": f"{drawn / 1e6:.0f} M points/s, {drawn / baselines.mapper:.0f}x",
        "Orbiting in the window": f"{window['frames_per_second']:.0f} frames/s of {window['points_per_frame'] / 1e6:.1f} M points",
        "Reopen to the first picture": f"{window['first_picture_ms']} ms",
        "Label every point; undo that": f"{edit['ms'] / 1000:.2f} s; {undo['ms'] / 1000:.2f} s",
        "Peak MB: import, view, edit, export": f"{imported.peak_mb:.0f}, {window['peak_rss_mb']}, {whole.peak_mb:.0f}, {export_mb:.0f}",
    }
    column |= measure_columns(project, info["scans"], drawn)
    shutil.rmtree(project)
    return column, baselines


def measure_survey(scratch: Path, baselines: Baselines) -> str:
    strips = 200
    write_survey(scratch / "survey.las", strips)
    os.sync()
    imported = run(STIPPLE, "import", scratch / "survey.las", scratch / "project")
    rate = strips * STRIP_POINTS / imported.seconds
    return (
        f"A synthetic LAS file of {strips * STRIP_POINTS / 1e6:.0f} M points imports at {rate / 1e6:.1f} M points/s, "
        f"{rate / baselines.octree:.1f}x, in {imported.peak_mb:.0f} MB."
    )


def main() -> None:
    sequences = [Path(name) for name in sys.argv[2:]]
    columns, baselines = [], None
    with tempfile.TemporaryDirectory(prefix="stipple-bench-") as name:
        scratch = Path(name)
        for scans in () if sequences else ("100", "1000"):
            run(STIPPLE, "sample", scratch / scans, "--scans", scans)
            sequences.append(scratch / scans)
        for sequence in sequences:
            column, baselines = measure_drive(sequence, scratch, baselines)
            columns.append(column)
        assert baselines is not None
        survey = measure_survey(scratch, baselines)
    for number, row in enumerate(columns[0]):
        print("|", " | ".join([row, *(column[row] for column in columns)]), "|")
        if number == 0:
            print("|---" * (len(columns) + 1) + "|")
    print(
        f"\nBaselines, in M points/s: PCL's octree {baselines.octree / 1e6:.1f}, the flat loop",
        f"{baselines.flat_loop / 1e6:.0f}, vtkPolyDataMapper {baselines.mapper / 1e6:.1f}.",
    )
    print(survey)


if __name__ == "__main__":
    main()
