#!/usr/bin/env bats
# transformer's flags, streams, exit codes and stats, and what it does to existing files.
# shellcheck disable=SC2154 # run sets $stderr

load ../helpers
load strip

reads="read_obj_mesh read_weights_json read_inverse_bind_pose_json read_new_pose_json"

# refused CAUSE FLAG...
refused() {
    run -1 --separate-stderr skin "${@:2}"
    contains "$stderr" "$1"
    contains "$stderr" "Usage: transformer"
    [[ -z $output && ! -e out.obj ]]
}

@test "success prints one word, and the stats list every stage" {
    run -0 --separate-stderr skin
    [[ $output == Success && -z $stderr ]]
    [[ $(stages) == "$reads cpu_skinning write_obj_mesh total" ]]
    jq -e '.unit == "microseconds" and (has("bench") | not)' stats.json
    [[ $(grep -cE '"microseconds": [0-9]+\.[0-9]{3}\}' stats.json) == 7 ]]
}

@test "--bench summarises its runs, and does not change the mesh" {
    skin --output once.obj
    skin --bench=4
    cmp once.obj out.obj
    jq -e '[.stages[] | select(.stage == "cpu_skinning").microseconds] as $times | .bench |
        ($times | sort) as $sorted | ($times | add / 4) as $mean |
        .runs == 4 and ($times | length) == 4 and ([
            .min_microseconds - $sorted[0], .max_microseconds - $sorted[3],
            .mean_microseconds - $mean, .median_microseconds - ($sorted[1] + $sorted[2]) / 2,
            .stddev_microseconds - ($times | map((. - $mean) * (. - $mean)) | add / 4 | sqrt)
        ] | all(fabs < 0.002))' stats.json
}

@test "help goes to stdout" {
    for flag in -h --help; do
        run -0 --separate-stderr transformer "$flag"
        contains "$output" --inverse-bind-pose
    done
}

@test "bad usage gives the cause and the usage on stderr" {
    refused "unknown flag '--out'" --out x
    refused "missing value for --bench" --bench
    refused "missing value for --mesh" --mesh --bench 2
    for count in 0 -1 1.5 2x 99999999999999999999; do
        refused "positive integer" --bench "$count"
    done
    refused "positive integer" --threads 0
    refused naive --kernel fastest
    refused "overwrite the input pose.json" --stats ./pose.json
    refused "overwrite the input" --stats mesh.obj
    ln weights.json hard.json
    refused "overwrite the input weights.json" --output hard.json
    refused "same file" --stats out.obj
    refused "same file" --stats ./out.obj
    run -1 transformer --mesh mesh.obj
    contains "$output" "missing required flag --bones-weights"
}

@test "a failure writes the stats of the finished stages, and keeps the old mesh" {
    echo old >out.obj
    run -1 --separate-stderr skin --inverse-bind-pose absent.json
    [[ -z $output && $stderr == "Error: absent.json: "* ]]
    [[ $(stages) == "read_obj_mesh read_weights_json total" ]]
    sed -i 's/\[1, 0\]/[1, 7]/' weights.json
    run -1 skin --bench 3
    contains "$output" "weights.json: vertex 2: joint 7"
    [[ $(stages) == "$reads total" && $(<out.obj) == old ]]
}

@test "stats that cannot be written keep the old mesh" {
    echo old >out.obj
    run -1 skin --stats /dev/full
    contains "$output" "/dev/full: cannot write it"
    [[ $(<out.obj) == old && -z $(find . -name '*.tmp') ]]
}

@test "a full disk keeps the old mesh, and leaves nothing behind" {
    seq -f '# %g' 2000 >>mesh.obj
    echo old >out.obj
    export -f skin
    run -1 bash -c 'ulimit -f 4; skin'
    contains "$output" "Error: out.obj: cannot write it"
    [[ $(stages) == "$reads cpu_skinning total" ]]
    [[ $(<out.obj) == old && -z $(find . -name '*.tmp') ]]
}

@test "an output may be a link, a redirected stream or the mesh, and an input a pipe" {
    skin
    mkdir folder
    ln -s target.obj folder/link.obj
    skin --output folder/link.obj
    chmod 600 folder/target.obj
    skin --output folder/link.obj --mesh <(cat mesh.obj) --bones-weights <(cat weights.json)
    [[ -L folder/link.obj && $(stat -c %a folder/target.obj) == 600 ]]
    cmp out.obj folder/target.obj

    echo before >log
    skin --output /dev/stdout --stats /dev/null >>log
    diff log <(echo before && cat out.obj && echo Success)
    skin --output mesh.obj
    cmp out.obj mesh.obj
}

@test "a file past the size limit is refused unread" {
    truncate -s 17G mesh.obj
    run -1 skin
    contains "$output" "limit of 16 GiB"
}

@test "the stress script runs STRESS_RUNS times" {
    ln -s "$BUILD_DIR/transformer" .
    STRESS_RIG=. STRESS_RUNS=7 "$SOURCE_DIR/scripts/stress" .
    jq -e '.bench.runs == 7' stress-output/stats.json
}

@test "it links neither the benchmark library, the importers nor GLib" {
    run -0 ldd "$BUILD_DIR/transformer"
    contains "$output" libcjson
    [[ $output != *benchmark* && $output != *assimp* && $output != *gltf* && $output != *glib* ]]
}

@test "a Success that cannot be printed exits 2, with the mesh written" {
    export -f skin
    run -2 bash -c 'skin >/dev/full'
    [[ $output == "Error: cannot write to standard output: No space left on device" && -s out.obj ]]
}
