"""Sets the Windows build, under Wine, beside the Linux one: their rates, their labels and each other's projects.

Usage: windows_bench.py BIN_FOLDER STIPPLE_EXE SEQUENCE
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from bench_runs import LABEL, STIPPLE, Json, camera, run

ROUNDS = 3
SYSTEMS: dict[str, list[str | Path]] = {"Linux": [STIPPLE], "Windows": ["wine", sys.argv[2]]}
SCRIPT: list[Json] = [
    camera([0, -14, 14], [5, 0, 0]),
    LABEL | {"op": "ground", "class": 60001},
    LABEL | {"shape": {"lasso": [[700, 400], [1300, 350], [1200, 800], [900, 600]]}},
    LABEL | {"shape": {"rectangle": [100, 100, 900, 500]}, "class": 60002},
    {"op": "undo"},
]


def compare_rates(sequence: Path, scratch: Path) -> None:
    imports: dict[str, list[float]] = {system: [] for system in SYSTEMS}
    frames: dict[str, list[float]] = {system: [] for system in SYSTEMS}
    for _ in range(ROUNDS):
        for system, program in SYSTEMS.items():
            project = scratch / "timed"
            imports[system].append(1 / run(*program, "import", sequence, project).seconds)
            frames[system].append(json.loads(run(*program, "bench", project, "--json").out)["cpu_frames_per_second"])
            shutil.rmtree(project)
    for work, rates in (("Import", imports), ("Drawing", frames)):
        print(f"{work}: {median(rates['Windows']) / median(rates['Linux']):.2f} of the rate on Linux", flush=True)


def compare_labels(sequence: Path, scratch: Path) -> None:
    """Each system labels a copy, which then moves with its project. The other reindexes and exports that."""
    for maker, taker in (SYSTEMS, reversed(SYSTEMS)):
        made, moved = scratch / "made", scratch / f"from {maker}"
        shutil.copytree(sequence, made / "drive", symlinks=True)
        (made / "drive/poses.txt").rename(made / "poses.txt")
        run(*SYSTEMS[maker], "import", made / "drive", made / "project", "--poses", made / "poses.txt")
        run(*SYSTEMS[maker], "apply", made / "project", lines=SCRIPT)
        made.rename(moved)
        for command in ("verify", "reindex"):
            run(*SYSTEMS[taker], command, moved / "project")
        run(*SYSTEMS[taker], "export", moved / "project", moved / "out")

    def differing(first: Path, second: Path) -> int:
        return int(json.loads(run(STIPPLE, "compare", first, second, "--json").out)["differing"])

    linux, windows = (scratch / f"from {system}/out" for system in SYSTEMS)
    print(f"The script changed {differing(sequence, linux):,} labels, and the systems differ in {differing(linux, windows):,}")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="stipple-bench-") as name:
        for compare in (compare_rates, compare_labels):
            compare(Path(sys.argv[3]).resolve(), Path(name))


if __name__ == "__main__":
    main()
