# A plugin's repository, in which each commit picks a variant of compare/variant_plugin.c.
# shellcheck shell=bash disable=SC2154 # plugins.bash sets `coarse`
load ../compare/plugins

export SKINLAB=$BUILD_DIR/skinlab
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=test,EMAIL=test@example.invalid}

# commit TAG VARIANT [SUBJECT]. No two commits give the same library, and "broken" gives none.
commit() {
    { variant_source "$2" && echo "const char *tag = \"$1\";"; } >variant.c
    [[ $2 != broken ]] || echo 'not C' >variant.c
    git add -A && git commit -q --allow-empty -m "${3:-$1}" && git tag "$1"
}

start_repository() {
    cd "$BATS_FILE_TMPDIR" || return
    cc -O1 -fPIC -c -I "$SOURCE_DIR" "$BATS_TEST_DIRNAME/../compare/variant_plugin.c"
    git init -q -b main "a repository" && cd "a repository" || return
}

# Each build adds its commit to ../built.
setup() {
    cp -r "$BATS_FILE_TMPDIR/a repository" "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR/a repository" || return
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
    build="git describe --tags >>'$BATS_TEST_TMPDIR/built'
        cc -shared -fPIC -o 'my plugin.so' variant.c '$BATS_FILE_TMPDIR/variant_plugin.o'"
    flags=("${coarse[@]}" --instructions none --artifact 'my plugin.so' --build "$build")
}

# track ARGUMENT...: the kernel `varied`, into ../history.json.
track() {
    skinlab track "${flags[@]}" --kernel varied -o ../history.json "$@"
}

# holds FILTER [FILE]: the filter has the hash of each tag in $at.
holds() {
    local tags
    tags=$(git for-each-ref --format='{"%(refname:short)": "%(objectname)"}' refs/tags | jq -s add)
    jq -e --argjson at "$tags" "$1" "${2:-../history.json}"
}
