"""Finds and runs the `stipple` program."""

import os
import shutil
import subprocess
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Union

AnyPath = Union[str, "os.PathLike[str]"]


class Error(Exception):
    """Stipple refused or failed, and nothing has changed. The text is the program's own message."""


def find_program() -> str:
    chosen = os.environ.get("STIPPLE")
    # In the portable bundle, this package is share/stipple/python/stipple.
    bundled = os.path.normpath(Path(__file__).resolve().parent / "../../../../bin/stipple")
    program = shutil.which(chosen) if chosen else shutil.which("stipple") or shutil.which(bundled)
    if program:
        return program
    if chosen:
        raise Error(f"STIPPLE is {chosen}, which is not a program")
    raise Error("the stipple program is not on the PATH; put it there, or set STIPPLE to its path")


def failure_of(errors: bytes, status: int) -> Error:
    """The error of a program that has ended, from what it wrote to standard error."""
    text = errors.decode(errors="replace").strip()
    if status < 0 or not text:
        return Error(f"stipple ended unexpectedly, with status {status}; `stipple --version` names its log")
    return Error(("\n" + text).rpartition("\nstipple: ")[2].strip())


def _as_flags(options: Mapping[str, object]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, Iterable) and not isinstance(value, str):
            is_range = name in ("scans", "time")
            if is_range and isinstance(value, range) and value and value.step == 1:
                value = (value[0], value[-1])
            yield flag + "=" + ("-" if is_range else ",").join(map(str, value))
        elif value is not None and value is not False:
            yield f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"


def run_command(command: str, paths: Sequence[AnyPath], options: Mapping[str, object]) -> list[str]:
    """Runs a command to its end, and returns its notes. Its warnings become Python's."""
    arguments = [find_program(), command, *(os.path.abspath(path) for path in paths), *_as_flags(options)]
    done = subprocess.run(arguments, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode != 0:
        raise failure_of(done.stderr, done.returncode)
    notes = []
    for line in done.stderr.decode(errors="replace").splitlines():
        if line.startswith("stipple: warning: "):
            warnings.warn(line.removeprefix("stipple: warning: "), stacklevel=3)
        elif line.startswith("stipple: note: "):
            notes.append(line.removeprefix("stipple: note: "))
    return notes
