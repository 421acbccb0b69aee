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

TIDY = "clang-tidy-22"
ROOT = Path.cwd()
PASSES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "stipple-tidy"


@cache
def digest_of(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


@cache
def tidy_version() -> bytes:
    return subprocess.run([TIDY, "--version"], capture_output=True, check=True).stdout.splitlines()[0]


def compiler_and_flags(command: str) -> list[str]:
    """Without the input, the output and the precompiled header, which would hide a missing include."""
    return shlex.split(re.sub(r" -fpch-preprocess| -Winvalid-pch| -include \S+| -o \S+ -c .*", "", command))


def key_of(file: str, words: list[str]) -> str:
    """A hash of all that decides the result, which is the same in any checkout."""
    rule = subprocess.run([*words, "-M", file], capture_output=True, text=True).stdout
    flags = " ".join(words).replace(str(ROOT), "")
    key = hashlib.sha256(tidy_version() + digest_of(ROOT / ".clang-tidy") + flags.encode())
    for included in shlex.split(rule.replace("\\\n", " "))[1:]:
        key.update(digest_of(Path(included)))
    return key.hexdigest()


def passes(file: str, command: str) -> bool:
    words = compiler_and_flags(command)
    mark = PASSES / key_of(file, words)
    if mark.exists():
        return True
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
    commands = {entry["file"]: entry["command"] for entry in entries if Path(entry["file"]).resolve() in wanted}
    PASSES.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda file: passes(file, commands[file]), commands))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
