"""Pre-labels a drive with a model, and sends you to the places that the model is least sure of.

Usage: prelabel.py PROJECT

Label a scan or two, leave the window open, and run this. The model is a toy, for you to replace: it counts which
classes the labelled points have at each height and intensity.
"""

import sys

import numpy as np
from numpy.typing import NDArray

import stipple

HEIGHTS = [0.05, 0.1, 0.2, 0.5, 1, 1.5, 2, 3, 5]
CELLS = (len(HEIGHTS) + 1) * 10


def cells_of(project: stipple.Project, scan: int) -> NDArray[np.intp]:
    intensity = project.field("intensity", scan)
    tenths = np.nanpercentile(intensity, np.arange(10, 100, 10))
    return np.digitize(project.field("above_ground", scan), HEIGHTS) * 10 + np.digitize(intensity, tenths)


def main(path: str) -> None:
    with stipple.open(path) as project:
        scans = range(len(project.scans))
        votes = np.zeros((CELLS, 65536), np.int32)
        for scan in scans:
            classes, _ = project.labels(scan)
            taught = ~np.isin(classes, project.unlabelled())
            if taught.any():
                np.add.at(votes, (cells_of(project, scan)[taught], classes[taught]), 1)
        if not votes.any():
            sys.exit("Label some points first, for the model to learn from.")

        best, sureness = votes.argmax(axis=1), votes.max(axis=1) / (votes.sum(axis=1) + 1)
        for scan in scans:
            cells = cells_of(project, scan)
            project.propose(scan, best[cells], confidence=sureness[cells])
        print(f"Labelled {project.accept(confidence=0.9)} points; the rest are proposals.")

        places = project.doubts(5)
        for place in places:
            print("In doubt near", place.mean(axis=0).round(1))
        if project.in_window and len(places):
            project.fly_to(places[0])


if __name__ == "__main__":
    main(sys.argv[1])
