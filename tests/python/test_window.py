"""Needs an X server of its own."""

import os
import stat
import subprocess
import time
from pathlib import Path

from calls import Calls
from drive import DriveTest, read_labels
from numpy.testing import assert_array_equal

import stipple
from stipple._link import ChildLink


def eventually(attempt):
    deadline = time.monotonic() + 60
    while True:
        try:
            return attempt()
        except (stipple.Error, AssertionError, subprocess.CalledProcessError):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


class Window(Calls, DriveTest):
    def setUp(self):
        super().setUp()
        self.start_window()

    def start_window(self):
        homes = {f"XDG_{kind}_HOME": str(self.folder / kind) for kind in ("CONFIG", "DATA", "STATE")}
        self.window = subprocess.Popen([os.environ["STIPPLE"], self.path, "--renderer", "cpu"], env=os.environ | homes)
        self.addCleanup(self.window.wait)
        self.addCleanup(self.window.kill)
        self.addCleanup(self.address().unlink, missing_ok=True)
        self.project = self.enter(eventually(lambda: stipple.connect(self.path)))

    def address(self):
        child = ChildLink(str(self.path), read_only=True)
        child.close()
        return Path(child.window_address)

    def press(self, *keys):
        subprocess.run(["xdotool", "mousemove", "700", "400", "key", *keys], check=True)

    def test_open_finds_the_window_under_any_name_of_the_project(self):
        (self.folder / "link").symlink_to(self.path)
        with stipple.open(self.folder / "link") as second:
            self.assertTrue(second.in_window)
            second.set_labels(0, 70)
            second.fly_to(second.points(0))
        self.assertEqual((self.project.labels(0)[0] == 70).sum(), self.is_point(0).sum())

    def test_only_its_user_can_reach_the_socket(self):
        for path in self.address(), self.address().parent:
            self.assertEqual(stat.S_IMODE(path.stat().st_mode) & 0o077, 0)

    def test_the_user_undoes_an_edit_and_accepts_a_proposal(self):
        before = read_labels(self.source, 0)
        self.project.set_labels(0, 70)
        self.project.propose(0, 72)

        def after(keys, wanted):
            self.press(keys)
            assert_array_equal(self.project.labels(0)[0] == wanted[0], wanted[1])

        eventually(lambda: after("ctrl+z", (0, before[0] == 0)))
        eventually(lambda: after("ctrl+a", (72, self.is_point(0))))

    def test_a_window_that_has_gone_is_an_error_and_the_next_takes_its_place(self):
        self.window.kill()
        self.window.wait()
        self.assertRaisesRegex(stipple.Error, "window has closed", self.project.labels, 0)
        with stipple.open(self.path) as project:
            self.assertFalse(project.in_window)
        self.start_window()
        assert_array_equal(self.project.labels(0), read_labels(self.source, 0))
