"""Checks that the folders of a tree include one another in one order.

Usage: layers.py TREE...

TREE/layers.txt names the tree's folders on one line, lowest first. A file may include its own folder and those before
it. The files that lie directly in the tree stand where the list has a dot, and otherwise above every folder.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LOOSE = "."
INCLUDE = re.compile(r'#include "([^"]+)"')


def layer_of(path: Path) -> str:
    """For a path from the repository's root."""
    return path.parts[1] if len(path.parts) > 2 else LOOSE


def breaches(tree: Path) -> Iterator[str]:
    listing = tree / "layers.txt"
    order = listing.read_text(encoding="utf-8").split()
    if LOOSE not in order:
        order.append(LOOSE)
    sources = sorted(path for path in tree.rglob("*") if path.suffix in (".h", ".cpp"))
    for folder in sorted({layer_of(source) for source in sources} - set(order)):
        yield f"{tree / folder}: this folder is missing from {listing}"
    for source in sources:
        for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
            match = INCLUDE.match(line)
            if not match or Path(match[1]).parts[0] != tree.name:
                continue
            own, other = layer_of(source), layer_of(Path(match[1]))
            if own in order and other in order and order.index(other) > order.index(own):
                yield f"{source}:{number}: includes {match[1]}, but {listing} puts {other} above {own}"


def main() -> int:
    found = [breach for tree in sys.argv[1:] for breach in breaches(Path(tree))]
    for breach in found:
        print(breach, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
