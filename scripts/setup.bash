# Sourced by the scripts that install and build. The one list of Debian packages, by purpose.
# shellcheck shell=bash

declare -A packages
packages[libraries]="libcairo2-dev libcglm-dev libcjson-dev libcsv-dev
    libglib2.0-dev libhwloc-dev libsmartcols-dev libxxhash-dev libyajl-dev"
packages[build]="gcc g++ libc6-dev meson ninja-build pkgconf git gnuplot-nox fonts-dejavu-core
    ${packages[libraries]}
    libassimp-dev libdraco-dev libmeshoptimizer-dev libminizip-dev libstb-dev libxml2-dev
    libembree-dev liblapacke-dev libsuitesparse-dev zlib1g-dev"
packages[peer]="libogre-1.12-dev"
packages[test]="assimp-testmodels bats jq libcmocka-dev libsimde-dev libxml2-utils time"
packages[aarch64]="g++-aarch64-linux-gnu gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"
packages[wasm]="dpkg-dev emscripten"
packages[windows]="dpkg-dev g++-mingw-w64-x86-64-posix"
packages[heavy]="${packages[aarch64]} ${packages[wasm]} ${packages[windows]}
    clang clang-tools cmake libclang-rt-dev libwine-dev lld llvm wine wine64 chromium
    blender libbenchmark-tools linux-perf python3-scipy valgrind
    iproute2 munge openssh-client openssh-server parallel rsync slurm-client slurmctld slurmd"
packages[clang]="clang"
packages[node]="nodejs npm"
packages[fresh]="assimp-testmodels debootstrap git"
packages[lint]="clang-format clang-tidy flake8 mypy shellcheck"
npm_packages=(three@0.188.0 gltf-validator@2.0.0-dev.3.10)

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # for the scripts that source this
build=${SKINLAB_BUILD:-$root/build}

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

# quietly COMMAND...: shows the output only if the command fails, and then exits.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    printf '%s\n' "$output" >&2
    say "failed: $*"
    exit 2
}

# install_packages PURPOSE...
install_packages() {
    [[ -z ${SKINLAB_NO_INSTALL:-} ]] || return 0
    local purpose name missing=() as_root=()
    for purpose; do
        for name in ${packages[$purpose]}; do
            dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null | grep -qx installed ||
                missing+=("$name")
        done
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        say "this is not Debian; going on, in case you have the likes of: ${missing[*]}"
        return
    fi
    say "missing packages: ${missing[*]}"
    if [[ $(id -u) != 0 ]]; then
        as_root=(sudo)
        if ! command -v sudo >/dev/null || ! sudo true; then
            say "installing them needs root or sudo. As root, run"
            echo "    apt-get update && apt-get install --no-install-recommends ${missing[*]}" >&2
            say "or, if you have them from elsewhere, set SKINLAB_NO_INSTALL=1"
            exit 2
        fi
    fi
    say "installing them"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q
        -o DPkg::Lock::Timeout=300)
    # One dead third-party source fails the update, yet leaves Debian's lists usable.
    "${apt[@]}" update >/dev/null || true
    quietly "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# Installs Node, and npm_packages in node_modules/, where any script of the checkout finds them.
install_node_packages() {
    local stamp=$root/node_modules/installed
    [[ -z ${SKINLAB_NO_INSTALL:-} ]] || return 0
    # Debian's npm conflicts with a Node from elsewhere, which brings its own.
    command -v npm >/dev/null || install_packages node
    [[ $(cat "$stamp" 2>/dev/null) != "${npm_packages[*]}" ]] || return 0
    say "installing from npm: ${npm_packages[*]}"
    quietly npm install --prefix "$root" --no-save --ignore-scripts --no-audit "${npm_packages[@]}"
    echo "${npm_packages[*]}" >"$stamp"
}

# compile FOLDER [MESON OPTION...]. Configures each time, to find packages installed since.
compile() {
    local folder=$1 again=()
    shift
    [[ ! -f $folder/build.ninja ]] || again=(--reconfigure)
    say "building in $folder"
    quietly meson setup "${again[@]}" "$@" "$folder" "$root"
    local jobs=(-j "$(nproc)")
    if [[ -t 2 ]]; then
        ninja -C "$folder" "${jobs[@]}" >&2 || exit 2
    else
        quietly ninja -C "$folder" "${jobs[@]}"
    fi
}

# run_tests FOLDER [ARGUMENT OF MESON TEST...]
run_tests() {
    local folder=$1
    shift
    rm -f "$folder/meson-logs/testlog.json"
    meson test -C "$folder" --no-rebuild --print-errorlogs "$@" </dev/null
}

# count_tests LOG: prints the closing line, and fails unless some passed and none failed.
count_tests() {
    local counts
    counts=$(jq -rs -f "$root/scripts/count-tests.jq" "$1") || return
    echo "$counts"
    [[ ${counts##*$'\n'} == [1-9]*" passed, 0 failed"* ]]
}
