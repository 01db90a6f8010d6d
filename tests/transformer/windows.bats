#!/usr/bin/env bats
# Cross-builds transformer for Windows. Debian has neither cJSON nor yajl for MinGW, so the program
# is compiled with Debian's headers and linked to import libraries for DLLs that are not built.

load ../helpers

tools=x86_64-w64-mingw32

# import_library PACKAGE NAME CFLAGS
import_library() {
    {
        printf 'LIBRARY lib%s.dll\nEXPORTS\n' "$2"
        nm -Dj --defined-only "$(pkgconf --variable=libdir "$1")/lib$2.so"
    } >"$2.def"
    $tools-dlltool -d "$2.def" -l "lib/lib$2.dll.a"
    cat >"lib/$1.pc" <<END
Name: $1
Description: import library
Version: $(pkgconf --modversion "$1")
Cflags: $3
Libs: -L$PWD/lib -l$2
END
}

@test "transformer builds with MinGW" {
    need_program $tools-g++-posix
    mkdir include lib
    cp "$(pkgconf --variable=includedir libcjson)"/{cjson/cJSON.h,xxhash.h} include
    cp -r /usr/include/{cglm,yajl} include
    import_library libcjson cjson -DCJSON_IMPORT_SYMBOLS
    import_library yajl yajl -DYAJL_SHARED
    cat >mingw.ini <<END
[binaries]
c = '$tools-gcc-posix'
cpp = '$tools-g++-posix'
ar = '$tools-ar'
strip = '$tools-strip'
pkgconfig = 'pkgconf'
[properties]
pkg_config_libdir = '$PWD/lib'
[built-in options]
c_args = ['-isystem', '$PWD/include']
[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
END
    meson setup --cross-file mingw.ini --werror -Dharness=disabled -Dtests=disabled -Ddebug=false \
        -Doptimization=1 windows "$SOURCE_DIR"
    ninja -C windows transformer.exe
    run -0 $tools-objdump -p windows/transformer.exe
    contains "$output" "pei-x86-64"
    contains "$output" "DLL Name: libcjson.dll"
}
