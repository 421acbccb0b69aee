"""A synthetic drive that numpy writes and reads by itself, as the oracle."""

import tempfile
import unittest
from pathlib import Path

import numpy as np

import stipple

SCANS = 4
NO_RETURNS = 50


def write_drive(folder):
    rng = np.random.default_rng(16)
    (folder / "velodyne").mkdir(parents=True)
    (folder / "labels").mkdir()
    poses = []
    for scan in range(SCANS):
        records = (rng.normal(size=(20_000 + 7 * scan, 4)) * [15, 15, 1, 1]).astype("<f4")
        records[rng.choice(len(records), NO_RETURNS, replace=False), :3] = 0
        records.tofile(folder / f"velodyne/{scan:06}.bin")
        classes = rng.choice([0, 10, 40, 50], len(records))
        instances = np.where(classes == 10, rng.integers(1, 4, len(records)), 0)
        (classes | instances << 16).astype("<u4").tofile(folder / f"labels/{scan:06}.label")
        cos, sin = np.cos(0.1 * scan), np.sin(0.1 * scan)
        poses.append([cos, -sin, 0, 1000 + scan, sin, cos, 0, 0.1 * scan, 0, 0, 1, 0])
    np.savetxt(folder / "poses.txt", poses)


def read_labels(folder, scan):
    labels = np.fromfile(folder / f"labels/{scan:06}.label", "<u4")
    return labels & 0xFFFF, labels >> 16


class DriveTest(unittest.TestCase):
    """Its paths have a space and a letter outside ASCII."""

    def setUp(self):
        self.folder = Path(self.enter(tempfile.TemporaryDirectory()))
        self.source, self.path = self.folder / "a Straße", self.folder / "a Straße.stipple"
        write_drive(self.source)
        stipple.import_source(self.source, self.path).close()

    def enter(self, context):
        entered = context.__enter__()
        self.addCleanup(context.__exit__, None, None, None)
        return entered

    def records(self, scan):
        return np.fromfile(self.source / f"velodyne/{scan:06}.bin", "<f4").reshape(-1, 4)

    def is_point(self, scan):
        return self.records(scan)[:, :3].any(axis=1)

    def world(self, scan):
        pose = np.loadtxt(self.source / "poses.txt")[scan].reshape(3, 4)
        return np.where(self.is_point(scan)[:, None], self.records(scan)[:, :3] @ pose[:, :3].T + pose[:, 3], np.nan)
