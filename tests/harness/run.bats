#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # jq has its own variables, and bats sets $stderr

load run

@test "kernels lists the ladder, and says what runs here" {
    skinlab kernels --json >kernels.json
    holds kernels.json '["naive", "aos", "precomputed", "padded", "auto", "threaded"] - map(select(.available).name) == []'
    holds kernels.json 'all(.description != "")'
}

@test "verify passes every kernel on every kind of job" {
    run -0 --separate-stderr skinlab verify --dataset humanoid:vertices=301 --outputs positions,tangents \
        --layout packed,interleaved --normals raw,inverse-transpose --threads 1,max --instances 3
    contains "$output" " 0 not ok"
}

@test "verify passes every kernel on the job that engines have" {
    run -0 --separate-stderr skinlab verify --dataset humanoid:vertices=301,morphs=6 --outputs tangents \
        --layout packed,interleaved --directions snorm10,snorm16 --bounds --morphs off,on --order prepared \
        --weights unorm8 --threads 1,max --instances 2
    contains "$output" " 0 not ok"
}

@test "results mark a separate pass, and count no padding" {
    brief --dataset humanoid:vertices=1001,morphs=6 --outputs tangents --layout interleaved --directions snorm10 \
        --bounds --order prepared --morphs off,on --kernel 'padded,auto*' -o r.json
    holds r.json 'medians | map([.kernel, .morphs, .separate_pass]) == [["padded", "off", 1], ["auto", "off", 0],
        ["auto-unfused", "off", 1], ["auto", "on", 0], ["auto-unfused", "on", 1]]'
    holds r.json 'medians | all(.vertices == 1001 and .bounds == true and .directions == "snorm10" and .weights == "float"
        and .order == "prepared" and .bytes_written >= 24 * 1001 and .bytes_written % 24 == 0 and .tangent_error <= 1)'
    holds r.json '.skipped | map([.kernel, .status]) == [["padded", "declined"]]'
    brief --repeat r.json -o again.json
    holds again.json 'medians | length == 5 and all(.bounds)'
    run -2 brief --dataset "$SMALL" --morphs on
    contains "$output" "no morph targets"
}

@test "verify passes every kernel on the real rigs" {
    need_shared
    local rig datasets=()
    for rig in "$SHARED_DIR"/rigs/*/; do datasets+=(--dataset "$rig"); done
    run -0 skinlab verify "${datasets[@]}" --outputs normals
    [[ ${lines[-1]} == [1-9]*" ok, "* ]]
}

@test "the result file has every key, and nothing private" {
    skinlab generate "$SMALL" -o "$BATS_TEST_TMPDIR/rigs/one"
    mkdir work && cd work
    brief --dataset "$BATS_TEST_TMPDIR/rigs/one" --plugin "$PLUGIN" --kernel naive,right --instances 2 --label lab -o r.json
    holds r.json '[.benchmarks[].name] == (["naive", "right"] | map(. + "/one/instances:2" | ., ., . + "_median"))'
    holds r.json '.benchmarks | all(["kernel", "dataset", "vertices", "outputs", "layout", "order", "instances",
        "threads_requested", "workers", "pin", "cache", "ns_per_vertex", "max_error", "bind_ns",
        "bytes_per_vertex", "real_time", "cpu_time", "time_unit"] - keys == [])'
    holds r.json '.benchmarks | all((.ns_per_vertex * 406 / .real_time - 1 | fabs) < 1e-4 and .max_error <= 1)'
    holds r.json '.benchmarks | ((.[0].real_time + .[1].real_time) / 2 / .[2].real_time - 1 | fabs) < 1e-4'
    holds r.json 'medians[1].choice == "the plain way"'
    holds r.json '.context.skinlab | .format == 1 and .partial == false and .label == "lab" and
        (.datasets[0].hash | length) == 16 and (.placements[0].cpus | length) == 1 and .compiler != ""'
    holds r.json '[.. | strings | select(startswith("/"))] == []'
    run -1 grep -F -e "$BATS_TEST_TMPDIR" -e "$BUILD_DIR" r.json
}

@test "lists are swept as a product, each case once" {
    brief --dataset tube:vertices=50..200 --dataset tube:vertices=50 --kernel 'pa*,padded' --kernel ' aos, ' \
        --order authored,shuffled --cache warm --cache cold -o r.json
    holds r.json 'medians | length == 16 and (map(.name) | unique | length) == 16'
}

@test "a faulty rig gets one notice, and a sound one none" {
    run -0 brief --dataset humanoid:vertices=2k,split-seams=1 --dataset humanoid:vertices=2k --kernel auto --instances 1,2
    [[ $(grep -c 'skinlab rig check' <<<"$output") == 1 ]]
}

@test "a scene is one case, and two rigs with one base name stay apart" {
    skinlab generate tube:vertices=60 -o a/rig
    skinlab generate tube:vertices=70 -o b/rig
    brief --dataset a/rig --dataset b/rig/ --scene --kernel padded -o r.json
    holds r.json 'medians | length == 1 and .[0].vertices == 130 and .[0].dataset == "scene:rig+rig#2"'
}

@test "threaded asks for every worker, and the others for one" {
    brief --dataset tube:vertices=3 --kernel auto,threaded -o r.json
    holds r.json '.context.skinlab.machine.topology as $t | medians | .[0].threads_requested == 1 and
        (.[1].threads_requested == $t.cores or $t.cpu_quota > 0) and .[1].workers == 1'
}

@test "more threads than CPUs are cut down, with a warning" {
    local cpu
    cpu=$(awk '/Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
    run -0 taskset -c "$cpu" skinlab run --no-limits --min-time 0.0001 --dataset "$SMALL" --kernel padded --threads 1..3 -o r.json
    contains "$output" "--threads 3 runs on 1"
    holds r.json 'medians | map([.threads_requested, .workers]) == [[1, 1], [2, 1], [3, 1]]'
    holds r.json ".context.skinlab.placements[0].cpus == [$cpu]"
}

@test "a mean leaves out the datasets that a kernel declined" {
    run -0 --separate-stderr brief --plugin "$PLUGIN" --kernel right,declines --baseline declines --tables \
        --dataset tube:vertices=20 --dataset tube:vertices=40 --dataset "$SMALL" -o r.json
    contains "$output" "Geometric mean over 2 datasets; not every kernel ran 1 rig (tube:vertices=203"
    contains "$output" "declined: takes 100 vertices at most"
    contains "$stderr" "[3/3]"
    local shown
    shown=$(sed -n '/^Geometric/,$p' <<<"$output" | awk '$2 == "right" { print $3 }')
    holds r.json "medians | map(.ns_per_vertex) | (.[0] * .[2] | sqrt) - $shown | fabs < 0.002"
    holds r.json '.skipped | length == 1 and .[0].status == "declined" and .[0].vertices == 203'
}

@test "the ISA ceiling declines wider kernels, and all declined is an error" {
    brief --dataset "$SMALL" --max-isa scalar -o r.json
    holds r.json '(.skipped | length > 0) and (medians | any(.kernel == "auto"))'
    run -2 brief --dataset "$SMALL" --plugin "$PLUGIN" --kernel declines
    contains "$output" "no case to run"
}

@test "bad values get the valid choices" {
    refused "padded" --dataset "$SMALL" --kernel auto,padding
    refused "no kernel matches ''" --dataset "$SMALL" --kernel ''
    refused "packed, interleaved" --dataset "$SMALL" --layout soa
    refused "--instances takes a whole number" --dataset "$SMALL" --instances 0
    refused "takes max" --dataset "$SMALL" --threads all
    refused "--min-time takes a number" --dataset "$SMALL" --min-time 0,5
    refused "selected (auto)" --dataset "$SMALL" --kernel auto --baseline naive
    refused "quick, full, survey" --preset fast
    refused "humanoid" --dataset humaniod:vertices=1k
    refused "--kernel" --kernal auto
    refused "K/N" --dataset "$SMALL" --shard 3/2
    run -2 skinlab run -o missing/r.json
}

@test "a sweep that does not fit is refused before it starts" {
    refused "GiB of memory" --dataset "$SMALL" --dataset humanoid:vertices=200M --instances 1,1M
    refused "allowed by --memory" --dataset humanoid:vertices=16M --memory 1
}

@test "kernels that do not fit together run in batches around an anchor" {
    brief --dataset "$SMALL" --plugin "$PLUGIN" --kernel right,hoards --threads 1,2,3 --memory 0.1 -o r.json
    holds r.json 'medians | length == 6 and map(.drift == 1) == [true, true, true, true, false, false]'
}

@test "compare.py reads two result files" {
    local script=/usr/share/benchmark/compare.py
    { [[ -e $script ]] && /usr/bin/python3 -c 'import scipy'; } || skip "needs libbenchmark-tools and python3-scipy"
    brief --dataset "$SMALL" --kernel naive -o a.json
    brief --dataset "$SMALL" --kernel naive -o b.json
    /usr/bin/python3 "$script" --dump_to_json diff.json benchmarks a.json b.json
    holds diff.json 'any(.name | test("^naive/tube.*_median$"))'
}

@test "each case is held against the machine's limit" {
    skinlab run --repetitions 1 --min-time 0.0001 --dataset "$SMALL" --plugin "$PLUGIN" --kernel right,old_bound -o r.json
    holds r.json 'medians | .[0].limit_fraction > 0 and .[0].bytes_written == 203 * 12 and all(.floor_ns_per_vertex > 0)'
    holds r.json 'medians[1] | has("limit_fraction") or has("bytes_read") | not'
    holds r.json '.context.skinlab.limits[0].workers == 1'
}
