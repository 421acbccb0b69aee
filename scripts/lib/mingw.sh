# shellcheck shell=bash
# Cross-builds Stipple for Windows in build/windows, after its libraries, which come from Debian's source packages.
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

windows=$root/build/windows
prefix=$windows/prefix
cross=(-G Ninja -Wno-dev --log-level=WARNING --toolchain "$root/cmake/mingw/toolchain.cmake" -DCMAKE_BUILD_TYPE=Release)
# Wine names files by the locale.
export LC_ALL=C.UTF-8 WINEPREFIX=$windows/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="

# once STEP COMMAND...: runs it unless it has succeeded before. Delete build/windows to start anew.
once() {
    if [[ -e $windows/done/$1 ]]; then return; fi
    echo "== $1"
    "${@:2}"
    mkdir -p "$windows/done"
    touch "$windows/done/$1"
}

# With lists of its own, which leaves the system's as they are.
apt_for_sources() {
    apt-get -qq -o "Dir::Etc::SourceList=$windows/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o "Dir::State::Lists=$windows/apt/lists" -o "Dir::Cache=$windows/apt" -o APT::Sandbox::User="$(id -un)" "$@"
}

list_sources() {
    mkdir -p "$windows/apt/lists/partial" "$windows/sources" "$windows/downloads" "$prefix/licences"
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Label: Debian' | sort -u >"$windows/apt/sources.list"
    apt_for_sources update
}

# fetch PACKAGE: unpacks it into sources/PACKAGE.
fetch() {
    if [[ -d $windows/sources/$1 ]]; then return; fi
    (cd "$windows/downloads" && apt_for_sources source --download-only "$1" >/dev/null)
    dpkg-source -q --no-check --no-copy -x "$windows/downloads/$1"_*.dsc "$windows/sources/$1"
    cp "$windows/sources/$1/debian/copyright" "$prefix/licences/$1.txt"
}

# install_from NAME SOURCE OPTION...
install_from() {
    cmake -S "$2" -B "$windows/objects/$1" "${cross[@]}" -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR:PATH=lib \
        -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF --no-warn-unused-cli "${@:3}"
    cmake --build "$windows/objects/$1" --parallel "$(nproc)"
    cmake --install "$windows/objects/$1" >/dev/null
}

# build_library PACKAGE[/FOLDER] OPTION...
build_library() {
    fetch "${1%%/*}"
    install_from "${1%%/*}" "$windows/sources/$1" "${@:2}"
}

library() {
    once "${1%%/*}" build_library "$@"
}

# Headers are the same for any system, so these are the installed ones.
copy_headers() {
    local package
    for package in libboost1.74-dev libcli11-dev libeigen3-dev libflann-dev libpcl-dev nlohmann-json3-dev robin-map-dev; do
        dpkg -L "$package" | grep -E '^/usr/(include/|share/.*cmake)' | sed 's|^/usr/||' |
            tar -C /usr -c --no-recursion -T - | tar -C "$prefix" -x
        cp "/usr/share/doc/$package/copyright" "$prefix/licences/$package.txt"
    done
    # GCC 12.2 takes a path's plain string as Latin-1. Its own bug 95048 has this mend, which came with 12.3.
    mkdir -p "$prefix/mended/bits"
    sed 's/_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>/_UCvt : std::codecvt_utf8_utf16<wchar_t>/' \
        /usr/lib/gcc/x86_64-w64-mingw32/*-posix/include/c++/bits/fs_path.h >"$prefix/mended/bits/fs_path.h"
}

build_parts() {
    fetch zlib
    fetch bzip2
    fetch sqlite3
    (cd "$windows/sources/sqlite3" && ./configure --quiet && make --quiet sqlite3.c) >/dev/null
    (cd "$windows/downloads" && apt_for_sources source --download-only --tar-only liblzf >/dev/null)
    mkdir -p "$windows/sources/liblzf"
    tar -xf "$windows"/downloads/liblzf_*.orig.tar.* -C "$windows/sources/liblzf" --strip-components 1
    cp "$windows/sources/liblzf/LICENSE" "$prefix/licences/liblzf.txt"
    install_from parts "$root/cmake/mingw/parts" -DSOURCES="$windows/sources"
}

# The icons as PNG under their own names, which spares Qt's SVG module. Qt goes by a picture's content.
draw_icons() {
    local icon drawn
    mkdir -p "$prefix/icons"
    for icon in "$root"/resources/icons/*.svg; do
        drawn=$prefix/icons/${icon##*/}
        if [[ $icon -nt $drawn ]]; then rsvg-convert --zoom 4 --output "$drawn" "$icon"; fi
    done
}

build_libraries() {
    local feature qt_features=()
    install_packages build mingw cross
    once lists list_sources
    once headers copy_headers
    library lz4/build/cmake -DLZ4_BUILD_CLI=OFF -DLZ4_BUILD_LEGACY_LZ4C=OFF -DCMAKE_C_FLAGS=-DXXH_NAMESPACE=LZ4_
    once parts build_parts
    library libzstd/build/cmake -DZSTD_BUILD_SHARED=OFF -DZSTD_BUILD_PROGRAMS=OFF -DZSTD_LEGACY_SUPPORT=OFF
    library xxhash/cmake_unofficial -DXXHASH_BUILD_XXHSUM=OFF
    library libpng1.6 -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF
    library libjpeg-turbo -DENABLE_SHARED=OFF -DWITH_SIMD=OFF -DCMAKE_C_FLAGS_RELEASE=-O2
    library fmtlib -DFMT_TEST=OFF -DFMT_DOC=OFF
    library pugixml
    library yaml-cpp -DYAML_CPP_BUILD_TESTS=OFF -DYAML_CPP_BUILD_TOOLS=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O1
    library highway -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_TESTS=OFF
    library onetbb -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBBMALLOC_BUILD=OFF -DTBB_ENABLE_IPO=OFF
    library googletest -DCMAKE_CXX_FLAGS_RELEASE=-O1
    # Debian's source lacks the headers for the first two. The rest only save time.
    for feature in accessibility tabletevent calendarwidget concurrent datetimeedit dbus freetype gif graphicsview http \
        jpeg mdiarea pdf printsupport schannel sql style_windowsvista testlib textodfwriter wizard xml; do
        qt_features+=("-DFEATURE_$feature=OFF")
    done
    library qt6-base "${qt_features[@]}" -DINPUT_opengl=no -DBUILD_SHARED_LIBS=ON -DQT_HOST_PATH=/usr \
        -DQT_HOST_PATH_CMAKE_DIR="/usr/lib/$(gcc -dumpmachine)/cmake" -DFEATURE_zstd=OFF \
        -DQT_USE_DEFAULT_CMAKE_OPTIMIZATION_FLAGS=ON -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG -w"
    draw_icons
} >&2

# cross_build TARGET...
cross_build() {
    build_libraries
    if [[ ! -f $windows/stipple/build.ninja ]]; then
        cmake -S "$root" -B "$windows/stipple" "${cross[@]}" -DSTIPPLE_VTK=OFF -DSTIPPLE_ICONS="$prefix/icons" \
            -DQT_HOST_PATH=/usr -DQT_HOST_PATH_CMAKE_DIR="/usr/lib/$(gcc -dumpmachine)/cmake" \
            -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG"
    fi
    ninja -C "$windows/stipple" -j "$(nproc)" "$@"
}

runtime_library() {
    x86_64-w64-mingw32-g++-posix -print-file-name="$1"
}

# Keeps Wine up between programs, and shows it the libraries that the zip would have beside them.
start_wine() {
    install_packages wine
    WINEPATH="$prefix/bin;$(dirname "$(runtime_library libstdc++-6.dll)");$(dirname "$(runtime_library libwinpthread-1.dll)")"
    export WINEPATH
    mkdir -p "$WINEPREFIX"
    # It refuses if it is up already.
    wineserver --persistent=30 || true
    wineboot >/dev/null 2>&1
}
