"""Prints the peak memory of each kind of work on a drive, as it is done.

Usage, with a display: bench_memory.py BIN_FOLDER SEQUENCE
"""

import json
import sys
import tempfile
from pathlib import Path

from bench_runs import BIN, LABEL, STIPPLE, Run, info_of, label_everything, run

LEARNED_SCANS = 200


def report(work: str, done: Run) -> None:
    print(f"| {work} | {done.peak_mb:.0f} | {done.processor_seconds:.0f} |", flush=True)


def main() -> None:
    sequence = Path(sys.argv[2])
    print("| Work | Peak MB | Processor seconds |\n|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="stipple-bench-") as name:
        project = Path(name) / "project"
        report("Import", run(STIPPLE, "import", sequence, project))
        view = run(BIN / "window_bench", project)
        view.peak_mb = json.loads(view.out)["peak_rss_mb"]
        report("View", view)
        report("Export", run(STIPPLE, "export", project, Path(name) / "out"))
        report("Label every point, and undo that", label_everything(project, {"op": "undo"}))
        report("Check", run(STIPPLE, "check", project))
        # It holds one district at a time, so a stretch shows its memory, and the whole drive would take far longer.
        stretch = {"op": "window", "scans": [0, min(LEARNED_SCANS, info_of(project)["scans"]) - 1]}
        report("Learn", run(STIPPLE, "apply", project, lines=[stretch, {"op": "learn", "mode": "no-overwrite"}]))
        report("Ground", run(STIPPLE, "apply", project, lines=[LABEL | {"op": "ground"}]))
        report("Merge", run(STIPPLE, "merge", project, sequence, "--mode", "overwrite"))


if __name__ == "__main__":
    main()
