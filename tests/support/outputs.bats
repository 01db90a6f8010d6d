#!/usr/bin/env bats
# What every command's outputs promise: none replaces an input, and each appears whole.

load ../helpers

setup() {
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
    cp -r "$SOURCE_DIR/tests/datasets/fixtures/format1" rig
    cp "$SOURCE_DIR/tests/harness/format-1.json" results.json
}

snapshot() {
    find . -printf '%p %y %m %l\n' | sort
    find . -type f -exec cksum {} + | sort
}

# refused CAUSE: each line of stdin is a command that exits 2, shows no work and changes no file.
refused() {
    local before words
    before=$(snapshot)
    while read -ra words; do
        echo "skinlab ${words[*]}"
        run -2 --separate-stderr skinlab "${words[@]}" </dev/null
        # shellcheck disable=SC2154
        contains "$stderr" "$1"
        [[ -z $output ]]
        diff <(echo "$before") <(snapshot)
    done
}

# arm.gltf, with its buffer in arm.bin.
split_model() {
    local model=$SOURCE_DIR/tests/datasets/formats/faulty_arm.gltf
    jq -r '.buffers[0].uri | sub(".*,"; "")' "$model" | base64 -d >arm.bin
    jq '.buffers[0].uri = "arm.bin"' "$model" >arm.gltf
}

@test "run and compare write over no plan, plugin, dataset or result file" {
    split_model
    echo '{"format": 1, "sweeps": [{"dataset": "rig", "kernel": "naive"}]}' >plan.json
    cp "$BUILD_DIR/examples/example.so" plugin.so
    skinlab run --plan plan.json --no-limits --repetitions 2 --min-time 0.0001 -o first.json
    refused "would overwrite the input" <<'END'
run --plan plan.json -o plan.json
run --plan plan.json -o rig/weights.json
run --dataset arm.gltf -o arm.gltf
run --dataset arm.gltf -o arm.bin
run --dataset rig --dataset arm.gltf --shard 1/2 -o arm.gltf
run --dataset tile:rig,vertices=100 -o rig/mesh.obj
run --dataset rig --plugin plugin.so -o plugin.so
run --repeat first.json -o first.json
compare naive auto --plan plan.json -o plan.json
compare naive auto --dataset rig --junit rig/pose.json
compare naive auto --dataset arm.gltf --markdown arm.bin
compare --calibrate --plan plan.json -o plan.json
compare plugin.so plugin.so -o plugin.so
compare first.json results.json --markdown results.json
export first.json results.json -o results.json
END
    refused "are the same file" <<<"compare first.json first.json -o new --junit ./new"
}

@test "the rig commands write over no rig, model, buffer, template or markers" {
    split_model
    skinlab rig weld arm.gltf -o arm.glb
    mkdir other
    echo '{}' >other/pose.json
    ln -s rig/mesh.obj mesh.png
    refused "would overwrite the input" <<'END'
pose rig -o rig/pose.json
pose arm.gltf -o arm.bin
convert rig -o rig
convert tile:rig,vertices=100 -o rig
generate tile:rig,vertices=100 -o rig
rig weld tile:rig,vertices=100 -o rig
rig weld arm.glb -o arm.glb
rig fix-head rig -o rig
rig fix-scale rig -o rig
rig stress rig --picture mesh.png
END
    run skinlab rig bind --help
    [[ $status == 0 ]] || skip "built without the solvers"
    refused "would overwrite the input" <<'END'
rig bakeoff rig --picture mesh.png
rig bind tube:vertices=200 --template rig -o rig
rig bind rig --solver dem-bones --frames other -o other
rig bind rig --joint-map other/pose.json -o other
rig fit rig/mesh.obj --markers other/pose.json -o rig
rig fit rig/mesh.obj --markers other/pose.json -o other
END
}

@test "links and other spellings of an input count, and so does a rig.json that is yet to be" {
    ln -s rig/pose.json soft
    ln rig/pose.json hard
    ln -s rig folder
    mkdir linked
    ln -s ../rig/weights.json linked/weights.json
    rm rig/rig.json
    refused "would overwrite the input" <<END
pose rig -o soft
pose rig -o hard
pose rig -o $PWD/linked/../rig//pose.json
pose folder -o rig/rig.json
convert rig -o folder/
convert rig -o linked
END
    skinlab pose rig -o rig/posed.obj
}

@test "a report does not replace the results that it shows" {
    mkdir page
    mv results.json page/summary.md
    refused "would overwrite the input" <<<"report page/summary.md -o page"
}

@test "writing a rig folder keeps links and permissions, and refuses a read-only file" {
    mv rig/pose.json kept.json
    ln -s ../kept.json rig/pose.json
    chmod 600 rig/weights.json
    skinlab generate tube:vertices=50,joints=3 -o rig
    [[ -L rig/pose.json && $(stat -c %a rig/weights.json) == 600 ]]
    jq -e '.bones | length == 3' kept.json
    chmod 444 rig/rig.json
    refused "rig/rig.json: cannot write it: Permission denied" <<<"generate tube -o rig"
}

@test "a rig folder is neither replaced nor read while another program replaces it" {
    local lock pids=()
    skinlab generate tube:vertices=50 -o first
    skinlab generate tube:vertices=70 -o second
    cp -r rig before
    # In a container, /proc/locks hides a lock once the process that took it has ended.
    exec {lock}> >(flock rig sh -c 'touch held; cat')
    until [[ -e held ]]; do
        sleep 0.02
    done
    skinlab convert first -o rig {lock}<&- &
    pids+=($!)
    skinlab convert second -o rig {lock}<&- &
    pids+=($!)
    skinlab info rig >seen {lock}<&- &
    pids+=($!)
    for pid in "${pids[@]}"; do
        until grep -qE -- "-> FLOCK .* $pid " /proc/locks; do
            kill -0 "$pid"
            sleep 0.02
        done
    done
    diff -r -x '.skinlab-*' before rig
    exec {lock}<&-
    for pid in "${pids[@]}"; do
        wait "$pid"
    done
    diff -r first rig || diff -r second rig
}

# interrupt SIGNAL COMMAND...: sends the signal once the command has a temporary file.
interrupt() {
    local status=0
    env --default-signal "${@:2}" &
    until [[ $(find . -name '.skinlab-*' -size +0) ]]; do
        kill -0 $!
        sleep 0.02
    done
    kill -"$1" $!
    wait $! || status=$?
    ((status == 128 + $(kill -l "$1")))
}

@test "an interrupt or a failure leaves no temporary file, and no folder that was made" {
    local before
    # Each command blocks on a pipe that nobody reads, with its earlier files still temporary.
    mkdir blocked
    mkfifo blocked/rig.json blocked/summary.md stats
    before=$(snapshot)
    for signal in INT TERM HUP; do
        interrupt "$signal" skinlab convert rig -o blocked
        interrupt "$signal" transformer --mesh rig/mesh.obj --bones-weights rig/weights.json \
            --inverse-bind-pose rig/inverse_bind.json --new-pose rig/pose.json --output out.obj \
            --stats stats
    done
    interrupt INT skinlab report results.json -o blocked
    diff <(echo "$before") <(snapshot)
    run -2 bash -c 'ulimit -f 1; skinlab generate tube -o new/deep/rig'
    diff <(echo "$before") <(snapshot)
}

@test "output that is lost gives the true cause, and exit code 2" {
    local quick="--dataset rig --kernel naive"
    while read -r words; do
        echo "$words"
        run -2 bash -c "$words >/dev/full"
        contains "$output" "cannot write to standard output: No space left on device"
    done <<END
skinlab --version
skinlab run --help
skinlab run $quick --no-limits --repetitions 2 --min-time 0.0001
skinlab verify $quick
skinlab kernels
skinlab info rig
skinlab export results.json
transformer --help
END
    run -2 bash -c "skinlab kernels >&-"
    contains "$output" "Bad file descriptor"
}
