"""Measures Stipple on drives, beside baselines from the same run, and prints a Markdown table.

Usage, with a display: bench.py BIN_FOLDER [SEQUENCE...]. The baselines run on the first sequence.
"""

import json
import os
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from bench_files import measure_cold_import, measure_laz, measure_survey
from bench_runs import BIN, LABEL, STIPPLE, Column, Run, camera, copy_seconds, info_of, json_lines, label_everything, median_run, run

# Playing, checking and building columns take too long on a larger drive.
PLAYED_SCANS = 1000


@dataclass
class Baselines:
    """In points a second."""

    octree: float
    flat_loop: float
    mapper: float


def rate_of(benchmark: str, project: Path) -> float:
    result = run(BIN / "engine_bench", project, f"--benchmark_filter={benchmark}", "--benchmark_format=json")
    return float(json.loads(result.out)["benchmarks"][0]["items_per_second"])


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


def measure_export(project: Path, scratch: Path) -> tuple[Column, float]:
    exports, copies = [], []
    for _ in range(3):
        exports.append(run(STIPPLE, "export", project, scratch / "out"))
        copies.append(copy_seconds(scratch / "out", scratch / "copy"))
        shutil.rmtree(scratch / "out")
        shutil.rmtree(scratch / "copy")
        os.sync()
    seconds = median(export.seconds for export in exports)
    return {"Export": f"{seconds:.2f} s, {seconds / median(copies):.2f}x the copy's time"}, exports[0].peak_mb


def measure_check(project: Path, imported: Run) -> Column:
    first = run(STIPPLE, "check", project).processor_seconds
    place = json_lines(run(BIN / "engine_bench", project, "places"))[0]
    run(STIPPLE, "apply", project, lines=[camera(place["eye"], place["target"]), LABEL | {"shape": {"lasso": place["lasso"]}}])
    again = run(STIPPLE, "check", project).processor_seconds
    run(STIPPLE, "apply", project, lines=[{"op": "undo"}])
    shares = (f"{seconds / imported.processor_seconds:.2f}" for seconds in (first, again))
    return {"`check`, and again after an edit: shares of the import's processor time": "; ".join(shares)}


def measure_playing(project: Path) -> Column:
    played = json.loads(run(BIN / "window_bench", project, "play").out)
    return {"Playing at 10 scans/s: scans shown, longest wait": f"{played['scans_shown']:,} of {played['scans']:,}, {played['longest_stall_ms']} ms"}


def measure_gpu(project: Path) -> Column:
    figures = json.loads(run(STIPPLE, "bench", project, "--json").out)
    if "gpu" not in figures:
        return {"GPU back end": f"not measured, as {figures['gpu_failure']}"}
    ours, mapper = figures["gpu_frames_per_second"], figures["mapper_frames_per_second"]
    return {f"GPU back end, on {figures['gpu']}": f"{ours * figures['frame_points'] / 1e6:.1f} M points/s, {ours / mapper:.2f}x"}


def measure_drive(sequence: Path, scratch: Path, baselines: Baselines | None) -> tuple[Column, Baselines]:
    project = scratch / "project"
    imported = median_run(STIPPLE, "import", sequence, project, makes=project)
    info = info_of(project)
    points = info["points"]
    disk = sum(file.stat().st_size for file in project.rglob("*") if file.is_file())
    first = baselines is None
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
    whole = label_everything(project, {"op": "undo"})
    _, edit, undo = json_lines(whole)
    column |= export | {
        "Drawing with no GPU": f"{drawn / 1e6:.0f} M points/s, {drawn / baselines.mapper:.0f}x",
        "Orbiting in the window": (
            f"{window['frames_per_second']:.0f} frames/s of {window['points_per_frame'] / 1e6:.1f} M points, {window['likeness']:.0%} alike"
        ),
        "Reopen to the first picture": f"{window['first_picture_ms']} ms",
        "Label every point; undo that": f"{edit['ms'] / 1000:.2f} s; {undo['ms'] / 1000:.2f} s",
        "Peak MB: import, view, edit, export": f"{imported.peak_mb:.0f}, {window['peak_rss_mb']}, {whole.peak_mb:.0f}, {export_mb:.0f}",
    }
    column |= measure_columns(project, info["scans"], drawn) if info["scans"] <= PLAYED_SCANS else {}
    column |= measure_gpu(project) if first else {}
    column |= measure_check(project, imported) if info["scans"] <= PLAYED_SCANS else {}
    column |= measure_playing(project) if info["scans"] == PLAYED_SCANS else {}
    shutil.rmtree(project)
    return column, baselines


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    kernels = re.search(r"CPU back end: (.*)", run(STIPPLE, "--version").out)
    return ", ".join(found[1] for found in (model, kernels) if found)


def print_table(columns: list[Column]) -> None:
    for number, row in enumerate(dict.fromkeys(row for column in columns for row in column)):
        print("|", " | ".join([row, *(column.get(row, "") for column in columns)]), "|")
        if number == 0:
            print("|---" * (len(columns) + 1) + "|")
    print(flush=True)


def report_files(sequence: Path, scratch: Path, baselines: Baselines) -> None:
    print(
        f"Baselines, in M points/s: PCL's octree {baselines.octree / 1e6:.1f}, the flat loop",
        f"{baselines.flat_loop / 1e6:.0f}, vtkPolyDataMapper {baselines.mapper / 1e6:.1f}.\n",
    )
    files = {"Work": "Result"}
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        files |= measure_cold_import(sequence, Path(folder))
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        files |= measure_laz(sequence, Path(folder))
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        files |= measure_survey(Path(folder), baselines.octree)
    print_table([files])


def main() -> None:
    sequences = [Path(name) for name in sys.argv[2:]]
    columns: list[Column] = []
    baselines = None
    print(describe_machine(), end="\n\n", flush=True)
    with tempfile.TemporaryDirectory(prefix="stipple-bench-") as name:
        scratch = Path(name)
        for scans in () if sequences else ("100", "1000"):
            run(STIPPLE, "sample", scratch / scans, "--scans", scans)
            sequences.append(scratch / scans)
        for sequence in sequences:
            column, baselines = measure_drive(sequence, scratch, baselines)
            # The whole run takes long, so each drive's figures are shown as they come.
            print(json.dumps(column, indent=1), file=sys.stderr)
            if not columns:
                report_files(sequence, scratch, baselines)
            columns.append(column)
    print_table(columns)


if __name__ == "__main__":
    main()
