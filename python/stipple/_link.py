"""The wire to a child program or a window. core/script/service.h describes the messages."""

import contextlib
import fcntl
import json
import os
import socket
import struct
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ._program import Error, failure_of, find_program

PROTOCOL = 1
SIZES = struct.Struct("<QQ")
LONGEST_TEXT = 128 << 20

Reply = dict[str, Any]


def require_protocol(reply: Reply) -> None:
    if reply["protocol"] != PROTOCOL:
        raise Error("this package and the stipple program are of different releases; use the one that came with it")


def _plain(value: object) -> object:
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"an operation cannot hold a {type(value).__name__}")


class Link:
    """Threads may share one, and take turns."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader = reader
        self._writer = writer
        self._turn = threading.Lock()
        self._process = os.getpid()

    def ask(
        self, operation: Mapping[str, object], arrays: Mapping[str, NDArray[Any]] | None = None
    ) -> tuple[Reply, NDArray[np.uint8]]:
        """The reply and its bytes. Each array must be contiguous."""
        fields, parts, size = dict(operation), [], 0
        for name, array in (arrays or {}).items():
            fields[name] = size
            parts.append(array.data)
            size += array.nbytes
        text = json.dumps(fields, default=_plain).encode()
        if len(text) > LONGEST_TEXT:
            raise Error(f"the operation is longer than {LONGEST_TEXT >> 20} MB")
        if os.getpid() != self._process:
            raise Error("this project was opened by another process; open it here, with read_only=True")
        with self._turn:
            if self._writer.closed:
                raise Error("the project is closed")
            try:
                self._writer.writelines([SIZES.pack(len(text), size), text, *parts])
                self._writer.flush()
                reply, data = self._receive()
            except (OSError, EOFError):
                raise self._lost() from None
            except BaseException:
                # The rest of this reply would pass for the next one.
                self._abandon()
                raise
        if not reply["ok"]:
            raise Error(reply["error"])
        return reply, data

    def close(self) -> None:
        with self._turn:
            if self._writer.closed or os.getpid() != self._process:
                return
            # A forked process may hold the stream open, so its end would not be seen.
            with contextlib.suppress(OSError):
                self._writer.write(SIZES.pack(0, 0))
            self._hang_up()

    def _receive(self) -> tuple[Reply, NDArray[np.uint8]]:
        text_size, data_size = SIZES.unpack(self._read(SIZES.size).data)
        return json.loads(self._read(text_size).tobytes()), self._read(data_size)

    def _read(self, size: int) -> NDArray[np.uint8]:
        data = np.empty(size, np.uint8)
        if self._reader.readinto(data) != size:  # type: ignore[attr-defined]
            raise EOFError
        return data

    def _hang_up(self) -> None:
        for stream in (self._writer, self._reader):
            with contextlib.suppress(OSError):
                stream.close()

    def _abandon(self) -> None:
        self._hang_up()

    def _lost(self) -> Error:
        self._hang_up()
        return Error("the window has closed the project")


class WindowLink(Link):
    def __init__(self, address: str) -> None:
        """Raises OSError unless a window listens there."""
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(address)
            super().__init__(connection.makefile("rb"), connection.makefile("wb"))


class ChildLink(Link):
    """The child opens the project at the first request, and before that says where a window would listen."""

    def __init__(self, folder: str, read_only: bool) -> None:
        arguments = [find_program(), "serve", folder] + (["--read-only"] if read_only else [])
        self._errors = tempfile.TemporaryFile()
        # In a session of its own, it outlives a Ctrl+C that was meant for the script's other work.
        self._child = subprocess.Popen(
            arguments,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=True,
        )
        assert self._child.stdout and self._child.stdin
        # A large pipe carries a scan in a few turns, but each user may have only some dozens.
        with contextlib.suppress(OSError):
            for pipe in self._child.stdout, self._child.stdin:
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)
        super().__init__(self._child.stdout, self._child.stdin)
        try:
            greeting, _ = self._receive()
        except EOFError:
            raise self._lost() from None
        self.window_address: str | None = greeting["window"]

    def _hang_up(self) -> None:
        super()._hang_up()
        status = self._child.wait()
        with self._errors:
            self._errors.seek(0)
            self._last_words = failure_of(self._errors.read(), status)

    def _abandon(self) -> None:
        self._child.kill()
        self._hang_up()

    def _lost(self) -> Error:
        self._hang_up()
        return self._last_words
