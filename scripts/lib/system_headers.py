"""Checks that only core/platform includes a system header or asks which system it is on.

Usage: system_headers.py TREE...
"""

import re
import sys
from pathlib import Path

HEADERS = (
    r"(sys|linux|mach|net|netinet|arpa)/\w+|unistd|fcntl|spawn|signal|pwd|grp|dlfcn|dirent|execinfo|malloc|poll|sched"
    r"|pthread|termios|endian|byteswap|strings|utime|glob|fnmatch|libgen|netdb|io|direct|process|psapi|shlobj|win\w+"
)
SYSTEMS = r"_WIN32|_WIN64|__linux__|__unix__|__APPLE__|__MINGW\w+|Q_OS_\w+"
BREACH = re.compile(rf'#include <({HEADERS})\.h>|\b({SYSTEMS})\b|"/(proc|sys|dev)/')
TWINS = [Path("core/platform/posix"), Path("core/platform/windows")]


def main() -> int:
    sources = [path for tree in sys.argv[1:] for path in Path(tree).rglob("*") if path.suffix in (".h", ".cpp")]
    found = [
        f"{source}:{number}: {match[0]} belongs in core/platform, with a twin for each system"
        for source in sorted(sources)
        if source.parent not in TWINS
        for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1)
        if (match := BREACH.search(line))
    ]
    for breach in found:
        print(breach, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
