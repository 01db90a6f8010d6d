# `report` and `export` of histories and comparisons, from files as each format version wrote them.
load ../../helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$BATS_TEST_DIRNAME/format-1.json" history.json
    cp "$BATS_TEST_DIRNAME/../compare/format-1.json" comparison.json
}

@test "a history's page names the step, its subject and the commit that does not build" {
    skinlab report <(cat history.json) -o out
    local step
    step=$(jq -r '.commits[2].commit[:10]' history.json)
    contains "$(<out/index.html)" "at $step, &quot;Make it slow&quot;"
    contains "$(<out/summary.md)" "| unbuildable | Break the build |"
    contains "$(<out/history.svg)" "at ${step:0:7} Make it slow"
    [ -s out/history.png ]
}

@test "subjects stay text in the page, the plot and the CSV" {
    # shellcheck disable=SC2016
    jq --arg subject '=`touch run`"<script>]]>' '.commits[].subject = $subject' history.json >hostile.json
    skinlab report hostile.json -o out
    [[ -z $(find . "$BUILD_DIR/scripts/plots" -name run) && $(grep -c '<script' out/index.html) == 1 ]]
    contains "$(skinlab export hostile.json)" "\"'=\`touch run\`\"\"<script>]]>\""
    need_program xmllint
    xmllint --noout out/history.svg
}

@test "a history exports its last commit, or the one asked for, as a ratio to the first" {
    local total
    total=$(jq '1 + .cases[0].total_percent / 100' history.json)
    skinlab export history.json --format github-action-benchmark |
        jq -e --argjson total "$total" 'length == 1 and (.[0].value / $total - 1 | fabs) < 1e-5'
    skinlab export history.json --format bencher --commit "$(jq -r '.commits[1].commit[:7]' history.json)" |
        jq -e '.[]."time-over-first-commit" | .lower_value < .value and .value < .upper_value and .upper_value < 1.2'
    run -0 skinlab export history.json --format bencher-v1 --commit "$(jq -r '.commits[3].commit' history.json)"
    contains "$output" "is left out: the build command failed"
    [ "$(skinlab export history.json | wc -l)" = 6 ]
    run -2 skinlab export history.json --commit xyz
}

@test "a comparison of format 1 is drawn and exported" {
    skinlab report comparison.json -o out
    contains "$(<out/summary.md)" "Fail: 1 slower, 1 same"
    contains "$(<out/summary.md)" "1757.41"
    contains "$(<out/comparison.svg)" "varied/random"
    skinlab export comparison.json --format github-action-benchmark |
        jq -e 'map(.value) == [0.996941, 19.5083]'
    skinlab export comparison.json --format bencher-v1 |
        jq -e '[.[][0].measures."time-over-base".lower_value] == [0.979006, 18.5741]'
    contains "$(skinlab export comparison.json)" ',19.5083,18.5741,19.6763,"slower",,"right.so","slow.so"'
}

@test "a damaged history is refused with the cause, by every command" {
    while IFS='|' read -r edit message; do
        jq "$edit" history.json >bad.json
        for command in "track -o bad.json" "export bad.json" "report bad.json -o out"; do
            # shellcheck disable=SC2086
            run -2 skinlab $command
            contains "$output" "$message"
        done
    done <<'CASES'
.format = 2|format 1
.commits = []|needs "commits"
.commits[1].commit = "--help"|a full hash
.commits[1].position = -5|position
.commits[1].commit = .commits[0].commit|twice
.cases[0].commits[0].status = "fine"|status
.cases[0].commits[1].anchor.verdict = 7|verdict
CASES
    run -2 skinlab report history.json comparison.json -o out
    contains "$output" "give it alone"
    [ ! -e out ]
}

@test "a history that lacks a reading, or any part of one, crashes nothing" {
    local path
    while read -r path; do
        jq "delpaths([$path])" history.json >cut.json
        run skinlab track -o cut.json
        ((status <= 3))
    done < <(jq -c 'paths | select(.[2] == "commits" and (.[3] == 0 or .[3] == 2) and length < 6)' history.json)
    [ -s cut.json ]
}

@test "runs of one machine with different builds of a plugin are a history" {
    load ../compare/plugins
    local run name
    cc -O1 -fPIC -c -I "$SOURCE_DIR" "$BATS_TEST_DIRNAME/../compare/variant_plugin.c"
    for run in 1-right 2-right 3-slow; do
        name=${run#*-}
        variant_source "$name" | cc -shared -fPIC -o plugin.so variant_plugin.o -xc -
        skinlab run --plugin plugin.so --kernel varied --dataset random:vertices=200,joints=1,influences=1 \
            --repetitions 9 --min-time 0.001 --no-limits -o run.json
        jq --arg name "$name" '.benchmarks[] += ({right: 1000, slow: 2000}[$name] | {real_time: ., cpu_time: .})' \
            run.json >"$run.json"
    done
    skinlab report 1-right.json 2-right.json 3-slow.json -o out
    grep -F "The largest step is at run 3 (3-slow.json)" out/index.html
    skinlab report 1-right.json 2-right.json -o out
    grep -F "2 machines" out/index.html
}
