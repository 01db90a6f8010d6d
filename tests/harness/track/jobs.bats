# One commit at a time, as in CI.
# shellcheck disable=SC2154,SC2016 # repository.bash sets `flags`; $at is jq's
load ../../helpers
load repository

setup_file() {
    start_repository
    commit a right && commit b right && commit c slow && commit d slow && commit e absent
}

branch() {
    "$SOURCE_DIR/scripts/track-branch" "$@"
}

@test "jobs fail from a slowdown on, until it is accepted" {
    run -0 track a
    run -0 track b
    run -1 track c
    run -1 track d
    run -0 skinlab track --accept c -o ../history.json
    contains "$output" "Pass"
    run -0 track d
    holds '.cases[0] | .total_percent > 500 and [.steps[].commit] == [$at.c]
        and .commits[3].anchor.commit == $at.c'
    run -1 track e
    contains "$output" "missing"
    run -0 track e --accept e
}

@test "a ratio from another CPU is marked" {
    track a..b
    run -0 skinlab track -o ../history.json
    [[ $output != *"another CPU"* ]]
    jq '(.. | objects | select(has("cpu")).cpu) = "Z80"' ../history.json >../moved.json
    run -1 track c -o ../moved.json
    contains "$output" "another CPU"
    holds '[.cases[0].commits[].other_cpu] == [false, false, true]' ../moved.json
}

@test "jobs that add to one file at once lose nothing" {
    local name jobs=()
    for name in a b c d; do
        track $name >"../$name.log" 2>&1 3>&- &
        jobs+=($!)
    done
    for name in "${jobs[@]}"; do wait "$name" || [ $? = 1 ]; done
    holds '[.cases[0].commits[].commit] == [$at.a, $at.b, $at.c, $at.d]'
    run -1 track d
    holds '[.cases[0].steps[].commit] == [$at.c]'
}

@test "a job whose push loses the race keeps both its commit and the winner's" {
    git init -q --bare ../remote && git remote add origin ../remote
    run -0 branch a "${flags[@]}"
    git clone -q . ../rival && git -C ../rival remote set-url origin ../remote
    # The rival job runs from start to end just before this one's first push.
    printf '#!/bin/bash\nrm "$0"; unset "${!GIT_@}"; cd ../rival && %s\n' \
        "$(printf '%q ' "$SOURCE_DIR/scripts/track-branch" b "${flags[@]}")" >.git/hooks/pre-push
    chmod +x .git/hooks/pre-push
    run -1 branch c "${flags[@]}"
    run -0 branch --accept c
    git -C ../remote show skinlab-history:history.json >../history.json
    holds '[.cases[0].commits[].commit] == [$at.a, $at.b, $at.c] and .commits[2].accepted'
    [ -z "$(git status --porcelain)" ]
}

@test "a branch keeps its other files, and a push that is refused is an error" {
    git clone -q --bare . ../remote && git remote add origin ../remote
    git push -q origin a:refs/heads/pages
    run -0 branch a "${flags[@]}" --branch=pages
    [ "$(git -C ../remote ls-tree --name-only pages | xargs)" = "history.json variant.c" ]
    printf '#!/bin/sh\nexit 1\n' >../remote/hooks/pre-receive && chmod +x ../remote/hooks/pre-receive
    run -2 branch b "${flags[@]}" --branch pages -o ../history.json
    contains "$output" "cannot push"
    holds '.commits | length == 2'
}

@test "a history of another branch, or a clone too shallow for it, is refused" {
    track a..b
    cp ../history.json ../before.json
    git clone -q --depth 1 "file://$PWD" ../shallow
    git checkout -q -b side a && commit other right
    run -2 track other
    contains "$output" "another branch"
    cd ../shallow
    run -2 track HEAD
    contains "$output" "--unshallow"
    cmp ../history.json ../before.json
}

@test "a hook can track, and the commit being made keeps its files" {
    git worktree add -q -b side ../side && cd ../side
    printf '#!/bin/bash\n%s\n' "$(printf '%q ' skinlab track a "${flags[@]}" -o ../history.json)" \
        >"$(git rev-parse --git-path hooks/pre-commit)"
    chmod +x "$(git rev-parse --git-path hooks/pre-commit)"
    echo mine >variant.c
    git commit -qam hooked
    [ "$(git show HEAD:variant.c)" = mine ]
    [ "$(<../built)" = a ]
    holds '.cases[0].commits[0].status == "measured"'
}

@test "accepting a commit that is wrong or does not build lets no later slowdown through" {
    git checkout -q -b side b
    commit f wrong && commit g broken && commit h slow
    run -0 track b
    run -1 track f --accept f
    run -3 track g --accept g
    run -1 track h
    cp ../history.json ../before.json
    run -2 skinlab track --accept f -o ../history.json
    contains "$output" "cannot be accepted"
    cmp ../history.json ../before.json
}
