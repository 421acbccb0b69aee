"""Makes the portable bundle: an installed Stipple, with the libraries that it loads, pdal, and their licences.

Usage: bundle.py BUILD_FOLDER

Libraries are taken from Debian's packages and from the conda environments beside the build. The bundle runs on any
glibc as new as the newest that they ask for, so a release is made on Debian 12.
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# The host's graphics drivers load these too, and may need newer ones. Debian 12's expat would also ask for glibc 2.36.
HOSTS_OWN = re.compile(
    r"(ld-linux[\w-]*|lib(c|m|mvec|dl|rt|pthread|resolv|util|stdc\+\+|gcc_s|expat|wayland-(client|cursor|egl)))\.so"
)
QT_PLUGINS = [
    "platforms/libqxcb.so",
    "platforms/libqwayland*.so",
    "xcbglintegrations/*.so",
    "wayland-shell-integration/libxdg-shell.so",
    "wayland-decoration-client/*.so",
    "wayland-graphics-integration-client/*wayland-egl.so",
    "platforminputcontexts/*.so",
    "iconengines/libqsvgicon.so",
    "imageformats/libqsvg.so",
]
# Their code is compiled into the program.
HEADER_PACKAGES = ["libcli11-dev", "libeigen3-dev", "nlohmann-json3-dev", "robin-map-dev", "libflann-dev", "libboost-dev"]
PROMISED_GLIBC = (2, 35)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def libraries_of(files: Iterable[Path]) -> dict[str, Path]:
    """All that they load, by the names that they ask for."""
    listing = output_of("ldd", *files)
    if missing := re.findall(r"(\S+) => not found", listing):
        sys.exit(f"These libraries are missing: {' '.join(sorted(set(missing)))}")
    return {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (/.*) \(0x", listing)}


def copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(source, target))


def note_debian_packages(files: Iterable[Path], licences: Path) -> list[str]:
    """Copies the licence of each file's package, and returns a line for each package."""
    # dpkg knows some files only by their place from before /lib became a link.
    places = [place for file in files for place in (str(file), str(file).removeprefix("/usr"))]
    owners = subprocess.run(["dpkg-query", "-S", *places], capture_output=True, text=True).stdout
    packages = sorted(set(re.findall(r"^([\w.+-]+)[:,]", owners, re.MULTILINE) + HEADER_PACKAGES))
    for package in packages:
        copy(Path("/usr/share/doc", package, "copyright"), licences / "debian" / package)
    shutil.copytree("/usr/share/common-licenses", licences / "common-licenses")
    line = r"debian/${Package}: Debian's source package ${source:Package} ${source:Version}\n"
    return output_of("dpkg-query", "-W", "-f", line, *packages).splitlines()


def note_conda_packages(prefix: Path, files: Iterable[Path], licences: Path) -> list[str]:
    """As note_debian_packages(), for those of the files that are in that environment."""
    taken = {str(file.relative_to(prefix)) for file in files if file.is_relative_to(prefix)}
    lines = []
    for record in sorted(prefix.glob("conda-meta/*.json")):
        package = json.loads(record.read_text(encoding="utf-8"))
        if taken.isdisjoint(package["files"]):
            continue
        place = licences / "conda-forge" / package["name"]
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if not texts.parent.is_dir():
            sys.exit(f"The licence of {package['name']} has left conda's cache. Delete {prefix} and run this again.")
        if texts.is_dir():
            shutil.copytree(texts, place, dirs_exist_ok=True)
        lines.append(f"conda-forge/{package['name']}: conda-forge's {record.stem}, under {package['license']}")
    return lines


def add_libraries(bundle: Path, build: Path) -> list[Path]:
    """Returns the files that it took."""
    lib = bundle / "lib/stipple"
    programs = ["bin/stipple", "libexec/stipple/read-mesh"]
    qt = libraries_of([build / "bin/stipple"])["libQt6Core.so.6"].parent / "qt6/plugins"
    plugins = [plugin for pattern in QT_PLUGINS for plugin in qt.glob(pattern)]
    libraries = libraries_of([build / program for program in programs] + plugins)
    libraries = {name: file for name, file in libraries.items() if not HOSTS_OWN.match(name)}

    placed = [bundle / program for program in programs]
    placed += [copy(plugin, lib / "plugins" / plugin.relative_to(qt)) for plugin in plugins]
    placed += [copy(file, lib / name) for name, file in libraries.items()]
    for file in placed:
        # The older kind of path comes before LD_LIBRARY_PATH, which ROS and conda point at libraries of their own.
        output_of("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{os.path.relpath(lib, file.parent)}", file)
    (bundle / "bin/qt.conf").write_text("[Paths]\nPlugins = ../lib/stipple/plugins\n")
    return plugins + list(libraries.values())


def add_pdal(bundle: Path, prefix: Path) -> list[Path]:
    """Returns the files that it took. conda's libraries already find one another wherever they are."""
    if not (prefix / "bin/pdal").exists():
        sys.exit("The bundle needs pdal, for PTX files. Install micromamba, mamba or conda, and run this again.")
    target = bundle / "libexec/stipple/pdal"
    programs = [prefix / "bin/pdal", *prefix.glob("lib/libpdal_plugin_*_e57.so")]
    libraries = {name: file for name, file in libraries_of(programs).items() if file.is_relative_to(prefix)}
    for name, file in libraries.items():
        copy(file, target / "lib" / Path(name).name)
    others = [*programs, prefix / "share/proj/proj.db"]
    for file in others:
        copy(file, target / file.relative_to(prefix))
    output_of("strip", "--strip-debug", *(target / "lib").glob("lib*cc*"), *(target / "lib").glob("libstdc++*"))
    return others + list(libraries.values())


def newest_glibc(bundle: Path) -> tuple[int, int]:
    files = [file for file in bundle.rglob("*") if file.is_file() and (".so" in file.name or os.access(file, os.X_OK))]
    needs = subprocess.run(["objdump", "-p", *files], capture_output=True, text=True).stdout
    return max((int(major), int(minor)) for major, minor in re.findall(r"GLIBC_(\d+)\.(\d+)", needs))


def main(build: Path) -> None:
    version = output_of(build / "bin/stipple", "--version").split()[1]
    bundle = build / f"stipple-{version}-linux-{platform.machine()}"
    shutil.rmtree(bundle, ignore_errors=True)
    output_of("cmake", "--install", build, "--strip", "--prefix", bundle)
    # In place of the copy for Debian's Python, one that pip can install.
    shutil.rmtree(bundle / "lib/python3")
    leftovers = shutil.ignore_patterns("__pycache__", "build", "*.egg-info", "examples")
    shutil.copytree(ROOT / "python", bundle / "share/stipple/python", ignore=leftovers)

    pdal, laszip = ((build.parent / name).resolve() for name in ("pdal", "laszip"))
    taken = add_libraries(bundle, build) + add_pdal(bundle, pdal)
    licences = bundle / "share/doc/stipple/licences"
    lines = note_debian_packages(taken, licences)
    lines += [line for prefix in (pdal, laszip) for line in note_conda_packages(prefix, taken, licences)]
    heading = "What this bundle carries: where each part's licence is in this folder, and whose unchanged build it is.\n"
    (licences / "index.txt").write_text("\n".join([heading, *lines, ""]), encoding="utf-8")

    glibc = newest_glibc(bundle)
    archive = f"{bundle}.tar.gz"
    output_of("tar", "--owner=0", "--group=0", "--numeric-owner", "-czf", archive, "-C", build, bundle.name)
    shutil.rmtree(bundle)
    print(f"{archive}: {os.path.getsize(archive) / 1e6:.0f} MB, for glibc {glibc[0]}.{glibc[1]} or later")
    if glibc > PROMISED_GLIBC:
        print("That is newer than the manual promises. Make a release on Debian 12.", file=sys.stderr)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
