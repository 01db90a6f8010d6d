#!/usr/bin/env bats
# shellcheck disable=SC2016 # jq has its own variables

load run

names() {
    jq -r '.benchmarks[] | select(.aggregate_name).run_name' "$@" | sort
}

@test "a plan states several sweeps, with paths from its own folder" {
    skinlab generate "$SMALL" -o plans/rig
    printf '\xef\xbb\xbf{"kernel": "naive", "repetitions": 3, "min_time": 1e-4, "sweeps": [\r
        {"dataset": "rig", "instances": [1, 2]},
        {"dataset": ["tile:rig,vertices=300"], "kernel": ["aos"], "max-influences": 1}]}' >plans/p.json
    skinlab run --no-limits --plan plans/p.json --layout interleaved -o r.json
    diff <(names r.json) - <<END
aos/tile:rig,vertices=300/layout:interleaved/max-influences:1
naive/rig/layout:interleaved
naive/rig/layout:interleaved/instances:2
END
    holds r.json '.benchmarks | length == 12'
}

@test "a bad plan names its fault" {
    echo '{"dataset": "tube", "kernels": ["auto"]}' >p.json
    refused 'unknown key "kernels"' --plan p.json
    echo '{"dataset": "tube", "threads": [[1]]}' >p.json
    refused '"threads" must be' --plan p.json
    echo '{"dataset": "tube", "threads": {"a": 1}}' >p.json
    refused '"threads" must be' --plan p.json
    echo '{"sweeps": [{"kernel": "auto"}]}' >p.json
    refused 'no "dataset"' --plan p.json
    echo '{"format": 2}' >p.json
    refused '"format" 1 only' --plan p.json
    refused '--repeat' --plan "$SOURCE_DIR/tests/harness/format-1.json"
}

@test "every preset is a valid plan" {
    local preset
    for preset in quick full survey; do
        skinlab verify --preset "$preset" --dataset tube:vertices=9 --instances 1 --pin none |
            grep -E '^[1-9][0-9]* ok'
    done
}

@test "shards have the cases of the whole, each once" {
    local shard selection=(--dataset tube:vertices=10..160 --kernel "naive,aos")
    brief "${selection[@]}" -o whole.json
    for shard in 1 2 3 4; do brief "${selection[@]}" --shard $shard/4 -o shard$shard.json; done
    diff <(names whole.json) <(names shard?.json)
}

@test "--repeat runs the same cases, and checks the hashes" {
    skinlab generate "$SMALL" -o rigs/one
    mkdir work && cd work
    brief --dataset "$BATS_TEST_TMPDIR/rigs/one" --plugin "$PLUGIN" --kernel right --order shuffled -o a.json
    skinlab run --no-limits --repeat a.json -o b.json
    diff <(jq '[.benchmarks[].name]' a.json) <(jq '[.benchmarks[].name]' b.json)

    refused "base name of 'tube'" --repeat a.json --dataset tube
    mv ../rigs ../moved
    refused "cannot find 'one'" --repeat a.json
    brief --repeat a.json --dataset ../moved/one/
    skinlab generate "$SMALL,seed=2" -o ../other/one
    refused "the hash of dataset one differs" --repeat a.json --dataset ../other/one
}

@test "--repeat refuses a rig whose morph targets have changed" {
    skinlab generate humanoid:vertices=300,morphs=2 -o rig
    brief --dataset rig --morphs off,on --outputs positions,normals --kernel auto -o a.json
    brief --repeat a.json
    jq '.morph_targets[0].positions[0] += 1' rig/rig.json >changed.json
    mv changed.json rig/rig.json
    refused "the hash of dataset rig differs" --repeat a.json
}

@test "--repeat gives each of two rigs with one base name its own new place" {
    skinlab generate tube:vertices=60 -o a/rig
    skinlab generate tube:vertices=70 -o b/rig
    brief --dataset a/rig --dataset b/rig --kernel naive -o a.json
    mv a c && mv b d
    brief --repeat a.json --dataset c/rig --dataset d/rig -o b.json
    diff <(names a.json) <(names b.json)
}

@test "a folder named like a generator changes no preset or record" {
    brief --dataset humanoid --kernel auto -o generator.json
    skinlab generate "$SMALL" -o humanoid
    brief --repeat generator.json -o again.json
    diff <(names generator.json) <(names again.json)
    run -0 brief --kernel auto --shard 1/100
    contains "$output" "humanoid:vertices=20k"

    brief --dataset humanoid --kernel auto -o folder.json
    rm -r humanoid
    refused "cannot find 'humanoid'" --repeat folder.json
}

@test "a result file of format 1 still opens" {
    brief --repeat "$SOURCE_DIR/tests/harness/format-1.json" -o r.json
    diff <(names r.json) <(names "$SOURCE_DIR/tests/harness/format-1.json")
}

@test "a damaged result file is refused, with the place" {
    local good=$SOURCE_DIR/tests/harness/format-1.json
    jq '.benchmarks[1].real_time = "fast"' "$good" >bad.json
    refused 'benchmarks[1]: "real_time"' --repeat bad.json
    jq '.context.skinlab.format = 2' "$good" >bad.json
    refused 'format 2' --repeat bad.json
    jq '.context.skinlab.selection = 3' "$good" >bad.json
    refused 'bad.json' --repeat bad.json
    head -c 3000 "$good" >bad.json
    refused 'bad.json' --repeat bad.json
}

# Starts a run of two groups, and sends the signal once the second group has begun.
interrupt_second_group() {
    local signal=$1 line code=0
    shift
    # The second group hangs, which holds the run there until the signal.
    echo '{"dataset": "tube:vertices=9", "sweeps": [{"kernel": "naive"}, {"kernel": "aos,hangs", "instances": 2}]}' >p.json
    rm -f progress && mkfifo progress
    skinlab run --no-limits --min-time 0.0001 --timeout 1 --plan p.json --plugin "$PLUGIN" "$@" 2>progress 3>&- &
    local pid=$!
    while read -r line; do
        if [[ $line == "[2/2]"* ]]; then kill "-$signal" $pid; fi
    done <progress
    wait $pid || code=$?
    [[ $code == $((128 + $(kill -l "$signal"))) ]]
}

@test "an interrupt keeps the finished groups, and --resume does the rest" {
    interrupt_second_group INT -o r.json
    holds r.json '.context.skinlab.partial and (medians | map(.kernel)) == ["naive"]'

    local before
    before=$(jq '.benchmarks[0].real_time' r.json)
    run -2 skinlab run --resume -o r.json --dataset tube
    contains "$output" "another selection"
    run -1 skinlab run --no-limits --resume -o r.json
    holds r.json '(.context.skinlab.partial | not) and (medians | map(.kernel)) == ["naive", "aos"]'
    holds r.json ".benchmarks[0].real_time == $before"
}

@test "an interrupted run leaves an earlier file alone, and --resume still works" {
    brief --dataset "$SMALL" --kernel padded -o r.json
    cp r.json earlier.json
    local signal
    for signal in INT TERM; do
        interrupt_second_group $signal -o r.json
        cmp r.json earlier.json
        holds r.json.partial '.context.skinlab.partial and (medians | map(.kernel)) == ["naive"]'
    done
    local before
    before=$(jq '.benchmarks[0].real_time' r.json.partial)
    run -1 skinlab run --no-limits --resume -o r.json
    holds r.json "(medians | map(.kernel)) == [\"naive\", \"aos\"] and .benchmarks[0].real_time == $before"
    [[ ! -e r.json.partial ]]
}

@test "a file that only has the name of a partial one is kept" {
    echo mine >r.json.partial
    run -2 brief --dataset "$SMALL" --kernel naive -o r.json
    contains "$output" "r.json.partial is where an unfinished run is kept"
    [[ $(cat r.json.partial) == mine && ! -e r.json ]]
}

@test "--resume adds up the noise, and keeps the limits that it does not measure again" {
    brief --dataset "$SMALL" --kernel naive -o a.json
    jq '.benchmarks = [] | .context.skinlab += {limits: [{workers: 64, pin: "cores"}],
        noise: {seconds: 1e6, steal_fraction: 0.5, warnings: ["of the first stretch alone"]}}' a.json >b.json
    skinlab run --resume -o b.json
    holds b.json '.context.skinlab | (.limits | map(.workers)) == [64, 1] and
        .noise.warnings == ["The hypervisor stole 50.0% of the CPU time."]'
}

@test "--resume refuses another machine's file" {
    brief --dataset "$SMALL" --kernel naive --resume -o a.json
    jq '.context.skinlab.machine.cpu.model = "Another"' a.json >b.json
    run -2 skinlab run --resume -o b.json
    contains "$output" "machine.cpu.model differs"
}
