"""The calls that must mean the same through a child program and through a window."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from drive import SCANS, read_labels
from numpy.testing import assert_allclose, assert_array_equal

import stipple

EVERYTHING = {"rectangle": [0, 0, 400, 400]}
FROM_ABOVE = {"op": "camera", "eye": [1000, 0, 99], "target": [1000, 0, 0], "up": [0, 1, 0], "size": [400, 400], "height": 400}


class Calls:
    def test_reads_what_numpy_reads(self):
        self.assertEqual([scan.records for scan in self.project.scans], [len(self.records(s)) for s in range(SCANS)])
        self.assertEqual(self.project.classes()[10], "car")
        for scan in np.arange(SCANS):
            assert_allclose(self.project.points(scan), self.world(scan), rtol=0, atol=1e-9)
            assert_array_equal(self.project.labels(scan), read_labels(self.source, scan))
            assert_array_equal(self.project.field("intensity", scan), self.records(scan)[:, 3])
            assert_allclose(self.project.field("height", scan), self.world(scan)[:, 2], atol=1e-4)
            assert_allclose(self.project.scans[scan].pose[:3, 3], [1000 + scan, 0.1 * scan, 0])

    def test_random_edits_and_their_undoing_equal_a_plain_model(self):
        rng = np.random.default_rng(1)
        history = [[np.array(read_labels(self.source, scan)) for scan in range(SCANS)]]
        for _ in range(12):
            scan = rng.integers(SCANS)
            state = [labels.copy() for labels in history[-1]]
            was_classes, was_instances = history[-1][scan]
            count = len(was_classes)
            classes = rng.choice([0, 10, 40, 999], count)
            instances = rng.integers(0, 3, count) if rng.random() < 0.5 else None
            where = rng.random(count) < 0.5
            mode = rng.choice(["overwrite", "no-overwrite", "update"])
            blank = np.isin(was_classes, self.project.unlabelled())
            taken = where & self.is_point(scan) & {"overwrite": True, "no-overwrite": blank, "update": ~blank}[mode]
            kept = np.where(classes == was_classes, was_instances, 0)
            state[scan][:, taken] = np.array([classes, kept if instances is None else instances])[:, taken]

            changed = self.project.set_labels(scan, np.where(where, classes, -1), instances, where, mode=mode)
            self.assertEqual(changed, (state[scan] != history[-1][scan]).any(axis=0).sum())
            history.append(state)
        self.project.export(self.folder / "out", scans=range(SCANS))
        for scan in range(SCANS):
            assert_array_equal(read_labels(self.folder / "out", scan), history[-1][scan])
        while len(history) > 1:
            history.pop()
            self.project.apply({"op": "undo"})
            for scan in range(SCANS):
                assert_array_equal(self.project.labels(scan), history[-1][scan])

    def test_a_lock_spares_its_class(self):
        self.project.apply({"op": "lock", "class": 10, "locked": True})
        self.project.set_labels(0, 70)
        before, _ = read_labels(self.source, 0)
        assert_array_equal(self.project.labels(0)[0], np.where((before == 10) | ~self.is_point(0), before, 70))

    def test_a_written_field_is_exact_and_filters(self):
        scores = np.random.default_rng(2).random(len(self.records(1)))
        self.project.apply(FROM_ABOVE)
        for values in scores, (1 - scores).astype(np.float32):
            self.project.set_field("confidence", 1, values)
            assert_array_equal(self.project.field("confidence", 1), values)
            self.project.apply({"op": "filter", "field": "confidence", "between": np.array([0, 0.25])})
            selected = self.project.apply({"op": "select", "shape": EVERYTHING})["selected"]
            self.assertEqual(selected, ((values <= 0.25) & self.is_point(1)).sum())
        self.assertTrue(np.isnan(self.project.field("confidence", 0)).all())
        self.project.remove_field("confidence")
        self.assertNotIn("confidence", self.project.fields())

    def test_proposals_become_labels_only_when_accepted(self):
        before, _ = read_labels(self.source, 2)
        x, y, _ = self.world(2).T
        doubted = np.hypot(x - 1010, y - 5) < 3
        self.project.propose(2, 72, confidence=np.where(doubted, 0.3, 1))
        assert_array_equal(self.project.labels(2)[0], before)

        taken = (before == 0) & self.is_point(2) & ~doubted
        self.assertEqual(self.project.accept(0.5), taken.sum())
        assert_array_equal(self.project.labels(2)[0], np.where(taken, 72, before))
        self.assertLess(np.linalg.norm(self.project.doubts(1)[0].mean(axis=0)[:2] - [1010, 5]), 3)

    def test_objects_have_their_boxes_as_arrays(self):
        self.project.apply({"op": "fit-boxes"})
        objects = self.project.objects()
        self.assertEqual([(each.class_id, each.instance) for each in objects], [(10, 1), (10, 2), (10, 3)])
        assert_array_equal(objects[0].scans, range(SCANS))
        self.assertEqual(objects[0].centres.shape, (SCANS, 3))

    def test_bad_input_names_its_cause_and_changes_nothing(self):
        project, count = self.project, len(self.records(0))
        for message, call in [
            ("no scan 4", lambda: project.points(SCANS)),
            ("no scan -1", lambda: project.set_labels(-1, 10)),
            ("each of the scan's 20000 records", lambda: project.set_labels(0, [10, 40])),
            ("record 0 is -1", lambda: project.set_labels(0, np.full(count, -1))),
            ("record 0 is 65536", lambda: project.set_labels(0, 10, 65536)),
            ("record 0 is 10.5", lambda: project.set_labels(0, 10.5)),
            ("record 0 is nan", lambda: project.set_labels(0, np.nan)),
            ("mask of booleans", lambda: project.set_labels(0, 10, where=np.arange(count))),
            ("mode", lambda: project.set_labels(0, 10, mode="delete")),
            ('no field "hue"', lambda: project.field("hue", 0)),
            ("a field's name", lambda: project.set_field("../up", 0, 1)),
            ("choose another name", lambda: project.set_field("intensity", 0, 1)),
            ("from 0 to 1", lambda: project.propose(0, 10, confidence=80)),
            ("no proposals", project.accept),
            ("no operation `paint`", lambda: project.apply({"op": "paint"})),
            ("--format", lambda: project.export(self.folder / "out", format="doc")),
            ("nothing to undo", lambda: project.apply({"op": "undo"})),
        ]:
            with self.subTest(message), self.assertRaisesRegex(stipple.Error, message):
                call()
        assert_array_equal(project.labels(0), read_labels(self.source, 0))

    def test_threads_take_turns(self):
        scans = list(range(SCANS)) * 5
        with ThreadPoolExecutor(4) as pool:
            for scan, labels in zip(scans, pool.map(self.project.labels, scans)):
                assert_array_equal(labels, read_labels(self.source, scan))
