# shellcheck disable=SC2154,SC2034,SC2016 # repository.bash sets `flags` and `build`; $at is jq's
load ../../helpers
load repository

setup_file() {
    start_repository
    commit a right && commit b right && commit c slow "Make it slow" && commit d slow
    commit e broken && commit f wrong && commit g right && commit h right
}

@test "a step is put at its commit, each commit is built once, and nothing is left behind" {
    echo 'not C' >variant.c
    run -1 track a..d --kernel steady
    contains "$output" "Make it slow"
    holds '.outcome == "fail" and (.cases | map({(.kernel): .}) | add
        | (.steady | .steps == [] and (.total_percent | fabs) < 75)
        and (.varied | .total_percent > 500 and [.commits[].commit] == [$at.a, $at.b, $at.c, $at.d]
            and [.steps[] | .commit, .candidates] == [$at.c, 1] and .steps[0].low_percent > 75))'
    [ "$(sort ../built | xargs)" = "a b c d" ]
    [ "$(git status --porcelain --ignored)" = " M variant.c" ]
    [ "$(git worktree list | wc -l)" = 1 ]
    [ -z "$(ls ../cache/skinlab/builds)" ]
}

@test "commits that do not build or are wrong are shown, and narrow a step to a range" {
    run -0 track a..h --threshold 50
    contains "$output" "(3 commits)"
    contains "$output" "unbuildable"
    holds '.cases[0] | [.commits[4, 5].status] == ["unbuildable", "wrong"]
        and [.steps[] | .commit, .after, .candidates] == [$at.c, $at.b, 1, $at.g, $at.d, 3]
        and .steps[1].change_percent < -50'
    run -1 grep -F "$BATS_TEST_TMPDIR" ../history.json
}

@test "an end that is wrong fails, and one that does not build hides no slowdown" {
    run -1 track b..e
    rm ../history.json
    run -3 track d..e
    run -1 track d..f
    contains "$output" "wrong"
}

@test "a base that does not build gives way to the first commit that runs" {
    run -0 track e..h
    holds '.cases[0] | [.commits[].status] == ["unbuildable", "wrong", "measured", "measured"]
        and .steps == [] and (.total_percent | fabs) < 75'
}

@test "after an interrupt, the same command goes on" {
    # The build of b sends the signal, once.
    flags[-1]="[ \$(git describe --tags) != b ] || ! mkdir '$BATS_TEST_TMPDIR/once' ||
        { kill -TERM \$PPID; sleep 60; }; $build"
    run -1 track a..d
    contains "$output" "interrupted"
    holds '.partial and [.cases[0].commits[].commit] == [$at.a, $at.d]'
    run -1 track a..d
    holds '(.partial | not) and [.cases[0].steps[].commit] == [$at.c]'
    [ "$(sort ../built | xargs)" = "a b c d" ]
    [ "$(git worktree list | wc -l)" = 1 ]
}

@test "a finished history is not measured again, nor passed off as another build's" {
    run -1 track b..c
    cp ../history.json ../before.json
    run -1 track b..c
    [ "$(sort ../built | xargs)" = "b c" ]
    run -2 track b..c --build "CFLAGS=-O3; $build"
    contains "$output" "another --build"
    cmp ../history.json ../before.json
}

@test "a merge is one commit" {
    git checkout -q -b side h && commit s1 slow && commit s2 slow
    git checkout -q main && git merge -q --no-ff -m merged side && git tag merged
    run -1 track h..main
    holds '[.cases[0] | .commits[].commit, .steps[].commit] == [$at.h, $at.merged, $at.merged]'
}

@test "bad usage is refused, and changes no file" {
    echo '{"benchmarks": []}' >../results.json
    while IFS='|' read -r arguments message; do
        # shellcheck disable=SC2086
        run -2 track $arguments
        contains "$output" "$message"
    done <<'CASES'
|give a RANGE
a..nonesuch|'nonesuch' is not a commit
d..a|does not come after
a...d|with two dots
a..b --accept h|has no commit
a..b --kernel nonesuch|nonesuch
a..b --artifact other.so|the build left no other.so
a..b --build false|no commit gives a library
a..b --plugin x.so|--plugin does not go
a..b -o ../results.json|not a history
a..b -o ../nowhere/history.json|nowhere
CASES
    [ ! -e ../history.json ]
    [ "$(<../results.json)" = '{"benchmarks": []}' ]
    cd .. && run -2 track a..b -o history.json
    contains "$output" "inside the repository"
}
