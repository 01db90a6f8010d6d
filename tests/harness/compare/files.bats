load ../../helpers
load plugins

# timed NAME=NANOSECONDS...: the recorded run, with those times for every repetition.
timed() {
    jq '($ARGS.positional | map(split("=") | {(.[0]): (.[1] | tonumber)}) | add) as $times
        | .benchmarks |= map(select($times[.kernel]) | .real_time = $times[.kernel] | .bind_ns = 1e6)' \
        "$BATS_FILE_TMPDIR/run.json" --args "$@"
}

setup_file() {
    skinlab run --kernel naive,aos,padded --dataset random:vertices=100 --repetitions 3 \
        --min-time 0.001 -o "$BATS_FILE_TMPDIR/run.json"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    timed naive=1000 aos=1000 padded=1000 >base.json
    timed naive=1200 aos=1030 padded=500 >new.json
}

@test "files are unpaired, and their intervals widened by the noise floor" {
    run -1 skinlab compare base.json new.json --noise-floor 10% -o out.json
    contains "$output" "unpaired"
    contains "$output" "noise floor of 10%"
    [ "$(verdicts out.json)" = "naive=slower aos=undecided padded=faster" ]
    jq -e '(.paired | not) and (.cases[0] | [.low_percent, .change_percent, .high_percent]
        | map(round)) == [9, 20, 32]' out.json
}

@test "a failure outranks an undecided case, which outranks a pass" {
    run -1 skinlab compare base.json new.json
    run -3 skinlab compare base.json new.json --kernel aos,padded
    run -0 skinlab compare base.json new.json --kernel padded
    run -0 skinlab compare base.json new.json --threshold 40
}

@test "an allowed slowdown passes and is listed" {
    run -3 skinlab compare base.json new.json --allow 'naive/random*'
    run -0 skinlab compare base.json new.json --allow naive --allow 'a?s' -o out.json
    contains "$output" "slower (allowed)"
    jq -e '[.cases[] | .allowed] == [true, true, false] and .cases[0].verdict == "slower"' out.json
}

@test "a pattern that matches nothing is named" {
    run -2 skinlab compare base.json new.json --kernel padded,niave
    contains "$output" "'niave' matches no kernel"
    run -1 skinlab compare base.json new.json --allow naive,aos
    contains "$output" "one pattern per flag"
}

@test "a case that failed or vanished is never faster" {
    jq '.skipped = [first(.benchmarks[] | select(.kernel == "aos")) + {status: "wrong", reason: "NaN"}]
        | .benchmarks |= map(select(.kernel == "padded"))' new.json >broken.json
    run -1 skinlab compare base.json broken.json --allow '*' -o out.json
    [ "$(verdicts out.json)" = "naive=missing aos=wrong padded=faster" ]
}

@test "a file from an interrupted run never passes, on either side" {
    jq '.context.skinlab.partial = true | .benchmarks |= map(select(.kernel == "aos"))' base.json >cut.json
    for files in "cut.json base.json" "base.json cut.json"; do
        # shellcheck disable=SC2086
        run -3 skinlab compare $files --threshold 40 --allow '*' -o out.json
        jq -e '.partial and .outcome == "undecided"
            and ([.cases[].verdict] | sort) == ["same", "undecided", "undecided"]' out.json
    done
    run -3 skinlab compare cut.json cut.json --threshold 40
    jq '.context.skinlab += {partial: false, shard: "1/3"}' cut.json >shard.json
    run -3 skinlab compare shard.json base.json --threshold 40
}

@test "bind and the bound mesh have thresholds of their own" {
    jq '.benchmarks |= map(if .kernel == "aos" then .bind_ns = 21e6
        elif .kernel == "padded" then .bytes_per_vertex += 1000 else . end)' base.json >grown.json
    run -1 skinlab compare base.json grown.json --threshold 40 -o out.json
    [ "$(verdicts out.json)" = "naive=same aos=slower padded=larger" ]
    contains "$output" "bind takes 21.0 ms, up from 1.00"
    run -0 skinlab compare base.json grown.json --threshold 40 --bind-threshold 3000 --bytes-threshold 1e5
}

@test "another machine or dataset is refused by name, unless forced" {
    jq '.context.skinlab.machine.cpu.model = "Z80"' base.json >machine.json
    run -2 skinlab compare base.json machine.json -o out.json
    contains "$output" "Z80"
    [ ! -e out.json ]
    jq '.context.skinlab.machine.cpu.generation = "older"' base.json >older.json
    jq '.context.skinlab.machine.cpu.generation = "newer"' base.json >newer.json
    run -2 skinlab compare older.json newer.json
    contains "$output" '"older" against "newer"'
    jq '.context.skinlab.datasets[0].hash = "feed"' base.json >dataset.json
    run -2 skinlab compare base.json dataset.json
    contains "$output" "hash of dataset random"
    run -0 skinlab compare base.json dataset.json --force --threshold 40
    contains "$output" "warning"
}

@test "another commit or label is what a comparison is for" {
    jq '.context.skinlab += {commit: "abc", label: "other", version: "9"}' base.json >later.json
    run -0 skinlab compare base.json <(cat later.json) --threshold 40
}

@test "Markdown leads with what changed, and JUnit counts it" {
    run -1 skinlab compare base.json new.json --threshold 10 --markdown out.md --junit out.xml
    [ "$(head -n 1 out.md)" = "### Fail: 1 slower, 1 faster, 1 same" ]
    contains "$(sed '/<details>/q' out.md)" "| 10.0 | 12.0 | +20.00% |"
    contains "$(sed -n '/<details>/,$p' out.md)" '| aos/random'
    need_program xmllint
    [ "$(xmllint --xpath 'concat(//@tests, //@failures, //testcase[failure]/@classname)' out.xml)" = 31naive ]
}
