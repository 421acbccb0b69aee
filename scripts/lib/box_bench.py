"""Labels a source's points from its own boxes, discards those, fits new ones and scores them.

Usage: box_bench.py STIPPLE SOURCE [IMPORT_FLAG...]
"""

import csv
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean, median
from typing import Any

LEAST_POINTS = 30
Point = tuple[float, float]
Box = dict[str, str]


def footprint(box: Box) -> list[Point]:
    x, y, length, width, yaw = (float(box[name]) for name in ("x", "y", "length", "width", "yaw"))
    halves = [(a * length / 2, b * width / 2) for a, b in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
    return [(x + a * math.cos(yaw) - b * math.sin(yaw), y + a * math.sin(yaw) + b * math.cos(yaw)) for a, b in halves]


def edges(polygon: list[Point]) -> list[tuple[Point, Point]]:
    return list(zip(polygon, polygon[1:] + polygon[:1]))


def left_of(polygon: list[Point], start: Point, end: Point) -> list[Point]:
    kept = []
    for one, other in edges(polygon):
        a, b = ((end[0] - start[0]) * (y - start[1]) - (end[1] - start[1]) * (x - start[0]) for x, y in (one, other))
        if a >= 0:
            kept.append(one)
        if a * b < 0:
            kept.append((one[0] + (other[0] - one[0]) * a / (a - b), one[1] + (other[1] - one[1]) * a / (a - b)))
    return kept


def iou(one: Box, other: Box) -> float:
    polygon = footprint(one)
    for start, end in edges(footprint(other)):
        polygon = left_of(polygon, start, end)
    area = sum(a[0] * b[1] - a[1] * b[0] for a, b in edges(polygon)) / 2
    floors, roofs = ([float(box["z"]) + side * float(box["height"]) / 2 for box in (one, other)] for side in (-1, 1))
    shared = area * max(0.0, min(roofs) - max(floors))
    volumes = sum(math.prod(float(box[name]) for name in ("length", "width", "height")) for box in (one, other))
    return shared / (volumes - shared)


class Trial:
    def __init__(self, program: str, folder: Path) -> None:
        self.program, self.folder, self.project = program, folder, folder / "project"

    def run(self, *arguments: str | Path, script: str = "") -> str:
        return subprocess.run([self.program, *arguments], input=script, capture_output=True, text=True, check=True).stdout

    def apply(self, *lines: dict[str, Any]) -> list[Any]:
        replies = self.run("apply", self.project, script="\n".join(map(json.dumps, lines)))
        return [json.loads(reply) for reply in replies.splitlines()]

    def boxes(self) -> dict[tuple[str, str], Box]:
        self.run("boxes", self.project, self.folder, "--format", "csv")
        with open(self.folder / "boxes.csv", newline="") as file:
            return {(row["id"], row["scan"]): row for row in csv.DictReader(file)}

    def time_against_a_click(self, box: Box) -> float:
        """Both are timed with the points and the ground in memory."""
        x, y, z = (float(box[name]) for name in "xyz")
        camera = {"op": "camera", "eye": [x, y, z + 9], "target": [x, y, z], "up": [0, 1, 0], "size": [99, 99], "height": 9}
        alone = {"op": "state", "class": 0, "state": "discard"}
        scan = {"op": "window", "scans": [int(box["scan"])] * 2}
        hit = self.apply(camera, alone, scan, {"op": "pick", "pixel": [49, 49], "radius": 22})[-1]["hit"]
        click = {"op": "object", "clicks": [{"scan": hit["scan"], "index": hit["index"]}], "mode": "overwrite", "class": 99}
        fit = {"op": "fit-boxes", "object": int(box["id"])}
        undo = {"op": "undo"}
        replies = self.apply(click, undo, click, undo, fit, {"op": "objects"}, undo)
        return float((replies[4]["ms"] + replies[5]["ms"]) / replies[2]["ms"])


def main() -> None:
    for ground in (False, True):
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(sys.argv[1], Path(folder))
            trial.run("import", sys.argv[2], trial.project, *sys.argv[3:])
            trial.apply({"op": "label-boxes", "mode": "overwrite", "ground": ground})
            cars = {key: box for key, box in trial.boxes().items() if box["name"].lower() == "car"}
            truth = {key: box for key, box in cars.items() if int(box["points"]) >= LEAST_POINTS}
            trial.apply({"op": "clear-boxes"}, {"op": "fit-boxes"})
            fitted = trial.boxes()
            # The tracks with odd ids were used for tuning.
            for name, parities in (("all", (0, 1)), ("odd", (1,)), ("even", (0,))):
                scores = [iou(box, fitted[key]) for key, box in truth.items() if int(key[0]) % 2 in parities]
                print(f"{'With' if ground else 'Without'} the ground, {name} tracks: IoU {mean(scores):.3f} over {len(scores)} boxes")
            if not ground:
                trial.apply({"op": "clear-boxes"})
                fullest = {box["id"]: box for box in sorted(truth.values(), key=lambda box: int(box["points"]))}
                ratios = [trial.time_against_a_click(box) for box in fullest.values()]
                print(f"Fitting against a click: median {median(ratios):.2f}, worst {max(ratios):.2f}")


if __name__ == "__main__":
    main()
