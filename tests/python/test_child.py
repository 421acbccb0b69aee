import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
from calls import Calls
from drive import DriveTest, read_labels
from numpy.testing import assert_array_equal

import stipple


def run_stipple(*arguments):
    return subprocess.run([os.environ["STIPPLE"], *arguments], check=True, capture_output=True, text=True).stdout


class Child(Calls, DriveTest):
    def setUp(self):
        super().setUp()
        self.project = self.enter(stipple.open(self.path))

    def test_the_package_has_the_programs_version(self):
        self.assertEqual(run_stipple("--version").split()[1], stipple.__version__)

    def test_one_writes_and_any_number_read(self):
        with self.assertRaisesRegex(stipple.Error, "in use by another Stipple"):
            stipple.open(self.path)
        with self.assertRaisesRegex(stipple.Error, "no window"):
            stipple.connect(self.path)
        with stipple.open(self.path, read_only=True) as reader:
            self.project.set_labels(0, 70)
            assert_array_equal(reader.labels(0), read_labels(self.source, 0))
            for change in lambda: reader.set_labels(0, 71), lambda: reader.set_field("score", 0, 1):
                self.assertRaisesRegex(stipple.Error, "read-only", change)

    def test_fields_follow_their_scans_through_a_reindex(self):
        values = np.arange(len(self.records(3)))
        self.project.set_field("Höhe 2", 3, values)
        self.project.close()
        self.assertRaisesRegex(stipple.Error, "closed", self.project.points, 0)
        run_stipple("reindex", self.path, "--same-frame")
        with stipple.open(self.path) as project:
            assert_array_equal(project.field("Höhe 2", 3), values)

    def test_what_is_missing_is_named(self):
        self.assertRaisesRegex(stipple.Error, "^/.*a Straße: not a Stipple project", stipple.open, self.source)
        self.assertRaisesRegex(stipple.Error, "nowhere", stipple.import_source, self.folder / "nowhere", self.folder / "p")
        with mock.patch.dict(os.environ, STIPPLE=str(self.folder / "absent")):
            self.assertRaisesRegex(stipple.Error, "not a program", stipple.open, self.path)
        shutil.rmtree(self.source)
        self.assertRaisesRegex(stipple.Error, "stipple relink", self.project.points, 0)

    def test_a_killed_program_is_an_error_and_loses_nothing(self):
        changed = self.project.set_labels(1, 70)
        self.project._link._child.kill()
        self.assertRaisesRegex(stipple.Error, "ended unexpectedly", self.project.labels, 1)
        with stipple.open(self.path) as project:
            self.assertEqual((project.labels(1)[0] == 70).sum(), changed)

    def test_the_example_labels_most_of_the_sample_rightly_from_one_scan(self):
        run_stipple("sample", self.folder / "street", "--scans", "3")
        with stipple.import_source(self.folder / "street", self.folder / "street.stipple") as project:
            for scan in 1, 2:
                project.set_labels(scan, 0)
        example = Path(__file__).parents[2] / "python/examples/prelabel.py"
        printed = subprocess.run([sys.executable, example, project.path], check=True, stdout=subprocess.PIPE).stdout
        self.assertIn(b"In doubt near", printed)
        with stipple.open(project.path) as project:
            classes, truth = project.labels(2)[0], read_labels(self.folder / "street", 2)[0]
        self.assertGreater((classes != 0).mean(), 0.2)
        self.assertGreater((classes == truth)[classes != 0].mean(), 0.85)
