"""Measures imports and exports of single files, and an import from a cold disk."""

import os
import shutil
from pathlib import Path

from bench_runs import BIN, STIPPLE, Column, copy_seconds, info_of, label_everything, median_run, run
from survey import STRIP_POINTS, write_survey


def measure_survey(scratch: Path, octree_rate: float) -> Column:
    strips = 100
    write_survey(scratch / "survey.las", strips)
    imported = median_run(STIPPLE, "import", scratch / "survey.las", scratch / "project", makes=scratch / "project")
    rate = strips * STRIP_POINTS / imported.seconds
    return {
        f"Import of a synthetic LAS file of {strips * STRIP_POINTS / 1e6:.0f} M points": (
            f"{rate / 1e6:.1f} M points/s, {rate / octree_rate:.1f}x, in {imported.peak_mb:.0f} MB"
        )
    }


def measure_laz(sequence: Path, scratch: Path) -> Column:
    """The drive as one file, whose points compress as real ones do."""
    pdal = os.environ.get("STIPPLE_PDAL") or shutil.which(f"{BIN}/../../pdal/bin/pdal") or shutil.which("pdal")
    if not pdal:
        return {"LAZ": "not measured, as there is no pdal"}
    las, laz, project, out = (scratch / name for name in ("in.las", "in.laz", "project", "out.laz"))
    run(STIPPLE, "import", sequence, project)
    run(STIPPLE, "export", project, las, "--merge", "--format", "las", "--classes-only")
    same = "--writers.las.forward=all"
    packing = median_run(pdal, "translate", las, laz, same, makes=laz).seconds
    unpacking = median_run(pdal, "translate", laz, scratch / "out.las", same, makes=scratch / "out.las").seconds

    def against(baseline: float, *command: str | Path, makes: Path) -> str:
        seconds = median_run(STIPPLE, *command, makes=makes).seconds
        return f"{seconds:.2f} s, {baseline / seconds:.1f}x"

    def edit_and_export() -> str:
        label_everything(project, class_id=20)
        return against(packing, "export", project, out, makes=out)

    rows = {f"LAZ import, {info_of(project)['points'] / 1e6:.1f} M points": against(unpacking, "import", laz, project, makes=project)}
    rows["LAZ export, unchanged"] = against(packing, "export", project, out, makes=out)
    rows["LAZ export, every label changed"] = edit_and_export()
    shutil.rmtree(project)
    run(STIPPLE, "import", las, project)
    return rows | {"The same from a LAS source": edit_and_export()}


def forget(folder: Path) -> None:
    """Drops the files from the system's cache."""
    os.sync()
    for file in folder.rglob("*"):
        if file.is_file():
            with open(file, "rb") as opened:
                os.posix_fadvise(opened.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def measure_cold_import(sequence: Path, scratch: Path) -> Column:
    """On a copy, since a drive's scans may be links to the same few files."""
    source = shutil.copytree(sequence, scratch / "source")
    forget(source)
    imported = run(STIPPLE, "import", source, scratch / "project").seconds
    forget(source)
    copied = copy_seconds(source, scratch / "copy")
    title = f"Import of {info_of(scratch / 'project')['scans']:,} scans from a cold disk"
    return {title: f"{imported:.2f} s, {imported / copied:.2f}x the time of a plain copy"}
