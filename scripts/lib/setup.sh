# shellcheck shell=bash
# Shared by the scripts. All output goes to standard error, which leaves standard output to the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build/release
conda_prefix=$root/build/conda

# listed_for JOB...: what packages.txt lists for those jobs, one on a line.
listed_for() {
    local job names
    while read -r job names; do
        if [[ " $* " == *" $job "* ]]; then tr ' ' '\n' <<<"$names"; fi
    done <"$root/scripts/packages.txt" | sort -u
}

not_installed() {
    comm -23 <(sort -u) <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p' | sort -u)
}

apt_version_of() {
    LC_ALL=C apt-cache policy "$1" | sed -n '/Candidate: [0-9]/s/.*: //p'
}

# install_through_apt JOB...: returns 1 on another system, without root, or on a release that is too old.
install_through_apt() {
    local name missing=() as_root=()
    grep -qE '^ID(_LIKE)?=.*(debian|ubuntu)' /etc/os-release 2>/dev/null || return 1
    mapfile -t missing < <(listed_for "$@" | grep -v '^?' | not_installed)
    if ((${#missing[@]} == 0)); then return; fi
    if ((EUID != 0)); then
        echo "Stipple needs ${missing[*]}"
        as_root=(sudo)
        { command -v sudo >/dev/null && sudo true; } || return 1
    fi
    # Another repository of the user's may be out of order, and the install says whether that matters.
    "${as_root[@]}" apt-get update -qq || true
    name=$(apt_version_of qt6-base-dev)
    dpkg --compare-versions "${name:-0}" ge 6.4 || return 1
    for name in $(listed_for "$@" | sed -n 's/^?//p' | not_installed); do
        if [[ -n $(apt_version_of "$name") ]]; then missing+=("$name"); fi
    done

    echo "Installing ${missing[*]}"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" || exit
    configure_again
}

# from_conda_forge PREFIX ARGUMENT...: makes an environment anew, whole or not at all. Returns 1 with no installer.
from_conda_forge() {
    local prefix=$1 installer
    installer=$(type -P micromamba mamba conda | head -n 1) || true
    [[ -n $installer ]] || return 1
    echo "Installing ${prefix#"$root/"} from conda-forge"
    rm -rf "$prefix"
    if ! timeout 3600 "$installer" create -q -y -p "$prefix" --override-channels -c conda-forge "${@:2}"; then
        rm -rf "$prefix"
        return 2
    fi
    configure_again
}

# The environment has the compiler too, so it takes no more than these variables to build in it.
install_through_conda() {
    local list=$root/scripts/packages-conda.txt names
    if ! cmp -s "$list" "$conda_prefix/packages.txt"; then
        mapfile -t names < <(grep -v '^#' "$list" | tr ' ' '\n')
        from_conda_forge "$conda_prefix" "${names[@]}" || return
        cp "$list" "$conda_prefix/packages.txt"
        rm -f "$build/build.ninja"
    fi
    export PATH=$conda_prefix/bin:$PATH CMAKE_PREFIX_PATH=$conda_prefix CC=gcc CXX=g++
}

# So that the build finds what is new.
configure_again() {
    touch -c "$build/CMakeCache.txt"
}

# install_packages JOB...: installs what those jobs need and is missing. STIPPLE_PACKAGES chooses the way: apt, conda
# or none. By default it is the first that can serve, or conda once that has been used.
install_packages() {
    local way=${STIPPLE_PACKAGES:-}
    if [[ -z $way && -d $conda_prefix ]]; then way=conda; fi
    mkdir -p "$root/build"
    if [[ $way == none ]] || { [[ $way != conda ]] && install_through_apt "$@"; }; then return; fi
    if [[ $way != apt ]] && install_through_conda; then
        if [[ " $* " == *" test "* ]] && ! command -v xvfb-run >/dev/null; then
            echo "The window's tests need xvfb-run, which conda-forge lacks: install your system's Xvfb package."
        fi
    elif [[ ! -f $build/build.ninja ]]; then
        echo "Nothing could be installed for you. That takes root on Debian 12, Ubuntu 24.04 or later, or else"
        echo "micromamba, mamba or conda. Install one of those and run this again, or install your system's"
        echo "equivalents of these Debian packages:"
        listed_for "$@" | tr -d '?' | xargs | fold -s -w 110 | sed 's/^/  /'
    fi
} >&2 </dev/null

# install_optional NAME FILE LOSS ARGUMENT...: makes the environment build/NAME unless it has FILE. All else works
# without it, so a failure is only reported, and is tried again a day later.
install_optional() (
    local prefix=$root/build/$1 failed=$root/build/$1-failed status=0
    exec 9>"$root/build/.$1-lock"
    flock 9
    if [[ -e $prefix/$2 || -n $(find "$failed" -mtime -1 2>/dev/null) ]]; then return; fi
    from_conda_forge "$prefix" "${@:4}" || status=$?
    if ((status == 2)); then
        touch "$failed"
        echo "$1 could not be installed, so $3. Delete $failed to try again."
    fi
) >&2 </dev/null

# install_readers: puts LASzip and pdal, which Debian 12 lacks, where the build and the programs look for them.
install_readers() {
    if [[ ! -d $conda_prefix && ! -d /usr/include/laszip ]]; then
        # Alone, or the program would load that environment's C++ library too.
        install_optional laszip lib/liblaszip.so "LAZ files will need pdal" --no-deps laszip
    fi
    install_optional pdal bin/pdal "PTX files will not open" libpdal-core libpdal-e57
}

# build_targets TARGET...: configures when needed, then builds. With nothing to do, it prints nothing.
build_targets() (
    # Two scripts started at once must not build in one folder together.
    mkdir -p "$build"
    exec 9>"$build/.lock"
    flock 9
    if [[ ! -f $build/build.ninja ]]; then cmake -S "$root" --preset release --fresh -Wno-dev; fi
    # Compiling PCL's headers takes over a gigabyte a job.
    local jobs
    jobs=$(awk -v cores="$(nproc)" '/MemTotal/ { n = int($2 / 1500000); print (n < 1 ? 1 : n < cores ? n : cores) }' /proc/meminfo)
    ninja -C "$build" -j "$jobs" "$@" | sed -u -e '/^ninja: Entering/d' -e '/^ninja: no work/d' -e '/Re-checking globbed/d'
) >&2 </dev/null
