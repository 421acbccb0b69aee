"""What comes with the program: its desktop entry and completion."""

import configparser
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(os.environ["STIPPLE"])
INSTALLED = Path(__file__).parents[2] / "resources/install"


def printed(*command, **variables):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=os.environ | variables).stdout


def completions(*words):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _stipple "$1"; echo "${COMPREPLY[@]}"'
    return printed("bash", "-c", script, INSTALLED / "completion.bash", PROGRAM, *words).split()


class Installing(unittest.TestCase):
    def test_commands_and_their_steps_complete(self):
        self.assertEqual(completions("imp"), ["import"])
        self.assertEqual(completions("team", "hand"), ["hand-in"])
        self.assertEqual(completions("import", ""), [])

    def test_flags_complete_for_their_command(self):
        self.assertEqual(completions("desktop", "--r"), ["--remove"])
        self.assertEqual(completions("export", "project", "--form"), ["--format"])

    def test_the_desktop_entry_runs_this_copy_and_goes_again(self):
        with tempfile.TemporaryDirectory() as home:
            copy = Path(home, "my $5 tools, 100%")
            shutil.copytree(PROGRAM.parents[1] / "share", copy / "share")
            (copy / "bin").mkdir()
            program = shutil.copy(PROGRAM, copy / "bin")
            share = Path(home, "share")

            printed(program, "desktop", XDG_DATA_HOME=str(share))
            entry = configparser.RawConfigParser()
            entry.read(share / "applications/stipple.desktop")
            self.assertEqual(entry["Desktop Entry"]["Exec"], rf'"{home}/my \\$5 tools, 100%%/bin/stipple" %f')
            types = re.findall(r'mime-type type="(.*?)"', (share / "mime/packages/stipple.xml").read_text())
            self.assertEqual(entry["Desktop Entry"]["MimeType"].split(";"), [*types, ""])

            printed(program, "desktop", "--remove", XDG_DATA_HOME=str(share))
            self.assertEqual(list(share.rglob("stipple*")), [])
