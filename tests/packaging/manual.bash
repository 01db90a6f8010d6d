# For the tests that do what the manual says, word for word.
# shellcheck shell=bash

# snippet PAGE HEADING NUMBER: that fenced block under that heading, counted from 1.
snippet() {
    awk -v heading="$2" -v wanted="$3" '
        /^```/ { inside = !inside; number += inside && here; next }
        !inside && /^#/ { sub(/^#+ /, ""); here = $0 == heading }
        inside && here && number == wanted { print; found = 1 }
        END { exit !found }' "$SOURCE_DIR/docs/$1.md" | sed "s|\bURL\b|file://$REPOSITORY|"
}

# follow PAGE HEADING NUMBER: runs a snippet. What its last command prints is left in `printed`.
follow() {
    snippet "$@" >steps
    bash -ex <(head -n -1 steps)
    bash -ex <(tail -n 1 steps) >printed
}

# Makes $REPOSITORY, which holds the working tree on a branch named main.
publish_sources() {
    export REPOSITORY=$BATS_FILE_TMPDIR/repository
    git init -qb main "$REPOSITORY"
    tar -cC "$SOURCE_DIR" --exclude='./build*' --exclude=./{.git,node_modules,out} . |
        tar -xC "$REPOSITORY"
    git -C "$REPOSITORY" add -A
    git -C "$REPOSITORY" -c user.name=test -c user.email=test@example.org commit -qm Sources
}

# unoptimise COMPILER...: puts stand-ins on the PATH that override the flags asked for, and so take
# a fraction of the time. They note those flags in $COMMANDS.
unoptimise() {
    local name folder=$BATS_FILE_TMPDIR/compilers
    mkdir -p "$folder"
    for name; do
        # shellcheck disable=SC2016
        printf '#!/bin/sh\necho "$*" >>"${COMMANDS:-/dev/null}"\nexec %s "$@" -O0 -g0\n' \
            "$(command -v "$name")" >"$folder/$name"
        chmod +x "$folder/$name"
    done
    PATH=$folder:$PATH
}

# write_cmake_project [LINE]: the manual's, with that line in place of those of FetchContent.
write_cmake_project() {
    cp "$SOURCE_DIR/examples/skin.c" .
    snippet library 'With CMake' 1 >CMakeLists.txt
    (($# == 0)) || sed -i -e "s/^include(FetchContent)/$1/" -e /FetchContent/d CMakeLists.txt
}

# is_bent_bar FILE: it holds what examples/skin.c should print.
is_bent_bar() {
    diff <(printf '%s\n' '0 0 0' '1 0 0' '1 1 0') <(tr -d '\r' <"$1" | sed 's/-0\b/0/g')
}
