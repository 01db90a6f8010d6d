# Sourced by what cross-builds. A sysroot is a folder with the libraries that skinlab needs on
# another platform, and sysroot.ini, which meson takes after that platform's file here. Making one
# needs no root, and leaves this machine's own packages and architectures alone.
# shellcheck shell=bash

cross=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# Debian's Emscripten needs modules that only Debian's own Node finds unaided.
export NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs

# private_apt STATE ARGUMENT...: apt-get, with its lists and downloads in a folder.
private_apt() {
    mkdir -p "$1"/{lists,archives}/partial
    touch "$1/status"
    apt-get -qy -o Dir::State="$1" -o Dir::State::status="$1/status" -o Dir::Cache="$1" \
        -o Debug::NoLocking=true "${@:2}"
}

# unpack_arm64 SYSROOT PACKAGE...
unpack_arm64() {
    local sysroot=$1 package link
    local apt=(private_apt "$1/apt" -o APT::Architecture=arm64 -o APT::Architectures::=arm64)
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends libc6-dev "${@:2}"
    for package in "$sysroot"/apt/archives/*.deb; do
        dpkg-deb -x "$package" "$sysroot"
    done
    rm -r "$sysroot/apt"
    # Absolute links would lead out of the folder.
    find "$sysroot" -lname '/*' -print0 | while IFS= read -rd '' link; do
        ln -sfn "$sysroot$(readlink "$link")" "$link"
    done
}

# Debian builds cmocka, cJSON and yajl for neither Windows nor WebAssembly, so its sources of them
# are taken from the mirror that this machine uses.
unpack_sources() {
    local line='deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'
    [[ ! -f $1/unpacked ]] || return 0
    mkdir -p "$1"
    apt-get indextargets --no-release-info --format "$line \$(REPO_URI) \$(RELEASE) main" \
        "Release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" 'Component: main' |
        grep -E '/debian/? ' | sort -u >"$1/sources.list"
    local apt=(private_apt "$1/apt" -o Dir::Etc::SourceList="$1/sources.list"
        -o Dir::Etc::SourceParts=-)
    "${apt[@]}" update
    (cd "$1" && "${apt[@]}" source cjson cmocka yajl)
    # The tests ask for TAP through the environment, which WebAssembly does not see.
    sed -i 's/\(global_msg_output = CM_OUTPUT_\)STDOUT/\1TAP/' "$1"/cmocka-*/src/cmocka.c
    rm -r "$1/apt"
    touch "$1/unpacked"
}

# add_library SYSROOT COMPILER ARCHIVER NAME ARGUMENT...: a static library and its pkg-config file.
add_library() {
    local sysroot=$1 name=$4
    mkdir -p "$sysroot"/{usr/lib/pkgconfig,objects}
    (cd "$sysroot/objects" && "$2" -c -O2 -w -I"$sysroot/usr/include" "${@:5}")
    "$3" rcs "$sysroot/usr/lib/lib${name#lib}.a" "$sysroot"/objects/*.o
    rm -r "$sysroot/objects"
    printf '%s\n' "Name: $name" "Description: $name" 'Version: 1' \
        "Libs: $sysroot/usr/lib/lib${name#lib}.a" >"$sysroot/usr/lib/pkgconfig/$name.pc"
}

# build_from_sources SYSROOT SOURCES COMPILER ARCHIVER [json]
build_from_sources() {
    local include=$1/usr/include sources=$2 add=(add_library "$1" "$3" "$4")
    (flock 9 && unpack_sources "$sources") 9>"$sources.lock"
    mkdir -p "$include/yajl"
    cp -r /usr/include/{cglm,xxhash.h} "$sources"/{cmocka-*/include/cmocka.h,cjson-*/cJSON.h} "$include"
    # cmocka 1.1.5 defines uintptr_t anew unless told so, and cJSON takes itself for a DLL.
    sed -i '1i #include <stdint.h>\n#define _UINTPTR_T' "$include/cmocka.h"
    sed -i '1i #define CJSON_HIDE_SYMBOLS' "$include/cJSON.h"
    cp "$sources"/yajl-*/src/api/*.h "$include/yajl"
    "${add[@]}" cmocka -DHAVE_{INTTYPES,MALLOC,SIGNAL,STRINGS}_H "$sources"/cmocka-*/src/cmocka.c \
        -idirafter "$sources"/cmocka-*/include
    [[ ${5:-} ]] || return 0
    "${add[@]}" libcjson -DCJSON_HIDE_SYMBOLS "$sources"/cjson-*/cJSON.c
    "${add[@]}" yajl "$sources"/yajl-*/src/yajl{,_alloc,_buf,_encode,_lex,_parser}.c
}

# make_sysroot FOLDER PLATFORM [ARM64 PACKAGE...]: makes FOLDER/PLATFORM, unless it is there, and
# sets `cross_files` to meson's arguments for it.
make_sysroot() {
    local sysroot=$1/$2 sources=$1/sources platform=$2 runner
    shift 2
    # shellcheck disable=SC2034 # for the caller
    cross_files=(--cross-file "$cross/$platform.ini" --cross-file "$sysroot/sysroot.ini")
    [[ $(cat "$sysroot/made" 2>/dev/null) != "with $*" ]] || return 0
    mkdir -p "$sysroot"
    case $platform in
    aarch64)
        unpack_arm64 "$sysroot" "$@"
        runner="['qemu-aarch64', '-L', sysroot]"
        ;;
    windows)
        build_from_sources "$sysroot" "$sources" x86_64-w64-mingw32-{gcc-posix,ar} json
        runner="'wine'"
        ;;
    wasm)
        build_from_sources "$sysroot" "$sources" emcc emar
        runner="'node'"
        ;;
    esac
    {
        printf '%s\n' '[constants]' "sysroot = '$sysroot'" '[binaries]' "pkgconfig = 'pkg-config'" \
            "exe_wrapper = $runner"
        if [[ $platform == aarch64 ]]; then
            echo "c = ['aarch64-linux-gnu-gcc', '--sysroot=' + sysroot]"
            echo "cpp = ['aarch64-linux-gnu-g++', '--sysroot=' + sysroot]"
            printf '%s\n' '[properties]' 'sys_root = sysroot'
        else
            printf '%s\n' '[built-in options]' "c_args = ['-isystem', sysroot / 'usr/include']" \
                '[properties]'
        fi
        echo "pkg_config_libdir = [sysroot / 'usr/lib/pkgconfig', sysroot / 'usr/share/pkgconfig'," \
            "sysroot / 'usr/lib/aarch64-linux-gnu/pkgconfig']"
    } >"$sysroot/sysroot.ini"
    echo "with $*" >"$sysroot/made"
}
