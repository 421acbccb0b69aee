"""Runs clang-tidy on all cores, skipping each file whose content and headers have passed before.

Usage, from the top of the checkout: tidy.py BUILD_FOLDER FILE...
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

TIDY = "clang-tidy-22"
CLANG = "clang++-22"
ROOT = Path.cwd()
PASSES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "stipple-tidy"


@cache
def digest_of(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


@cache
def tidy_version() -> bytes:
    return subprocess.run([TIDY, "--version"], capture_output=True, check=True).stdout.splitlines()[0]


def compiler_and_flags(command: str) -> list[str]:
    """Without the input, the output, and what concerns only GCC or its optimiser."""
    unwanted = r" -fpch-preprocess| -Winvalid-pch| -x c\+\+-header| -O\d| -include \S+| -o \S+ -c .*"
    return shlex.split(re.sub(unwanted, "", command))


class Headers:
    """Clang's own builds of the precompiled headers, each made when it is first needed."""

    def __init__(self, commands: dict[str, str], folder: Path) -> None:
        self.commands, self.folder = commands, folder
        self.built: dict[str, Path] = {}
        self.lock = Lock()

    def flags_for(self, header: str) -> list[str]:
        with self.lock:
            if header not in self.built:
                out = self.folder / f"{len(self.built)}.pch"
                flags = compiler_and_flags(self.commands[header + ".cxx"])[1:]
                subprocess.run([CLANG, *flags, "-w", "-fpch-instantiate-templates", "-x", "c++-header", header, "-o", out], check=True)
                self.built[header] = out
            return ["-include-pch", str(self.built[header])]


def key_of(file: str, words: list[str]) -> str:
    """A hash of all that decides the result, which is the same in any checkout."""
    rule = subprocess.run([*words, "-M", file], capture_output=True, text=True).stdout
    flags = " ".join(words).replace(str(ROOT), "")
    key = hashlib.sha256(tidy_version() + digest_of(ROOT / ".clang-tidy") + flags.encode())
    for included in shlex.split(rule.replace("\\\n", " "))[1:]:
        key.update(digest_of(Path(included)))
    return key.hexdigest()


def passes(file: str, command: str, headers: Headers) -> bool:
    words = compiler_and_flags(command)
    precompiled = re.findall(r" -include (\S+)", command)
    mark = PASSES / key_of(file, words + [word for header in precompiled for word in ("-include", header)])
    if mark.exists():
        return True
    words += [word for header in precompiled for word in headers.flags_for(header)]
    result = subprocess.run([TIDY, "--quiet", file, "--", *words[1:]], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
        return False
    mark.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1])
    wanted = {Path(file).resolve() for file in sys.argv[2:]}
    entries = json.loads((build / "compile_commands.json").read_text())
    commands = {entry["file"]: entry["command"] for entry in entries}
    files = [file for file in commands if Path(file).resolve() in wanted]
    PASSES.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        headers = Headers(commands, Path(folder))
        results = list(pool.map(lambda file: passes(file, commands[file], headers), files))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
